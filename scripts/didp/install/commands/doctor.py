"""Check the programs that didp needs, the launcher, the hooks, versions and the state."""

from argparse import Namespace
from dataclasses import asdict

from didp.call import Call
from didp.install.doctor import diagnose
from didp.text.escaping import clip
from didp.views.reply import Reply, next_line


def run(call: Call, arguments: Namespace) -> Reply:
    formatter, lines, rows = call.formatter, [], []
    found = diagnose(call.root)
    for name, each in found.items():
        fix = formatter.say(each.fix)
        rows.append({"name": name, **asdict(each), "fix": fix})
        lines.append(f"{each.verdict:<8}{name:<13}{clip(each.found, 300)}")
        lines += [f"{'':<21}Fix: {fix}"] * bool(fix)
    failed = any(each.verdict == "error" for each in found.values())
    step = "didp doctor" if failed else "didp resume"
    text = "\n".join([*lines, next_line(formatter, step)])
    return Reply({"checks": rows, "next": formatter.say(step)}, text, int(failed))
