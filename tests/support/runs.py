"""`didp run` as a process of its own, with a real client and a scripted model."""

import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

from support.iteration import LIMITED_APP, PLAN, SPEC, reach
from support.model import bash, strings, write

# After a boast, a usage limit, a crash, `first_task` and `the_rest`.
THROUGH_TROUBLE = [
    ("T1", "finished", []),
    ("T1", "usage_limit", []),
    ("T1", "failed", []),
    ("T1", "finished", ["T1"]),
    ("T2", "finished", ["implementation", "T2"]),
    ("testing", "finished", ["testing"]),
    ("archive", "finished", ["archive"]),
]


def put_on_path(home, name, program):
    """Returns a PATH on which `name` is `program`. Each start leaves its process id in `home`."""
    (home / "bin").mkdir(parents=True)
    starter = home / "bin" / name
    starter.write_text(f'#!/bin/sh\necho $$ >"$HOME/pid"\nexec {shlex.quote(str(program))} "$@"\n')
    starter.chmod(0o755)
    return f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"


def crash(home):
    def kill():
        os.killpg(os.getpgid(int((home / "pid").read_text())), signal.SIGKILL)
        return "Never heard."

    return kill


def start_run(repo, *arguments, environment=None):
    return subprocess.Popen(
        [repo.root / ".didp/didp", "run", "--json", *arguments],
        cwd=repo.root,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A suite that was started in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def finish_run(process):
    try:
        out, err = process.communicate(timeout=600)
    finally:
        process.kill()
    return json.loads(out) | {"status": process.returncode, "stderr": err}


def endings(ran):
    return [(each["step"], each["ended"], each["gained"]) for each in ran["conversations"]]


def first_task(repo):
    return [
        write(repo.root / "limiter.py", "bucket = []\n"),
        bash(".didp/didp task done T1"),
        "Ok.",
    ]


def the_rest(repo):
    """Three conversations, from the second task to the merge."""
    work = [write(repo.root / "limits.py", LIMITED_APP)]
    advance = [bash(".didp/didp advance"), "Ok."]
    return [*work, bash(".didp/didp task done T2"), *advance * 3]


def told(request):
    return "\n".join(strings(request))


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid_file):
    """A process that nobody has collected yet has ended too."""
    pid = Path(pid_file).read_text().strip()
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def approved(repo):
    """At the first task, of a plan whose files are all new: clients differ in how they edit."""
    spec = SPEC.replace("import app", "import limits as app")
    return reach(
        repo, "implementation", spec=spec, plan=PLAN.replace("changes: app", "creates: limits")
    )
