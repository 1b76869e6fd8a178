from didp.cli import run

run()
