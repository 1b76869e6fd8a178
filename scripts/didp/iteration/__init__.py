"""Software work on iteration_state.yaml: a spec, a plan, a lock, tasks and a merge."""
