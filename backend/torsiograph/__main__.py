from torsiograph.cli import run

run()
