import pytest
from command_line import data, mistake, output
from helpers import played

import bigtwo as bt

# The 2 and then the 3 cannot lose. Leading the 3 lets the next seat out.
THROWN = ["2S 3D", "AD", "4D 5D 6D 8C 9C JS", "4H 5H 7H 8H TS QS"]


def game_between(bot, seed, rules="standard"):
    game, player = bt.Game(rules, seed), bt.bot(bot)
    while not game.is_over:
        game.play(player(game.view()))
    return game


def test_a_thrown_win_is_a_blunder():
    [decision] = bt.review(
        played(THROWN, "3D AD", scoring={"settlement": "winner_takes"}), simulations=2000
    ).decisions
    assert (decision.turn, str(decision.played), str(decision.best)) == (1, "3D", "2S")
    assert (decision.grade, decision.payoff) == ("blunder", pytest.approx(13))
    assert (decision.loss, decision.error) == (14, 0)  # Any card beats the 3.
    assert "the next seat has one card" in decision.reasons


def test_the_best_move_loses_nothing():
    found = bt.review(played(THROWN, "2S pass pass pass 3D"), simulations=500)
    assert [(each.loss, each.error, each.grade) for each in found.decisions] == [(0, 0, "good")]
    assert found.hands == ((None, 13, 0, {"good": 1, "mistake": 0, "blunder": 0}),)


def test_only_real_decisions_are_judged_and_the_game_is_left_alone():
    game = game_between("greedy", 1)
    history, replayed, turns = game.history, bt.Game(seed=1), []
    for turn, (seat, move, *_) in enumerate(history, 1):
        turns += [turn] * (seat == 2 and len(replayed.legal_moves()) > 1)
        replayed.play(move)
    found = bt.review(game, 2, simulations=500)
    assert [each.turn for each in found.decisions] == turns
    assert all(history[each.turn - 1].move == each.played for each in found.decisions)
    assert game.history == history


def test_hidden_cards_change_nothing():
    game = game_between("heuristic", 3)
    for _ in range(25):
        game.undo()
    other = game.view(0).sample(seed=1)
    assert other.hands != game.hands
    assert bt.review(other, simulations=600) == bt.review(game, simulations=600)


def test_a_loss_within_the_noise_is_never_a_mistake():
    found = [each for seed in range(4) for each in reviewed("random", seed, 1).decisions]
    assert any(each.loss > 5 and each.grade == "good" for each in found)
    assert all(each.loss > 2 * each.error for each in found if each.grade != "good")


def reviewed(bot, deal, simulations=None, seed=0):
    return bt.review(game_between(bot, deal), seed=seed, simulations=simulations)


def test_grades_repeat_with_another_seed():
    pairs = [
        pair
        for deal in range(8)
        for pair in zip(*(reviewed("greedy", deal, seed=s).decisions for s in (0, 1)), strict=True)
    ]
    assert {first.grade for first, _ in pairs} >= {"good", "mistake"}
    # So few decisions allow only a loose check. scripts/grades.py measures the share.
    assert sum(first.grade == second.grade for first, second in pairs) >= 0.9 * len(pairs)


def test_a_match_gets_a_summary_and_progress_counts_its_hands():
    match, shares = bt.Match(seed=0).run(["greedy"] * 4, hands=2), []
    found = bt.review(match, 1, simulations=1000, progress=shares.append)
    assert sum(shares) == pytest.approx(len(match.games))
    assert [hand.payoff for hand in found.hands[:2]] == [row.payoffs[1] for row in match.sheet]
    assert sum(found.grades.values()) == len(found.decisions)
    assert found.summary in str(found)
    assert found.summary in found._repr_html_()


@pytest.mark.parametrize("rules", ["bu-bu-gao-sheng", "indonesia", "pusoy-dos", "two-player"])
def test_any_table_can_be_reviewed(rules):
    found = bt.review(game_between("random", 0, rules), simulations=300)
    assert all(each.best in each.view.legal_moves() for each in found.decisions)
    assert 0 <= found.hands[0].rating.better_than <= 1


def test_a_dealt_hand_is_rated_against_all_deals():
    strong = bt.rate_hand("2S 2H 2C AS AH KS KH KC 3D 4C 5D 6H 7S")
    weak = bt.rate_hand("3D 3C 4H 5S 6D 8C 8H 9S TD JC 4S 6H KD")
    assert (strong.better_than > 0.98, weak.better_than < 0.1, strong.plays) == (True, True, 3)
    ranks = [bt.rate_hand(bt.Game(seed=seed).hands[0]).better_than for seed in range(400)]
    assert sum(rank < 0.25 for rank in ranks) == pytest.approx(100, abs=30)
    with pytest.raises(bt.BigTwoError, match="deal 13 cards, not 2"):
        bt.rate_hand("3D 4D")


def test_the_command_numbers_turns_as_replay_and_analyze_do(tmp_path):
    path = tmp_path / "hand.jsonl"
    bt.save(played(THROWN, "3D AD", scoring={"settlement": "winner_takes"}), path)
    [decision] = data(f"review '{path}' --simulations 1000")["decisions"]
    assert (decision["hand"], decision["turn"], decision["grade"]) == (1, 1, "blunder")
    assert data(f"analyze '{path}' --turn 1 --simulations 99")["advice"][0]["move"] == "2S"
    assert "1 blunder in 1 decision" in output(f"review '{path}' --simulations 1000")
    assert "seat must be from 0 to 3" in mistake(f"review '{path}' --seat 4")
    assert "no record 2" in mistake(f"review '{path}' --record 2")
