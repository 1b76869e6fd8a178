"""What an agent's client calls: one module for each hook, with `run(event) -> str`, what to print.

The guard runs before every edit, so the engine is imported only inside the functions that need it.
"""
