"""Lets another seed of the site reach a script that fixes its own, as `np.random.seed(0)` does.

Without this, `mathnotes check` would try such a script on the same random numbers again and again.
"""

import ast
import random
from numbers import Integral
from typing import Any

SEEDING = {
    "seed",
    "manual_seed",
    "set_seed",
    "default_rng",
    "RandomState",
    "Random",
    "SeedSequence",
    "PRNGKey",
    "PCG64",
}
NAME = "__reseed__"


def shifted(tree: ast.Module) -> ast.Module:
    """The script, with each seed that it passes on going through the function `NAME`."""

    def through(value: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name(NAME, ast.Load()), [value], []), value)

    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        seeds = getattr(call.func, "attr", getattr(call.func, "id", "")) in SEEDING
        if seeds and call.args and not isinstance(call.args[0], ast.Starred):
            call.args[0] = through(call.args[0])
        for keyword in call.keywords:
            if keyword.arg == "random_state" or (seeds and keyword.arg == "seed"):
                keyword.value = through(keyword.value)
    return ast.fix_missing_locations(tree)


def shift(site_seed: int, given: Any) -> Any:
    return random.Random(f"{site_seed} {given}").getrandbits(32) if isinstance(given, Integral) else given
