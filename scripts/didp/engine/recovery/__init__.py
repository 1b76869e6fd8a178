"""`recover`: resolve conflicts in didp's files, mend the journals, then rebuild the states.

A rebuilt state is only a set of claims, like any other. Approvals stand in the journal alone,
and nothing here ever writes one.
"""
