"""`start --from`: begin with a Spec Kit feature, an OpenSpec change or any Markdown."""
