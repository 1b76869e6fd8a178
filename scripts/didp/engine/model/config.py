"""`.didp/config.yaml`, as data."""

from dataclasses import asdict, dataclass, field

from didp.engine.model.workflow import Strict
from didp.system.naming import digest

CONFIG_FORMAT = 1
DEFAULT_TIMEOUT_SECONDS = 900
LONGEST_TIMEOUT_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Check(Strict):
    run: str
    paths: list[str] = field(default_factory=list)  # if given, only these make a pass stale
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS

    def __post_init__(self) -> None:
        if "\0" in self.run:
            raise ValueError("a command cannot hold a NUL character")
        if not 0 < self.timeout_seconds <= LONGEST_TIMEOUT_SECONDS:
            raise ValueError("needs a `timeout_seconds` above 0 and of at most a week")


@dataclass(frozen=True)
class Config(Strict):
    format: int = CONFIG_FORMAT
    checks: dict[str, str | Check] = field(default_factory=dict)
    approvals: list[str] | None = None
    base_branch: str | None = None
    strict: bool = False
    tests: list[str] = field(default_factory=list)  # patterns, besides the usual places
    pull_requests: bool = False

    def __post_init__(self) -> None:
        for name, check in self.named_checks().items():
            if not check.run:
                raise ValueError(f"the check `{name}` has no command, so it could never fail")
            if "\xa0" in check.run:
                raise ValueError(f"the check `{name}` has a no-break space in its command")

    def named_checks(self) -> dict[str, Check]:
        return {name: Check(c) if isinstance(c, str) else c for name, c in self.checks.items()}

    @property
    def digest(self) -> str:
        """Of what a person's approval and the lock cover."""
        checks = {name: asdict(check) for name, check in self.named_checks().items()}
        # Keys that are not set leave it as it was before they existed.
        later = [self.strict, self.tests] if self.strict or self.tests else []
        return digest([checks, self.approvals, *later])
