"""Keep a command from the rest of the disk and from running services, by the system's own means."""
