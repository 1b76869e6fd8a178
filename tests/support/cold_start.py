"""What an agent has to read before it can carry on."""

PROTOCOL = ["docs/workflow_contract.md", "docs/phase_model.md"]


def cold_bytes(repo, skill):
    """The skill, the rules file, the output of `resume`, and the protocol if that lists it."""
    printed = repo.run("resume").out
    files = [f".claude/skills/{skill}/SKILL.md", ".claude/rules/didp.md"]
    files += [path for path in PROTOCOL if path in printed]
    return len(printed.encode()) + sum(len(repo.read(path).encode()) for path in files)
