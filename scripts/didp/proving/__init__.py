"""Take two versions of a project and some checks, and find out what the checks show."""
