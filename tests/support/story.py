"""An iteration in which much happens: a replan, an amendment, a drop, a waiver, a manual item."""

from support.iteration import CONFIG, PLAN, SPEC, make_ready, reach

FULL_SPEC = f"""\
{SPEC}- A2 The error page says when to try again.
  - manual: needs a person's eye

## Out of scope
Limits for each route.
"""
FULL_PLAN = f"""\
{PLAN}- T3 Word the error page
  - covers: A2
  - manual: wording only
- T4 Count refusals
  - creates: metrics.py
"""


def eventful(repo, words="The proxy has no shared clock"):
    """Carries it to `merge`. `words` stand wherever a user can write."""
    repo.write(".didp/config.yaml", CONFIG.replace("checks:", "checks:\n  lint: 'false'"))
    documents = {"spec": FULL_SPEC, "plan": FULL_PLAN}
    reach(repo, "analysis", **documents)
    repo.ok("replan", "--reason", words)
    repo.ok("note", "decision", f"Keep the buckets in memory. {words}")
    repo.ok("note", "risk", "A restart forgets every count.")
    reach(repo, "implementation", **documents)
    repo.ok("amend", "--reason", "The partner API needs 200 a minute")
    repo.edit(repo.spec, "100 requests", "200 requests")
    repo.edit(repo.spec, "101st", "201st")
    repo.edit(repo.plan, "through app.py.", f"through app.py. {words}")
    repo.ok("approve")
    make_ready(repo, "implementation")
    repo.ok("task", "done", "T3")
    repo.ok("task", "drop", "T4", "--reason", "The proxy counts them already")
    repo.ok("approve")
    repo.ok("advance")
    repo.ok("approve", "--waive", "lint", "--reason", "It was red before this work")
    assert repo.position("resume")[0] == "wait"
    repo.ok("approve")
    return reach(repo, "merge")
