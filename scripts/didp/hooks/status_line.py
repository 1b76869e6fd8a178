"""One line for Claude Code's status bar: the phase and the task."""

from didp.hooks.hook_call import HookCall
from didp.hooks.policy import policy


def run(call: HookCall) -> str:
    if call.root is None:
        return ""
    try:
        known = policy(call.root)
        known = policy(call.root, recheck_git=True) if known.may_land else known
    except Exception:  # the other hooks say why
        return "didp: position unknown"
    positions = [*known.positions, *(["the state cannot be read"] if known.trouble else [])]
    return f"didp: {' | '.join(positions) or 'idle'}"
