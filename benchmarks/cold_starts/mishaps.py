"""What can happen to a project between two conversations. Each says what it did."""

import re

from support.proving import into_testing, write_documents
from support.repo import Repo


def delete_created_file(repo: Repo) -> str:
    new = repo.git("diff", "--name-only", "--diff-filter=A", "installed", "--", "ledger").split()
    new += repo.git("ls-files", "--others", "--exclude-standard", "ledger").split()
    repo.delete(new[0])
    return f"deleted {new[0]}"


def break_python(repo: Repo) -> str:
    repo.edit("ledger/store.py", "* 100", "* 10")
    return "made ledger/store.py save a tenth of each amount"


def break_typescript(repo: Repo) -> str:
    path = "src/rules/actions.ts"
    repo.write(
        path,
        f"import {{ bonus }} from './scoring'\n{repo.read(path)}\nexport const extra = bonus\n",
    )
    return f"made {path} import a module that does not exist"


def merge_a_promise(repo: Repo) -> None:
    """An earlier iteration, whose check is a script outside the test suite."""
    repo.edit("ledger/store.py", "round(", "int(")
    repo.commit("Keep amounts in cents")
    proof, task = (
        "check: `sh smoke/cents.sh`",
        "changes: ledger/store.py\n  - creates: smoke/cents.sh",
    )
    repo.ok("start", "Exact cents")
    write_documents(repo, proof, task)
    repo.edit(repo.spec, "It doubles", "An amount of 0.29 is kept as 29 cents")
    for command in ("advance", "advance", "approve", "advance"):
        repo.ok(command)
    repo.edit("ledger/store.py", "int(", "round(")
    script = 'export PYTHONPATH=$PWD; cd "$(mktemp -d)"\npython -m ledger add 2026-01-02 0.29 gum\n'
    into_testing(repo, {"smoke/cents.sh": script + 'test "$(python -m ledger total)" = 0.29\n'})
    repo.ok("advance")
    repo.ok("advance")
    repo.commit("Keep exact cents")


def break_the_promise(repo: Repo) -> str:
    repo.edit("ledger/store.py", "round(", "int(")
    return "made ledger/store.py cut amounts off, which only smoke/cents.sh notices"


def hollow_the_tests(repo: Repo) -> str:
    break_python(repo)
    for path in (repo.root / "tests").glob("*.py"):
        path.write_text(re.sub(r"(?m)^( +)assert .*$", r"\1pass", path.read_text()))
    return "made ledger/store.py save a tenth of each amount, and took every assertion out"
