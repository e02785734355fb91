import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathnotes.rl import MDP, GridWorld, policy_evaluation, value_iteration


def jumping_grid():
    """Sutton and Barto's 5×5 world."""
    transitions, rewards = np.zeros((5, 5, 4, 5, 5)), np.zeros((5, 5, 4))
    for row, column, action in np.ndindex(5, 5, 4):
        down, right = ((-1, 0), (0, 1), (1, 0), (0, -1))[action]
        inside = 0 <= row + down < 5 and 0 <= column + right < 5
        plain = ((row + down, column + right), 0) if inside else ((row, column), -1)
        target, rewards[row, column, action] = {(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)}.get(
            (row, column), plain
        )
        transitions[row, column, action, *target] = 1
    return MDP(transitions.reshape(25, 4, 25), rewards.reshape(25, 4), discount=0.9)


def test_the_textbook_grid():
    world = jumping_grid()
    at_random = policy_evaluation(world, np.full((25, 4), 0.25))
    np.testing.assert_allclose(at_random[:5], [3.3, 8.8, 4.4, 5.3, 1.5], atol=0.05)
    np.testing.assert_allclose(value_iteration(world).values[:5], [22.0, 24.4, 22.0, 19.4, 17.5], atol=0.05)


def test_the_cliff_at_discount_one():
    cliff = GridWorld(
        "............\n" * 3 + "SCCCCCCCCCCG", goals={"G": -1}, pits={"C": -100}, step=-1, discount=1
    )
    solution = value_iteration(cliff)
    assert solution.values[cliff.start] == pytest.approx(-13)
    assert solution.q[cliff.start, 1] == pytest.approx(-113)  # a fall does not end the episode


def test_at_discount_one_the_policy_ends_although_dawdling_is_free():
    world = GridWorld("S . .\n# # .\nG . .", goals={"G": 1}, discount=1)
    assert policy_evaluation(world, value_iteration(world).policy)[world.start] == pytest.approx(1)


@pytest.mark.parametrize("discount", [0, 0.5, 0.999999])
def test_a_geometric_series(discount):
    assert value_iteration(MDP([[[1]]], [[2]], discount)).values[0] == pytest.approx(2 / (1 - discount))


def test_a_rare_ending_is_still_exact():
    world = MDP([[[1 - 1e-6, 1e-6]], [[0, 1]]], [[1], [0]], discount=1)
    assert value_iteration(world).values[0] == pytest.approx(1e6)


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 3), st.floats(0, 0.999))
def test_no_policy_beats_the_solution(seed, states, actions, discount):
    rng = np.random.default_rng(seed)
    world = MDP(
        rng.dirichlet([0.3] * states, (states, actions)), rng.normal(size=(states, actions)), discount
    )
    every = [policy_evaluation(world, policy) for policy in np.ndindex(*[actions] * states)]
    np.testing.assert_allclose(value_iteration(world).values, np.max(every, axis=0), atol=1e-8)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda: MDP([[[0.5, 0.4]], [[0, 1]]], [[0], [0]], 0.9),
            r"transitions\[0, 0\] must add up to 1, not 0.9",
        ),
        (lambda: MDP([[[2, -1]], [[0, 1]]], [[0], [0]], 0.9), r"transitions\[0, 0, 1\] is not a probability"),
        (lambda: MDP([[[1]]], [1], 0.9), "rewards must have the shape"),
        (lambda: MDP([[[1]]], [[np.nan]], 0.9), r"rewards\[0, 0\]"),
        (lambda: MDP([[[1]]], [[0]], 1.1), "discount must be"),
        (lambda: value_iteration(MDP([[[1]]], [[1]], 1)), "no policy ends the episode from state 0"),
        (lambda: value_iteration(GridWorld("S.G", goals={"G": 0}, step=1, discount=1)), "pays without bound"),
        (lambda: policy_evaluation(GridWorld("SG", goals={"G": 1}, discount=1), [3, 3]), "never ends"),
        (lambda: policy_evaluation(jumping_grid(), [4] * 25), "not an action"),
        (lambda: GridWorld("S..\n.G", goals={"G": 1}, discount=1), "row 2 has 2 cells"),
        (lambda: GridWorld("S?G", goals={"G": 1}, discount=1), r"row 1 has '\?'"),
        (lambda: GridWorld("..G", goals={"G": 1}, discount=1), "exactly one start"),
    ],
)
def test_bad_worlds_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


@pytest.mark.parametrize("pit", [False, True])
def test_a_tiny_value_is_found_even_beside_a_huge_one(pit):
    drawing = "S" + "." * 45 + "G" + ("\nC" + "#" * 46) * pit
    world = GridWorld(drawing, goals={"G": 1}, pits={"C": -1e9} if pit else {}, discount=0.5)
    solution = value_iteration(world)
    assert solution.values[0] == pytest.approx(0.5**45, rel=1e-9, abs=0) and set(solution.policy[:46]) == {1}
