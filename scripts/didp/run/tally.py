"""How long each step has gone without progress. It is saved, so that a restart clears nothing."""

from dataclasses import asdict, dataclass, field

from didp.system.cache import Cache

MOST_FRUITLESS = 3
_MOST_CREDITS = 2  # a claim may honestly fall and be made good, but not over and over
_NAME = "runs/tally"


@dataclass
class Attempts:
    fruitless: int = 0  # conversations in a row with no new claim that holds
    failure: list[str] = field(default_factory=list)  # of the last one, for the next


@dataclass
class Tally:
    round: str
    holding: list[str]
    credits: dict[str, int] = field(default_factory=dict)  # how often each claim has come to hold
    attempts: dict[str, Attempts] = field(default_factory=dict)  # by task; "" for all other steps

    def attempts_at(self, task: str | None) -> Attempts:
        return self.attempts.setdefault(task or "", Attempts())

    def gains(self, holding: list[str]) -> list[str]:
        """Take in what holds now, and return what of it is progress."""
        risen = [id for id in holding if id not in self.holding]
        self.holding = holding
        for id in risen:
            self.credits[id] = self.credits.get(id, 0) + 1
        return [id for id in risen if self.credits[id] <= _MOST_CREDITS]

    def save(self, cache: Cache) -> None:
        cache.store(_NAME, asdict(self))


def tally_for(cache: Cache, round: str, holding: list[str]) -> Tally:
    """The last run's, unless the work has moved since."""
    saved = cache.load_as(_NAME, Tally)
    if saved and (saved.round, saved.holding) == (round, holding):
        return saved
    return Tally(round, holding, dict.fromkeys(holding, 1))
