"""A workflow as a Mermaid flowchart."""

import re
from itertools import pairwise

from didp.engine.model.workflow import COMPLETE, Workflow
from didp.engine.registry import Role, provides


def mermaid(workflow: Workflow, approvals: list[str]) -> str:
    # Numbered, because Mermaid reserves names such as `end`.
    order = dict.fromkeys([*workflow.sequence(), *workflow.sequence(2)])
    nodes = {id: f"c{number}" for number, id in enumerate(order, 1)}
    lines = ['begin(["start"])']
    lines += [f'{node}["{_label(workflow, id)}"]' for id, node in nodes.items()]
    lines += [f'done(["{COMPLETE}"])']

    def arrow(id: str) -> str:
        gated = id in approvals or provides(workflow.checkpoints[id], Role.APPROVAL)
        return "-->|a person approves|" if gated else "-->"

    rounds = {"begin -->": workflow.sequence()}
    if workflow.repeat:
        rounds["done -->|next round|"] = workflow.sequence(2)
    for entry, ids in rounds.items():
        lines += [f"{entry} {nodes[ids[0]]}"]
        lines += [f"{nodes[a]} {arrow(a)} {nodes.get(b, 'done')}" for a, b in pairwise([*ids, ""])]
    for id, node in nodes.items():
        if back := workflow.checkpoints[id].back:
            lines.append(f"{node} -.->|replan| {nodes[back]}")
    return "\n".join(["flowchart TD", *(f"    {line}" for line in dict.fromkeys(lines))])


def _label(workflow: Workflow, id: str) -> str:
    checkpoint = workflow.checkpoints[id]
    proofs = ", ".join(dict.fromkeys(name for name, _ in checkpoint.proof_uses()))
    return "<br>".join(_text(line) for line in (checkpoint.title, proofs) if line)


def _text(text: str) -> str:
    return re.sub(r"[^\w ,.-]", lambda found: f"#{ord(found[0])};", " ".join(text.split()))
