"""`didp run`: give each step to a new conversation of a headless agent, and end on the proofs."""
