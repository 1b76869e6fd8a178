"""The verbs: load, assess, change, save."""
