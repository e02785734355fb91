import sys

import pytest

from mathnotes.mcts import Position, best_moves, search, solve

MOST = 3


class Nim(Position):
    size = 3

    @staticmethod
    def legal(mine, theirs):
        return (1 << min(mine, MOST)) - 1

    @staticmethod
    def place(mine, theirs, move):
        return mine - move - 1, mine - move - 1

    @staticmethod
    def won(mine, theirs):
        return mine == 0


def test_a_changed_global_changes_the_answer(monkeypatch):
    assert (solve(Nim(9, 9)), best_moves(Nim(10, 10))) == (1, [1])
    monkeypatch.setattr(sys.modules[__name__], "MOST", 2)
    assert (solve(Nim(9, 9)), best_moves(Nim(10, 10))) == (-1, [0])
    assert search(Nim(4, 4), simulations=500).best_move == 0


def test_a_game_may_be_longer_than_the_recursion_limit():
    assert [solve(Nim(n, n)) for n in (6_000, 6_001)] == [-1, 1]


@pytest.mark.parametrize("ask", [solve, lambda position: search(position, simulations=10)])
def test_a_move_beyond_the_size_is_an_error(ask):
    class Small(Nim):
        size = 2

    with pytest.raises(
        ValueError, match=r"test_own_games.py:\d+: in legal, move 2 is allowed at \(9, 9\), but size is 2"
    ):
        ask(Small(9, 9))


def test_a_game_that_goes_round_has_no_exact_value():
    class Round(Nim):
        place = staticmethod(lambda mine, theirs, move: (mine, theirs))

    with pytest.raises(ValueError, match="can return to the position"):
        solve(Round(5, 5))


def test_rules_that_compile_otherwise_than_they_run_are_refused_at_their_line():
    class Lazy(Nim):
        @staticmethod
        def won(mine, theirs):
            return all(mine >> bit & 1 == 0 for bit in range(8))

    class Huge(Nim):
        @staticmethod
        def won(mine, theirs):
            return (mine << 63) * 2 == 0

    for game, message in (Lazy, "a loop for a generator"), (Huge, r"below 2\^63"):
        with pytest.raises(ValueError, match=rf"^test_own_games.py:\d+: in won, .*{message}$"):
            search(game(9, 9), simulations=10)
