"""The operating system: files, locks, processes and git."""
