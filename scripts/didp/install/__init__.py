"""Put didp into a project, keep it up to date, and take it out."""
