"""Measure didp beside its peers, and at size. Prints the tables of docs/figures.md."""

import json
import os
import platform
import tempfile
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import peers
from projects import large_project, small_project
from support.cold_start import cold_bytes
from support.repo import Repo
from support.template import CACHE
from timing import Command, Cost, measure


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=21)
    rounds = parser.parse_args().rounds
    peers.install(CACHE / "peers")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        _isolate(scratch)
        others = peers.set_up(scratch)
        small, large = (
            small_project(scratch / "small/project"),
            large_project(scratch / "large/project"),
        )
        bytes_to_resume = cold_bytes(small, "didp")  # before the timed notes change the state
        python = small.read(".didp/cache/python").strip()
        commands = {
            "bare Python start": Command([python, "-c", "pass"], small.root),
            **{f"{name} status": peer.status for name, peer in others.items()},
            **_didp_commands(small, ""),
            **_didp_commands(large, ", large"),
            "git status, large": Command(["git", "status", "--porcelain"], large.root),
        }
        costs = measure(commands, rounds)
        # Apart from the others, since each edit would make their caches stale too.
        edited = Command(["sh", "-c", "echo x >> src/0/1.py && .didp/didp status"], large.root)
        costs |= measure({"didp status, large, after an edit": edited}, rounds)
        print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        _print_costs(costs)
        _print_targets(costs, [f"{name} status" for name in others])
        _print_comparison(bytes_to_resume, others, commands["didp status"])


def _isolate(scratch: Path) -> None:
    (scratch / "home").mkdir()
    (scratch / "home/.gitconfig").write_text(
        "[user]\nname = Benchmark\nemail = benchmark@example.com\n"
    )
    os.environ.update(HOME=str(scratch / "home"), XDG_CACHE_HOME=str(CACHE / "user"))


def _didp_commands(repo: Repo, suffix: str) -> dict[str, Command]:
    def didp(*arguments: str, stdin: str = "") -> Command:
        return Command([repo.root / ".didp/didp", *arguments], repo.root, stdin)

    def guard(tool: str, **given: str) -> Command:
        call = {"hook_event_name": "PreToolUse", "cwd": str(repo.root), "tool_name": tool}
        return didp("hook", "guard", stdin=json.dumps({**call, "tool_input": given}))

    # An agent asks right after it has changed the state. The shell's pid makes each note new.
    change_state = Command(["sh", "-c", '.didp/didp note summary "Step $$"'], repo.root)
    return {
        f"didp status{suffix}": replace(didp("status"), preceded_by=change_state),
        f"didp resume{suffix}": didp("resume"),
        f"didp hook guard, a write{suffix}": guard("Write", file_path=str(repo.root / "app.py")),
    }


def _print_costs(costs: dict[str, Cost]) -> None:
    bare = costs["bare Python start"].milliseconds
    print("| Command | Median ms | Bare Python starts | Peak MB |\n|---|---|---|---|")
    for name, cost in costs.items():
        starts = cost.milliseconds / bare
        print(f"| {name} | {cost.milliseconds:.0f} | {starts:.1f} | {cost.megabytes:.0f} |")


def _print_targets(costs: dict[str, Cost], peer_names: list[str]) -> None:
    took = {name: cost.milliseconds for name, cost in costs.items()}
    bare, status = took["bare Python start"], took["didp status"]
    rows = [
        ("status / the fastest peer's", status / min(took[name] for name in peer_names), 0.45),
        ("guard / a bare Python start", took["didp hook guard, a write"] / bare, 2),
        ("the same, large", took["didp hook guard, a write, large"] / bare, 2),
        ("resume / status", took["didp resume"] / status, 1.5),
        (
            "large status / (2 x git status + small status)",
            took["didp status, large"] / (2 * took["git status, large"] + status),
            1,
        ),
        ("large status, MB", costs["didp status, large"].megabytes, 100),
    ]
    print("\n| Figure | Measured | At most | Met |\n|---|---|---|---|")
    for name, value, limit in rows:
        print(f"| {name} | {value:.2f} | {limit} | {'yes' if value <= limit else 'NO'} |")


def _print_comparison(own_bytes: int, others: dict[str, peers.Peer], status: Command) -> None:
    print("\n| Tool | Bytes to resume from cold | Status notices a deleted file |\n|---|---|---|")
    rows = {"didp": (own_bytes, status)}
    rows |= {name: (peer.cold_bytes(), peer.status) for name, peer in others.items()}
    for name, (size, command) in rows.items():
        before = command.output()
        (command.folder / "limiter.py").unlink()
        print(f"| {name} | {size:,} | {'no' if command.output() == before else 'yes'} |")


if __name__ == "__main__":
    main()
