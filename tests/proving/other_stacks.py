"""The stacks that are too slow for scripts/test. scripts/test-stacks runs this file."""

import pytest

from support import stacks


@pytest.mark.parametrize(
    "stack", [stacks.poetry, stacks.tox, stacks.pnpm, stacks.go, stacks.cargo, stacks.cmake]
)
def test_from_start_to_merge(tmp_path, monkeypatch, stack):
    stacks.take_to_the_merge(tmp_path, monkeypatch, stack)


@pytest.mark.parametrize(
    ("stack", "install"), [(stacks.npm, "npm ci"), (stacks.pnpm, "pnpm install")]
)
def test_with_an_install_to_prepare(tmp_path, monkeypatch, stack, install):
    stacks.take_to_the_merge(tmp_path, monkeypatch, stack, prepare=install)
