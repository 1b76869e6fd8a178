"""One module for each command. It reads arguments, calls one operation and returns a Reply.

Each has a docstring (its help), `run(call, arguments)` and, if it takes any, `configure(parser)`.
"""
