import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import play_randomly, played
from outside_players import mask_logits, zeros
from random_rules import random_rules

import bigtwo as bt


def position(seed, turns=16, rules="standard"):
    """A hand between heuristic bots, at a turn with a choice."""
    game, bot = bt.Game(rules, seed), bt.bot("heuristic")
    while len(game.history) < turns or len(game.legal_moves()) < 2:
        game.play(bot(game.view()))
        if game.is_over:
            return position(seed + 1000, turns, rules)
    return game


VIEWS = [position(seed).view() for seed in range(6)]
# The 2 and then the 3 cannot lose. Leading the 3 lets the next seat out.
THROWN = ["2S 3D", "AD", "4D 5D 6D 8C 9C JS", "4H 5H 7H 8H TS QS"]


def arrays(found):
    return [each.tobytes() for each in (found.moves, found.policy, found.values, found.actions)]


def sheds(step):
    """Plays many cards, and low ones."""
    return 3.0 * np.bitwise_count(step.moves) - np.log2(step.moves + 1.0) / 16


@pytest.mark.parametrize("bot", [*bt.BOTS, bt.Network(sheds), bt.Network(zeros, temperature=1)])
def test_each_view_gets_a_policy_over_its_moves_and_values_for_those_tried(bot):
    rng = random.Random(1)
    games = [
        play_randomly(bt.Game(random_rules(rng), n), rng, rng.randrange(20)) for n in range(20)
    ]
    views = [game.view() for game in games if not game.is_over]
    found = bt.search(views, bot=bot, simulations=12)
    assert len(found) == len(views)
    for row, view in enumerate(views):
        moves = slice(*found.offsets[row : row + 2])
        policy, action = found.policy[moves], found.actions[row]
        assert np.array_equal(found.moves[moves], view.as_step().moves)
        assert (policy.sum(), policy[action]) == (pytest.approx(1, abs=1e-4), policy.max())
        assert np.isfinite(found.values[moves][action])


def test_a_result_depends_on_neither_the_batch_nor_the_other_views():
    def found(views, tables=2048, seed=0):
        net = bt.Network(sheds, tables=tables, temperature=1)
        return arrays(bt.search(views, bot=net, simulations=60, seed=seed))

    together = found(VIEWS)
    assert together == found(VIEWS, tables=1) == found(VIEWS, tables=37)
    assert together == [b"".join(parts) for parts in zip(*(found([v]) for v in VIEWS), strict=True)]
    assert together != found(VIEWS, seed=1)
    advice = [
        bt.analyze(VIEWS[0], bot=bt.Network(sheds, tables=n), simulations=90) for n in (3, 999)
    ]
    assert advice[0] == advice[1]
    assert len(bt.search([]).offsets) == 1


def test_a_network_never_sees_a_true_hidden_card():
    def shown(game):
        seen = []

        def function(step):
            seen.append((step.observation.tobytes(), step.all_hands.tobytes()))
            return sheds(step)

        net, seat = bt.Network(function, all_hands=True), game.to_move
        match_of_one = [bt.bot("master", network=net, simulations=20)(game.view())]
        bt.review(game, seat, bot=net, simulations=40)
        return seen, match_of_one, game.view().sample_weighted(3, 0, model=net)[0].tolist()

    game = position(2)
    other = game.view().sample(seed=1)
    assert other.hands != game.hands
    assert shown(game) == shown(other)


def test_search_improves_on_a_network():
    net = bt.Network(sheds)
    searching = bt.bot("master", network=net, simulations=100)
    result = bt.compare(searching, net, net, "patwa-2026", deals=40)
    assert result.names[:2] == ("master:network=sheds", "sheds")
    assert result.is_better


def test_values_are_by_seat_and_end_a_rollout_early():
    def run(with_values):
        rows = []

        def function(step):
            rows.append(len(step.seat))
            values = np.tile([100.0, 200, 300, 400], (len(step.seat), 1))
            # It passes whenever it may, so that no hand ends before it is judged.
            logits = -np.bitwise_count(step.moves).astype(float)
            return (logits, values) if with_values else logits

        view = bt.Game(seed=1).view()
        found = bt.search([view], bot=bt.Network(function), simulations=40)
        return found.values[found.actions[0]] / (view.seat + 1), sum(rows)

    (value, rows), (_, rows_to_the_end) = run(True), run(False)
    assert value == pytest.approx(100)
    assert rows < rows_to_the_end


