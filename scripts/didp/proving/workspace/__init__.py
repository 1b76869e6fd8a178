"""A throwaway copy of a project, from which nothing leads to a place that a check could harm."""
