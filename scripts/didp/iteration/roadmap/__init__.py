"""docs/roadmap.md: checkboxes for what is planned, and an entry for each iteration that ends."""
