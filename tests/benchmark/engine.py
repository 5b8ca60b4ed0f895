"""The bare engine beside RLCard's."""

import time
from random import Random

from p2puno.engine.plain import PlainMatch
from tests.benchmark.rlcard_match import RULES, make_agent, make_env
from tests.benchmark.unit import Figure

GAMES = 50
RUNS = 41


def rlcard_moves_a_second(games, seed):
    env = make_env(seed)
    env.set_agents([make_agent("random", env)] * 2)
    start = time.process_time()
    for _ in range(games):
        env.run(is_training=True)  # the quicker way: evaluation also works out each action's probability
    return env.timestep / (time.process_time() - start)


def engine_moves_a_second(games, seed):
    """Two random players who must play if they can, as in RLCard; a view for each move; deals included.

    Gives (moves, turns) a second. A draw and the play or pass after it are two moves, but one RLCard step.
    """
    rng, moves, turns = Random(seed), 0, 0
    start = time.process_time()
    for _ in range(games):
        match = PlainMatch(RULES, 2, rng.shuffle)
        game = match.game
        while not game.over:
            moves += 1
            turns += not game.has_drawn
            match.move(game.turn, rng.choice(match.view(game.turn).legal))
    seconds = time.process_time() - start
    return moves / seconds, turns / seconds


def figures():
    runs = [(*engine_moves_a_second(GAMES, seed), rlcard_moves_a_second(GAMES, seed)) for seed in range(RUNS)]
    ratios = [moves / steps for moves, _, steps in runs]
    yield Figure("The bare engine's moves a second, over RLCard's", ratios, "times", at_least=2)
    yield Figure(
        "  counting a draw and what follows as one move", [t / steps for _, t, steps in runs], "times"
    )
    yield Figure("  moves a second", [moves for moves, _, _ in runs])