def test_analysis_of_one_position_gets_large_batches():
    sizes = []
    net = bt.Network(lambda step: sizes.append(len(step.seat)) or sheds(step))
    for view in VIEWS:
        bt.analyze(view, bot=net, simulations=500)
    assert np.mean(sizes) > 200


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no getrusage")
def test_memory_does_not_grow_with_the_simulations():
    script = """
import resource, numpy as np, bigtwo as bt
view = bt.Game("two-player", hands=["3D 4D 5C", "9C 3S"], leader=0).view()
net = bt.Network(lambda step: np.zeros(len(step.moves)))
for simulations in 2000, 400_000:
    bt.analyze(view, bot=net, simulations=simulations)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    small, large = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
    assert large < 1.1 * small


def test_a_model_puts_the_cards_where_the_moves_suggest():
    # Seat 1 plays its highest card, so it can hold none above the 9 that it has shown.
    game = played(["3D 4D KS", "9C 5H 6H", "7D 8D 3S"], "3D 9C pass")
    above = np.uint64(-int(bt.Cards("TD")) % 2**52)

    def share_with_a_higher_card(model):
        hands, weights = game.view(0).sample_weighted(600, seed=0, model=model)
        return weights @ (hands[:, 1] & above > 0)

    sure = bt.Network(lambda step: 10 * mask_logits(step))
    assert share_with_a_higher_card(sure) < 0.2 < 0.5 < share_with_a_higher_card("random")


def test_sampled_deals_are_nearly_independent_late_in_a_hand():
    ratios = []
    for seed in range(3):
        view = position(seed, 24).view()
        runs = [view.sample_weighted(1000, run) for run in range(5)]
        bits = [
            hands[:, view.seat - 1, None] >> np.arange(52, dtype=np.uint64) & 1 for hands, _ in runs
        ]
        shares = np.array([weights @ held for held, (_, weights) in zip(bits, runs, strict=True)])
        mean = shares.mean(axis=0)
        ratios.append((mean * (1 - mean)).sum() / shares.var(axis=0, ddof=1).sum())
    assert min(ratios) > 200


def test_a_hint_and_a_review_of_the_same_turn_agree():
    game, greedy = bt.Game(seed=2), bt.bot("greedy")
    for _ in range(16):
        game.play(greedy(game.view()))
    for decision in bt.review(game, seed=7).decisions:
        assert decision.alternatives[0] == bt.analyze(decision.view, seed=7)[0]


def most_cards_left(outcome):
    """The opposite of the usual scoring."""
    return [len(hand) for hand in outcome.remaining]


@pytest.mark.parametrize("bot", ["expert", "master", bt.bot("master", network=bt.Network(sheds))])
def test_in_a_match_a_search_plays_for_its_scoring_function(bot):
    rules = bt.Rules(players=2, hand_size=5)
    usual, opposite = (bt.Match(rules, 1, scorer=each) for each in (None, most_cards_left))
    for match in usual, opposite:
        match.run([bot, "greedy"], hands=12)
    wins = [sum(row.winner == 0 for row in match.sheet) for match in (usual, opposite)]
    assert wins[0] >= 5 > 2 >= wins[1]


def test_hints_and_reviews_go_by_a_matchs_scoring_function():
    match = bt.Match(bt.Rules(players=2, hand_size=6), 0, scorer=most_cards_left)
    match.run(["greedy", "greedy"], hands=1)
    seat = match.sheet[0].winner
    found = bt.review(match, seat)
    assert found.hands[0].payoff == 0
    assert found.grades["blunder"] > 0
    assert all(0 <= each.payoff <= 6 for each in found.decisions)
    while bt.PASS not in match.choices() or len(match.choices()) == 1:
        match.play(match.choices()[-1 if len(match.choices()) == 1 else 0])
    best = bt.analyze(match.view())[0]
    assert (best.move, best.payoff > 2) == (bt.PASS, True)
    assert np.nanmin(bt.search([match.view()]).values) >= 0


def test_an_error_of_the_scoring_function_stops_a_search():
    with pytest.raises(ZeroDivisionError):
        bt.analyze(bt.Match(seed=0, scorer=lambda outcome: 1 / 0).view())


def test_ctrl_c_stops_a_search_on_an_executors_threads():
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    endless = bt.bot("expert", seconds=600)
    players = [lambda view: bt.analyze(view, seconds=600)[0].move, endless]
    with ThreadPoolExecutor(2) as executor:
        with pytest.raises(KeyboardInterrupt):
            bt.arena(players, "two-player", deals=9, executor=executor)
        interrupted = time.monotonic()
    assert time.monotonic() - interrupted < 60
