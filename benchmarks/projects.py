"""didp projects to measure: one of the usual size, and one far beyond it."""

from pathlib import Path

from didp.engine.model.events import Noted
from didp.engine.session import Request, Session, change
from didp.iteration.ledger import TaskDone
from support.iteration import add_application, do_first_task, reach
from support.repo import Repo

FILES, TASKS, EVENTS = 100_000, 500, 10_000


def small_project(root: Path) -> Repo:
    repo = Repo.install(root, launcher=True)
    add_application(repo)
    do_first_task(reach(repo, "implementation"))
    repo.ok("task", "done", "T1")
    repo.commit()
    return repo


def large_project(root: Path) -> Repo:
    """Half of the tasks are done, and there are twenty uncommitted files."""
    repo = Repo.install(root, launcher=True)
    repo.git("config", "gc.auto", "0")
    add_application(repo)
    tasks = (
        f"- T{n} Part {n}\n  - covers: A1\n  - creates: parts/{n}.py\n  - changes: src/{n}/0.py\n"
        f"  - check: `test {n % 5} -ge 0`\n"
        for n in range(TASKS)
    )
    for n in range(FILES):
        repo.write(f"src/{n % 1000}/{n // 1000}.py", f"value = {n % 1000}\n" * 20)
    repo.commit()
    reach(repo, "implementation", plan=f"# Plan\n## Analysis\nLarge.\n## Tasks\n{''.join(tasks)}")
    for n in range(TASKS // 2):
        repo.write(f"parts/{n}.py", "done = True\n")
        repo.write(f"src/{n}/0.py", "changed = True\n")
    change(Request(repo.root), _fill_journal)
    repo.commit()
    for n in range(20):
        repo.write(f"src/{n}/1.py", "dirty = True\n")
    repo.ok("validate")
    repo.git("status")
    return repo


def _fill_journal(session: Session) -> None:
    work = session.work
    for id in work.round.tasks_open[: TASKS // 2]:
        work.round.tasks_open.remove(id)
        work.round.tasks_done.append(id)
        work.record(TaskDone(summary=f"Finished {id}", task=id, evidence=[]))
    for n in range(EVENTS - len(work.events())):
        text = f"Note {n} says where the work stopped, and what should be tried next."
        work.record(Noted(summary=f"Noted (next): {text}", kind="next", text=text, quiet=True))
