"""Clean files for the tests of reading, and text that is hard to keep as text."""

import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

STEPS = ["Feature selected", "Rules implemented", "Code compiles"]
CHECKLIST = """\
# Lantern Race - Design State

## Current Phase
**Phase:** 3 - Night Market
**Status:** In Progress

## Progress
- [x] Feature selected
- [ ] Rules implemented
- [ ] Code compiles

## Last Action
Chose the market

## Next Steps
Write the stall action
"""
DESIGN = """\
# Lantern Race

## Identity
**Theme:** Boats carry lanterns downstream
**Win Condition:** First to the bridge

## Core Mechanics

### Components
- **Board:** A river
- **Dice:** Two

### Turn Structure
In turn

### Round End
All have rowed

### Game End
A boat arrives

## Deferred Ideas
- [ ] Whirlpools
- [x] Night Market
"""
# Ways in which people and formatters change those two files.
TYPED = {
    "plain labels": lambda t: t.replace("**", ""),
    "colon outside": lambda t: t.replace(":**", "**:"),
    "lower case": lambda t: t.replace("In Progress", "in-progress").replace("Phase", "phase"),
    "stars": lambda t: t.replace("- [x]", "* [X]").replace("- [ ]", "+ [ ]"),
    "numbers": lambda t: t.replace("- [", "1. ["),
    "dots": lambda t: t.replace("- [", "• ["),
    "cramped": lambda t: t.replace("- [", "-[").replace("## ", "##").replace("[x] ", "[x]"),
    "hard spaces": lambda t: t.replace("- [", "-\xa0[").replace("## ", "##\xa0"),
    "heading levels": lambda t: t.replace("## ", "#### "),
    "underlined headings": lambda t: re.sub(r"## (.*)", r"\1\n---", t),
    "notes on headings": lambda t: t.replace("## Progress", "## 2. 📋 Progress (this week)"),
    "a title above": lambda t: "For Tuesday\n\n# Notes\n" + t,
    "blank lines": lambda t: t.replace("\n", "\n\n"),
    "tabs": lambda t: t.replace("\n-", "\n\t-").replace("** ", "**\t"),
    "all indented": lambda t: t.replace("\n", "\n    "),
    "notes": lambda t: t.replace("selected", "selected: yes ✅").replace("ket\n*", "ket ← new\n*"),
    "joined by a formatter": lambda t: t.replace("\n**Status", " **Status"),
    "wrapped by a formatter": lambda t: t.replace(
        " Market\n**Status:** In ", "\nMarket **Status:** In\n"
    ),
    "bold values": lambda t: re.sub(r":\*\* (.*)", r": \1**", t),
    "fields in a list": lambda t: t.replace("\n**", "\n- **"),
    "folded away": lambda t: t.replace("## Progress\n", "## Progress\n<details>\n"),
    "an example": lambda t: t.replace("\n## Last", "```\n- [x] Code compiles\n```\n## Last"),
    "a comment": lambda t: t.replace("\n## Last", "<!--\n- [x] Code compiles\n-->\n## Last"),
    "another section": lambda t: t + "\n## Progress last month\n- [x] Code compiles\n",
}
HAND_KEPT = """\
# Staging is shared on Fridays.
iteration:
  id: ITER-2026-05-02-B
  owner: platform # not a key of didp's
phase:
  name: planning
  auto_advance: true
phase_progress:
  summary: >
    Collecting the cases
    from support.
  completed_tasks:
    - Read the tickets
  pending_tasks: [Draft the spec]
artifacts:
  spec: notes/export.md
handoff_notes:
  decisions:
    - Export as CSV
"""
AWKWARD = [
    r"costs $1.50, \1 {{ x }} <b> C:\new: #x",
    "no",
    "1.10",
    "010",
    "null",
    "first\n## Progress\n- [x] Code compiles\n**Status:** Complete",
    "<<<<<<< ours",
    "a <- b ← c <!-- d",
    "• 1. *a* _b_ `c` &amp; [d](e)",
    "限流 и лимиты 🎲",
]
_PIECES = [*"\n\t \\`*_[]<>&#|~-+=:'\"{},?!%@.1x←•é\x85\xa0\u2028\ufeff\x1b", "<!--", "-->", "<br>"]
# As a command receives it: stripped, not empty, and with no NUL or carriage return.
texts = (
    st.lists(st.sampled_from(_PIECES) | st.characters(codec="utf-8", exclude_characters="\0\r"))
    .map(lambda pieces: "".join(pieces).strip())
    .filter(bool)
)
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=120,
    suppress_health_check=list(HealthCheck),
)
