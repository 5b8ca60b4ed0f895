"""Our bots in RLCard's two-player UNO.

python -m tests.benchmark.rlcard_match [--games N] [--seed S] [--bot NAME]

RLCard's rules are not ours. A player who can play must; a Wild Draw Four is legal only when nothing else is;
a Reverse does not skip; a drawn wild or card of the colour in force plays itself, a wild with a random colour
and no penalty; nobody calls UNO. The bot is told the nearest `Rules` and is offered RLCard's legal moves.
"""

import argparse
from random import Random

import numpy
import rlcard
from rlcard.agents.random_agent import RandomAgent
from rlcard.models import load

from p2puno.bots import Guarded, load_bot
from p2puno.bots.arena import wilson_interval
from p2puno.engine.cards import COLORS, FACES
from p2puno.engine.events import ColorNamed, Dealt, Drew, Passed, Played, Reshuffled, Started
from p2puno.engine.matching import WILDS
from p2puno.engine.moves import Move
from p2puno.engine.rules import Rules
from p2puno.engine.views import View

RULES = Rules(rounds=1, draw2_skips=True, force_play=True, uno_penalty=0)
AGENTS = ("uno-rule-v1", "random")
COLOR = {color[0]: color for color in COLORS}
SYMBOL = {"draw_2": "draw2", "wild_draw_4": "wild4"}


def face_of(text):
    color, trait = text.split("-")
    symbol = SYMBOL.get(trait, trait)
    return symbol if symbol in WILDS else f"{COLOR[color]}-{symbol}"


def move_of(action):
    if action == "draw":
        return Move("draw")
    face = face_of(action)
    return Move("play", face, COLOR[action[0]] if face in WILDS else None)


def table_of(env):
    """What lies open on the table: the top card with the colour in force, the discards, the hands' sizes.

    The state's own `target` won't do: it gives a wild the colour that it had in the box, not the one named.
    """
    game = env.game
    discards = [card.get_str() for card in game.round.played_cards]
    return game.round.target.get_str(), discards, tuple(len(player.hand) for player in game.players)


def view_of(env, seat, state):
    """From the seat's own hand, its legal moves and the open table. No other hand, and not the pile."""
    top, discards, counts = table_of(env)
    return View(
        seat=seat,
        hand=tuple(sorted(map(face_of, state["raw_obs"]["hand"]), key=FACES.index)),
        top=face_of(top),
        color=COLOR[top[0]],
        direction=env.game.round.direction,
        turn=seat,
        counts=counts,
        scores=(0, 0),
        drawn=None,
        penalty=0,
        catchable=(),
        can_call=False,
        legal=tuple(dict.fromkeys(map(move_of, state["raw_legal_actions"]))),
        phase="turn",
        awaited=(seat,),
        round=1,
        dealer=1,
        pile=108 - len(discards) - sum(counts),
        discards=len(discards),
        members=(0, 1),
        rules=RULES,
    )


def opening_events(env):
    top, _, counts = table_of(env)
    events = [Started(("0", "1"), RULES), Dealt(1, 1, (face_of(top),))]
    if face_of(top) in WILDS:
        events.append(ColorNamed(0, COLOR[top[0]]))
    if counts[0] > RULES.hand_size:
        events.append(Drew(0, counts[0] - RULES.hand_size, "draw2"))
    return events


def step_events(seat, drew, before, after):
    """What an onlooker saw of one step, from the open table before and after it."""
    (_, old_discards, old_counts), (top, discards, counts) = before, after
    reshuffled = [Reshuffled(len(old_discards))] if len(discards) < len(old_discards) else []
    if drew and counts[seat] > old_counts[seat]:
        return [*reshuffled, Drew(seat, 1, "turn"), Passed(seat)]
    play = move_of(top)
    events = [Drew(seat, 1, "turn")] if drew else []
    events += [Played(seat, play.card, play.color, counts[seat] == 1), *reshuffled]
    if penalty := counts[1 - seat] - old_counts[1 - seat]:
        events.append(Drew(1 - seat, penalty, "wild4" if play.card == "wild4" else "draw2"))
    return events


def bot_wins(env, bot, seat, agent):
    """Play one game, with `bot` in `seat`."""
    state, mover = env.reset()
    events = opening_events(env)
    while not env.is_over():
        for event in events:
            bot.observe(event)
        before = table_of(env)
        if mover == seat:
            move = bot.choose(view_of(env, seat, state))
            actions = {move_of(action): action for action in state["raw_legal_actions"]}
            action, raw = actions[Move(move.move, move.card, move.color)], True
        else:
            action, raw = agent.step(state), agent.use_raw
        drew, moved = state["raw_legal_actions"] == ["draw"], mover
        state, mover = env.step(action, raw)
        events = step_events(moved, drew, before, table_of(env))
    return bool(env.get_payoffs()[seat] > 0)


def make_env(seed):
    numpy.random.seed(seed)  # RLCard's agents draw from the global generator
    return rlcard.make("uno", config={"seed": seed})


def make_agent(name, env):
    return RandomAgent(env.num_actions) if name == "random" else load(name).agents[0]


def fail(fault):
    raise AssertionError(fault)


def wins_against(agent_name, bot_name="expert", games=10_000, seed=1):
    """How many games our bot wins, taking the two seats in turn."""
    env, factory = make_env(seed), load_bot(bot_name)
    agent = make_agent(agent_name, env)
    return sum(
        bot_wins(env, Guarded(factory(Random(f"{seed} {game}")), fail), game % 2, agent)
        for game in range(games)
    )


def baseline_wins(games=10_000, seed=1):
    """How many games `uno-rule-v1` wins against the random agent, with none of our code involved."""
    env = make_env(seed)
    agents, wins = [make_agent(name, env) for name in AGENTS], 0
    for game in range(games):
        env.set_agents(agents[::-1] if game % 2 else agents)
        wins += bool(env.run(is_training=True)[1][game % 2] > 0)
    return wins


def rate_text(wins, games):
    low, high = wilson_interval(wins, games)
    return f"{wins / games:.1%} of {games} games (95%: {low:.1%} to {high:.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--bot", default="expert")
    given = parser.parse_args()
    for agent in AGENTS:
        wins = wins_against(agent, given.bot, given.games, given.seed)
        print(f"{given.bot} against {agent}: {rate_text(wins, given.games)}", flush=True)
    print(f"uno-rule-v1 against random: {rate_text(baseline_wins(given.games, given.seed), given.games)}")


if __name__ == "__main__":
    main()
