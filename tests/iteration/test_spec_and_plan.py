"""What is read from a spec or a plan, and what its lock holds through."""

import re
from dataclasses import replace

import pytest

from didp.engine.storage.documents import parse_document
from didp.text.decoding import FormatError
from support.iteration import CHECK_LIMITER, PLAN

TASKS = [
    (
        "T1",
        "Add a token bucket",
        {"covers": ["A1"], "creates": ["limiter.py"], "check": [CHECK_LIMITER]},
    ),
    ("T2", "Use it for every request", {"covers": ["A1"], "changes": ["app.py"]}),
]
LAYOUTS = {
    "stars": lambda t: t.replace("- ", "* "),
    "dots": lambda t: t.replace("- ", "• "),
    "tabs": lambda t: t.replace("  - ", "\t- "),
    "numbers": lambda t: t.replace("- T", "1. T").replace("  - ", "   - "),
    "boxes": lambda t: t.replace("- T1", "- [x] T1").replace("- T2", "- [ ] T2"),
    "blank lines": lambda t: t.replace("\n", "\n\n"),
    "wrapped": lambda t: t.replace("token ", "token\n  ").replace("-q ", "-q\n    "),
    "emphasis": lambda t: re.sub(r"- (T\d|\w+:)", r"- **\1**", t),
    "underlined headings": lambda t: re.sub(r"## (.*)", r"\1\n---", t),
}
WORDINGS = {
    "capitals": lambda t: t.replace("check:", "Check:").replace("## Tasks", "### TASKS:"),
    "flat": lambda t: t.replace("  - ", "- "),
    "headings as tasks": lambda t: t.replace("- T", "### T").replace("  - ", "- "),
    "grouped": lambda t: t.replace("- T2", "### M2 Wiring\n- T2"),
    "folded away": lambda t: t.replace("- T2", "<details>\n- T2") + "</details>\n",
    "a proof under a proof": lambda t: t.replace("  - check", "    - check"),
    "paths": lambda t: t.replace(": app.py", ": `./app.py` (the top, mostly)"),
    "a comment": lambda t: t.replace(": app.py", ": app.py <!-- for now -->"),
    "a remark": lambda t: t + "\n  After: each request takes a token.\n",
    "an example": lambda t: t + "```\n- T3 Only an example\n```\n",
}


@pytest.mark.parametrize("style", [*LAYOUTS, *WORDINGS])
def test_a_typed_plan_has_the_same_tasks(style):
    plan = parse_document({**LAYOUTS, **WORDINGS}[style](PLAN))
    assert [(task.id, task.title, task.fields) for task in plan.tasks] == TASKS
    assert plan.flaws == []


@pytest.mark.parametrize("style", LAYOUTS)
def test_the_digest_holds_through_a_change_of_layout(style):
    assert parse_document(LAYOUTS[style](PLAN)).digest == parse_document(PLAN).digest


def test_the_digest_breaks_on_any_change_of_a_word():
    text = (
        PLAN
        + "\nSee [this](a.md 'why') <!-- aside -->\n\n```sh\nmake all\n```\n\n| k |\n|-|\n| v |\n"
    )
    edits = [f"{text[: word.end()]}z{text[word.end() :]}" for word in re.finditer(r"\w+", text)]
    edits.append(text.replace("import limiter", "import  limiter"))
    assert parse_document(text).digest not in {parse_document(edit).digest for edit in edits}


def test_ids_are_text_and_keep_their_written_order():
    ids = ["T2", "T2.10", "T2.1", "T10", "T002"]
    plan = parse_document("## Tasks\n" + "".join(f"- {id} Work\n" for id in ids))
    assert [task.id for task in plan.tasks] == ids


@pytest.mark.parametrize(
    ("hiding", "code"),
    [
        ("```\n{}", "unclosed_fence"),
        ("```\n{}\n```sh\nmake\n```\n", "unclosed_fence"),
        ("<!-- later\n{}", "unclosed_comment"),
        ("<!-- later\n{}\n<!-- another -->\n", "unclosed_comment"),
        ("<pre>\n{}", "unclosed_comment"),
    ],
)
def test_whatever_hides_tasks_is_refused(hiding, code):
    with pytest.raises(FormatError) as refused:
        parse_document(PLAN + hiding.format("- T3 Hidden\n"))
    assert (refused.value.code, refused.value.line) == (code, 14)


@pytest.mark.parametrize(
    ("addition", "line"),
    [
        ("  check: `make`\n", 14),
        ("\n  check: `make`\n", 15),
        ("\n    **Keeps:** `make`\n", 15),
        ("\ncheck: `make`\n", 15),
        ("\n  after: T1\n", 15),
        ("\n### T3 As a heading\n- covers: A1\n\ncreates: page.html\n", 18),
        ("            - check: `make`\n", 14),
        ("\nLater:\n\n    - T3 Indented into code\n", 17),
        ("## Second half\n- T3 Under the wrong heading\n  - check: `make`\n", 15),
        ("  - chek: `make`\n", 14),
        ("- T1 Again\n", 14),
        ("- No id\n", 14),
    ],
)
def test_a_task_or_proof_that_would_be_lost_is_a_flaw(addition, line):
    assert [flaw.line for flaw in parse_document(PLAN + addition).flaws] == [line]


def test_the_digest_holds_when_accents_are_saved_decomposed():
    composed, decomposed = (PLAN.replace("token", word) for word in ("caf\xe9", "cafe\u0301"))
    assert parse_document(composed) == parse_document(decomposed)


@pytest.mark.parametrize(
    ("source", "typed"),
    [
        (r"A1 No <br>, \d+\.\d+ or C:\temp\*.txt", r"No <br>, \d+\.\d+ or C:\temp\*.txt"),
        ("[x] **A1:** __init__.py gives\n  2*3*4 &lt; 30", "__init__.py gives 2*3*4 &lt; 30"),
        ("**A1 - Escapes** stay", "**Escapes** stay"),
        ("A1 -5 keeps `<!-- this -->` <!-- this --> too", "-5 keeps `<!-- this -->` too"),
    ],
)
def test_a_title_is_also_kept_as_it_was_typed(source, typed):
    (item,) = parse_document(f"## Acceptance\n- {source}\n").acceptance
    assert item.typed == typed
    assert item.says_the_same_as(replace(item, typed=""))
