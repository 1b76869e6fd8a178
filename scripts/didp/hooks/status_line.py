"""One line for Claude Code's status bar: the phase and the task."""

from didp.hooks._event import Event
from didp.hooks._policy import policy


def run(event: Event) -> str:
    if event.root is None:
        return ""
    try:
        known = policy(event.root)
        known = policy(event.root, recheck_git=True) if known.may_land else known
    except Exception:  # the other hooks say why
        return "didp: position unknown"
    positions = [*known.positions, *(["the state cannot be read"] if known.trouble else [])]
    return f"didp: {' | '.join(positions) or 'idle'}"
