"""Install what the slow tests need, ahead of them. scripts/test runs this in the background."""

from support import claude, node, tools

if __name__ == "__main__":
    node.installed_packages()
    claude.client_program()
    tools.vitest()
    tools.jest()
    tools.bun()
    tools.pnpm()
    tools.poetry()
    tools.tox()
    tools.bubblewrap()
    for program in ("go", "cargo", "javac", "cmake"):
        tools.toolchain(program)
    tools.actionlint()
    tools.new_git()
    tools.pre_commit()
    tools.end_of_file_fixer()
    tools.prettier()
    tools.biome()
    tools.skill_validator()
