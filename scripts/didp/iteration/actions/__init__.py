"""One module for each chore, named as in workflow.yaml.

Each has `run(work, moving)`, and stages its files. `moving` is true on a real transition.
`resume` calls a checkpoint's `enter` chores again with `moving` false, and then they only put
back what is missing. One that needs documents or a certain store says so in `USAGE`.
"""
