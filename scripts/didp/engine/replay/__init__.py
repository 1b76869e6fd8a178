"""Show that a check depends on the work, by running it on a copy with files put back."""
