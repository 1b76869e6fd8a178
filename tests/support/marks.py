import pytest


def thorough(value):
    """A case of a parametrized test that only `scripts/test --thorough` runs."""
    return pytest.param(value, marks=pytest.mark.thorough)
