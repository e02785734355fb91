import argparse
import importlib
import os
import platform

# The first three fork, so they go before JAX loads.
SUITES = ("waits", "series", "quarto", "bandits", "games", "learning", "scaling")

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; by default all")
suites = parser.parse_args().suites or SUITES
if unknown := set(suites) - set(SUITES):
    parser.error(f"unknown suite {unknown.pop()!r}")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for suite in suites:
    print(f"\n## {suite}")
    importlib.import_module(f"tests.benchmarks.{suite}").main()
