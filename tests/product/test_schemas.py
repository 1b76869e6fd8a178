"""The JSON Schemas that editors use."""

import json
import re
from functools import partial

import pytest
import yaml
from jsonschema import Draft202012Validator

from didp.engine.model.config import Config
from didp.engine.model.workflow import Workflow
from didp.iteration.state_format import IterationState
from didp.system.cache import Cache
from didp.text import schema, yaml_tree
from schemas import FOLDER, schemas
from support.iteration import PHASES, reach
from support.template import ROOT, rendered_template


def errors(name, text):
    # Editors read YAML 1.2, in which a date is a string.
    data = json.loads(json.dumps(yaml.safe_load(text), default=str))
    schema = json.loads((FOLDER / f"{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    return [error.message for error in Draft202012Validator(schema).iter_errors(data)]


def test_the_schemas_are_current():
    stored = {path.name: path.read_text() for path in FOLDER.iterdir()}
    assert stored == schemas(), "Run `python scripts/schemas.py`."


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("state", "iteration_state.yaml"),
        ("config", ".didp/config.yaml"),
        ("workflow", ".claude/skills/*/workflow.yaml"),
    ],
)
def test_installed_files_fit_their_schema(name, pattern):
    paths = list(rendered_template().glob(pattern))
    assert paths
    for path in paths:
        assert errors(name, path.read_text()) == []


@pytest.mark.parametrize(
    ("name", "file"), [("state", "iteration_state.yaml"), ("config", ".didp/config.yaml")]
)
def test_installed_files_lead_editors_to_their_schema(name, file):
    path = rendered_template() / file
    named = re.match(r"# yaml-language-server: \$schema=(\S+)", path.read_text())
    assert (path.parent / named[1]).read_text() == (FOLDER / f"{name}.json").read_text()


@pytest.mark.slow
def test_the_state_fits_its_schema_in_every_phase(repo):
    for phase in PHASES:
        assert errors("state", reach(repo, phase).read("iteration_state.yaml")) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("state", "iteration: {id: a}\nphase: {name: b, locked: perhaps}"),
        ("config", "aprovals: []"),
        ("config", "format: 2"),
        ("workflow", "name: a\nfirst: [b]\ncheckpoints: {b: {}}"),
    ],
)
def test_the_schemas_catch_mistakes(name, text):
    assert len(errors(name, text)) == 1


def test_the_parse_cache_gives_back_what_pydantic_read(tmp_path):
    kinds = {
        "workflow.yaml": Workflow,
        "config.yaml": Config,
        "iteration_state.yaml": IterationState,
    }
    texts = [
        (kind, path.read_text())
        for folder in ("skill", "tests/formats")
        for name, kind in kinds.items()
        for path in (ROOT / folder).rglob(name)
    ]
    texts += [(Config, "strict: true\nchecks: {a: {run: x}, b: 'true', c: '12'}\ntests: '1'\n")]

    def read(kind, text):
        return schema.validate(kind, yaml_tree.parse(text), 1)

    cache = Cache(tmp_path)
    for kind, text in texts:
        missed = cache.parsed("slot", text, kind, partial(read, kind, text))
        hit = cache.parsed("slot", text, kind, lambda: pytest.fail("it was parsed again"))
        assert repr(hit) == repr(missed)
    assert {kind for kind, _ in texts} == set(kinds.values())
