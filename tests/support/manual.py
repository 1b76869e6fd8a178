"""Follow a page of the manual as its reader would.

A `sh` block is run, and has to succeed. In a `console` block each `$` line is run, and the lines
under it have to appear in its output, in order. A block after `<!-- file: PATH -->` is saved there.
"""

import re
import subprocess
from datetime import date

from support.template import ROOT, template_repository

EXAMPLE_DATE = "2026-03-14"
_BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    """Each fenced block as (file or "", language, text), with today's date and our own URL."""
    text = (ROOT / page).read_text().replace(EXAMPLE_DATE, date.today().isoformat())
    return _BLOCK.findall(text.replace("<didp-url>", str(template_repository())))


def follow(repo, steps):
    for file, language, text in steps:
        if file:
            repo.write(file, text)
        elif language == "sh":
            done = _shell(repo, text)
            assert done.returncode == 0, done.stdout
        elif language == "console":
            for exchange in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, *expected = exchange.splitlines()
                _assert_shown(expected, _shell(repo, command))


def _assert_shown(expected, done):
    assert expected or done.returncode == 0, done.stdout
    printed = iter(done.stdout.splitlines())
    for line in expected:
        assert line == "..." or line in printed, (
            f"{done.args[-1]} did not print {line!r}:\n{done.stdout}"
        )


def _shell(repo, script):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(["sh", "-ec", script], cwd=repo.root, text=True, **streams)
