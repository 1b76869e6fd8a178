"""The commands that install and look after didp."""
