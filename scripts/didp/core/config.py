"""`.didp/config.yaml`, as data."""

from dataclasses import dataclass, field

from didp.core.workflow import Strict

CONFIG_FORMAT = 1
DEFAULT_TIMEOUT_SECONDS = 900


@dataclass(frozen=True)
class Check(Strict):
    run: str
    paths: list[str] = field(default_factory=list)  # if given, only these make a pass stale
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS


@dataclass(frozen=True)
class Config(Strict):
    format: int = CONFIG_FORMAT
    checks: dict[str, str | Check] = field(default_factory=dict)
    approvals: list[str] | None = None
    base_branch: str | None = None

    def named_checks(self) -> dict[str, Check]:
        return {name: Check(c) if isinstance(c, str) else c for name, c in self.checks.items()}
