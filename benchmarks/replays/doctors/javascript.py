"""What the doctors of tape and of jest share."""

import re

from syntax import parts


def calls(node, pattern):
    """The calls within a node whose function is spelled like `pattern`."""
    found = node.find_all(kind="call_expression")
    return [call for call in found if re.fullmatch(pattern, callee(call))]


def callee(call):
    return call.field("function").text()


def arguments_of(call):
    return parts(call.field("arguments"))


def only_evaluated(values):
    return f"void [{', '.join(value.text() for value in values)}]"


def tried(function):
    """An expression that calls the function, and does not care whether it throws."""
    return f"void (() => {{ try {{ ({function.text()})() }} catch (_) {{}} }})()"
