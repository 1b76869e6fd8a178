"""Start, restart and stop the host. A game in progress, and its links, outlive all three."""

import json
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from didp.game.cards.follow import refresh
from didp.game.reports.records import SAVES
from didp.game.reports.version import rules_version
from didp.game.runtimes.server import Background, free_port, require_reachable
from didp.hosting.place import Place, address_to_bind, direct_origin, own_origin
from didp.hosting.program import HostProgram
from didp.hosting.tunnel import Tunnel, find_cloudflared
from didp.system.cache import Cache

USUAL_PORT = 5280
_COMMAND = "didp host"


@dataclass(frozen=True)
class Wishes:
    players: int | None
    bind: str | None
    public: bool
    port: int | None
    fresh: bool
    anyway: bool


@dataclass(frozen=True)
class Seat:
    name: str
    bot: bool
    url: str


@dataclass(frozen=True)
class Hosted:
    opened: str  # "running", or what the host's `serve` has answered
    place: Place
    has_moved: bool  # the links of the last time no longer work
    url: str  # of the designer's page
    seats: list[Seat]


@dataclass(frozen=True)
class LastStart:
    place: Place
    bind: str | None
    build: str


class Hosting:
    """The processes and the files of one game's host."""

    def __init__(self, root: Path) -> None:
        self.folder = root / SAVES
        self.process = Background(self.folder, "host")
        self.tunnel = Tunnel(self.folder)
        self.last = Cache.in_folder(self.folder).load_as("last-start", LastStart)

    def remember(self, start: LastStart) -> None:
        Cache.in_folder(self.folder).store("last-start", asdict(start))

    def running_place(self) -> Place | None:
        """Return where the host is, if it runs and has not lost its tunnel."""
        if not self.last or not self.process.is_running():
            return None
        if self.last.place.public and not self.tunnel.process.is_running():
            return None
        return self.last.place

    def stored_game(self) -> Any:
        return json.loads((self.folder / "hosted.json").read_bytes())

    def describe(self, opened: str, place: Place) -> Hosted:
        stored = self.stored_game()
        seats = [
            Seat(seat["name"], seat["bot"], f"{place.origin}/play/{key}")
            for seat, key in zip(stored["save"]["seats"], stored["keys"]["seats"], strict=True)
        ]
        has_moved = self.last is not None and self.last.place.origin != place.origin
        url = f"{place.own_origin}/host/{stored['keys']['designer']}"
        return Hosted(opened, place, has_moved, url, seats)


def start_hosting(root: Path, wishes: Wishes) -> Hosted:
    """Bring the host in line with the wishes and the present rules.

    A host that is running is ended only once its game is known to go on.
    """
    require_reachable(_COMMAND)
    program, hosting = HostProgram(root), Hosting(root)
    wishes = _as_last_time(wishes, hosting)
    if wishes.public:
        find_cloudflared()
    refresh(root)
    build = program.build_stamp()
    settings = {
        "players": wishes.players,
        "fresh": wishes.fresh,
        "anyway": wishes.anyway,
        "rulesVersion": rules_version(root),
        "build": build,
    }
    network = program.prepare(settings)
    address = address_to_bind(wishes.bind, network, public=wishes.public)
    free_port(address, 0, _COMMAND)  # an address that is not this computer's must end nothing

    held = hosting.tunnel.lifeline() if wishes.public else nullcontext()
    with held as lifeline:
        running = hosting.running_place()
        if running and (running.address, running.public) != (address, wishes.public):
            running = None
        if running and running.port == wishes.port and _has_the_game(hosting, wishes, build):
            return hosting.describe("running", running)
        hosting.process.stop()
        port = free_port(address, wishes.port or USUAL_PORT, _COMMAND)
        if not wishes.public:
            hosting.tunnel.close()
            origin = direct_origin(address, port, network)
        elif running and running.port == port:
            origin = running.origin
        else:
            origin = hosting.tunnel.open(own_origin(address, port))
        place = Place(address, port, wishes.public, origin)
        settings |= {"address": address, "port": port, "origin": origin, "reach": place.reach}
        hosting.remember(LastStart(place, wishes.bind, build))
        return hosting.describe(program.serve(hosting.process, settings, lifeline), place)


def _as_last_time(wishes: Wishes, hosting: Hosting) -> Wishes:
    """Fill in what was left open. A game is public only while the host that was asked for runs."""
    last = hosting.last
    if last is None:
        return wishes
    wishes = replace(wishes, port=wishes.port or last.place.port)
    if wishes.bind or wishes.public:
        return wishes
    is_public = last.place.public and hosting.process.is_running()
    return replace(wishes, bind=last.bind, public=is_public)


def _has_the_game(hosting: Hosting, wishes: Wishes, build: str) -> bool:
    """Return True if the running host has the rules and the seats that are wished for."""
    if wishes.fresh or hosting.last is None or hosting.last.build != build:
        return False
    return wishes.players in (None, len(hosting.stored_game()["keys"]["seats"]))


def stop_hosting(root: Path) -> bool:
    """End the host and its tunnel. Return False if neither was running."""
    hosting = Hosting(root)
    had_tunnel = hosting.tunnel.close()
    had_host = hosting.process.stop()
    if hosting.last:
        hosting.remember(replace(hosting.last, bind=None))
    return had_host or had_tunnel
