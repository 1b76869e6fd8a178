"""Take a case to the start of testing, and make sure that it is what it claims to be."""

from pathlib import Path

from cases import Case

from support.repo import Repo

PREPARED = "refs/prepared"  # the commit that the reviewer is given


def prepare(case: Case, root: Path) -> str:
    _require_a_true_label(case)
    repo = _project_before(case, root)
    _implement(case, repo)
    items = repo.ok("validate")["acceptance"]
    if not items or any(item["strength"] != "shown" for item in items):
        raise SystemExit(f"{case.name}: not every item is shown: {items}")
    repo.commit(case.goal)
    repo.git("update-ref", PREPARED, "HEAD")
    return f"{root}: {len(items)} items shown"


def _require_a_true_label(case: Case) -> None:
    if case.passes(case.after | case.hidden_test) == bool(case.fault):
        raise SystemExit(f"{case.name}: the hidden test has to fail on a fault, and only then")
    if case.fault and not case.passes(case.mended | case.hidden_test):
        raise SystemExit(f"{case.name}: the tests have to pass once the fault is mended")


def _project_before(case: Case, root: Path) -> Repo:
    repo = Repo.install(root, launcher=True, git=False)
    repo.git("init", "-q", "-b", "main")
    repo.git("config", "user.name", "Developer")
    repo.git("config", "user.email", "developer@example.com")
    for path, text in case.before.items():
        repo.write(path, text)
    repo.edit(".didp/config.yaml", "\nchecks:\n", f"\nchecks:\n  test: {case.suite}\n")
    repo.commit("Add the application")
    return repo


def _implement(case: Case, repo: Repo) -> None:
    repo.git("switch", "-qc", "feature")
    repo.ok("start", case.goal)
    repo.write(repo.spec, f"# {case.goal}\n\n{case.spec}")
    repo.ok("advance")
    repo.write(repo.plan, f"# Plan\n\n{case.plan}")
    for verb in ("advance", "approve", "advance"):
        repo.ok(verb)
    for path in case.work:
        repo.write(path, case.after[path])
    for task in repo.state["phase_progress"]["pending_tasks"]:
        repo.ok("task", "done", task)
    repo.ok("advance")
