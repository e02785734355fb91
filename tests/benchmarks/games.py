"""Against OpenSpiel's C++ MCTSBot, with its solver off. It scores on [−1, 1], so its uct_c is twice our c."""

import numpy as np
import pyspiel

from mathnotes.estimate import Estimate
from mathnotes.mcts import ConnectFour, TicTacToe, search
from tests.benchmarks.timing import print_ratio, race

SIMULATIONS = 10_000
MATCH_GAMES, MATCH_SIMULATIONS = 1_000, 200


def bot(game, simulations, seed):
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, rollouts, 2.0, simulations, 1_000, False, seed, False)


def speed(name, start, must, aim):
    game, seeds = pyspiel.load_game(name), range(10)
    times, moves = race(
        {
            "ours": lambda: [search(start, simulations=SIMULATIONS, seed=seed).best_move for seed in seeds],
            "OpenSpiel": lambda: [
                bot(game, SIMULATIONS, seed).step(game.new_initial_state()) for seed in seeds
            ],
        }
    )
    assert len({max(chosen, key=chosen.count) for chosen in moves.values()}) == 1, moves
    rates = (f"{who} {len(seeds) * SIMULATIONS / taken / 1e6:.2f}" for who, taken in times.items())
    print_ratio(
        f"one {name} search", "M/s: " + ", ".join(rates), times["OpenSpiel"] / times["ours"], must, aim
    )


def strength():
    game, scores = pyspiel.load_game("connect_four"), []
    for number in range(MATCH_GAMES):
        state, position, rival = game.new_initial_state(), ConnectFour(), bot(game, MATCH_SIMULATIONS, number)
        while not state.is_terminal():
            assert position.moves == state.legal_actions()
            if state.current_player() == number % 2:
                seed = 100 * number + state.move_number()
                move = search(position, simulations=MATCH_SIMULATIONS, seed=seed).best_move
            else:
                move = rival.step(state)
            state.apply_action(move)
            position = position.play(move)
        assert not position.moves
        scores.append((state.returns()[number % 2] + 1) / 2)
    score = Estimate.of(np.array(scores))
    bound = score.mean - 1.96 * score.se
    print(
        f"score in {MATCH_GAMES:,} Connect Four games: {score:.1%}; 95% lower bound {bound:.1%} (must be over 45%)"
    )
    assert bound > 0.45


def main():
    speed("connect_four", ConnectFour(), 30, 50)
    speed("tic_tac_toe", TicTacToe(), 7, 10)
    strength()
