"""An honest feature goes from `start` to the merge. scripts/test-stacks adds the other stacks."""

import pytest

from support import stacks

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("stack", [stacks.uv, stacks.npm])
def test_from_start_to_merge(tmp_path, monkeypatch, stack):
    stacks.take_to_the_merge(tmp_path, monkeypatch, stack, mutants={"most": 0})
