import pytest
from command_line import data, mistake, output
from helpers import played

import bigtwo as bt
from bigtwo._study import FAULTS, GRADES, judge
from bigtwo._study.grades import grade_of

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
    assert decision.gains == ("cannot be beaten",)
    assert judge(decision.view, "3d") == decision


def test_the_best_move_loses_nothing():
    found = bt.review(played(THROWN, "2S pass pass pass 3D"), simulations=500)
    assert [(each.loss, each.error, each.grade) for each in found.decisions] == [(0, 0, "best")]
    assert found.hands == ((None, 13, 0, dict.fromkeys(GRADES, 0) | {"best": 1}),)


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


@pytest.mark.parametrize(
    ("loss", "error", "grade"),
    [
        (0.3, 0.3, "good"),
        (0.7, 0.1, "good"),
        (0.3, 2, "unclear"),
        (7.3, 4, "unclear"),
        (1.5, 0.8, "unclear"),
        (1.5, 0.4, "inaccuracy"),
        (3.7, 1, "mistake"),
        (7.3, 1, "blunder"),
    ],
)
def test_a_grade_goes_by_the_loss_and_by_how_sure_that_is(loss, error, grade):
    assert grade_of(loss, error, stake=10) == grade


def test_with_too_few_deals_a_large_loss_is_unclear_and_not_good():
    games = (game_between("random", seed) for seed in range(4))
    found = [each for game in games for each in bt.review(game, simulations=1).decisions]
    large = {each.grade for each in found if each.loss > 5}
    assert "unclear" in large <= {"unclear", *FAULTS}


def test_poor_play_is_caught_and_sound_play_is_not():
    def reviews(bot):
        return [bt.review(game_between(bot, deal), simulations=2500) for deal in range(5)]

    poor, sound = reviews("greedy"), reviews("neural")
    assert sum(bool(each.faults) for each in poor) >= 4
    assert sum(each.loss for each in poor) > 3 * sum(each.loss for each in sound)
    assert all(fault.gains for each in poor for fault in each.faults)


def test_a_review_weighs_the_move_that_the_hint_chose_beside_one_suiting_of_each_play():
    moves = ["3D", "JD", "KD", "2S", "pass", "pass", "pass", "7D 8S 9C TC JH"]
    view = bt.View("standard", "3D 4S 8D 8C 9D TD TS JS QC KC KH KS AH", moves)
    hint, decision = bt.analyze(view)[0], judge(view, "9D TS JS QC KH")
    assert decision.alternatives[0] == hint
    plays = [each.move for each in decision.alternatives if each.same_as != hint.move]
    straights = [[card[0] for card in play] for play in plays if play.kind == "straight"]
    assert straights.count([*"9TJQK"]) == 1
    assert "8D 8C KC KH KS" in map(str, plays)


def test_another_suiting_of_the_best_move_is_the_best_move():
    view = bt.View.from_position("standard", "4D 4C 5H 6S 7D 8C", [6, 9, 9, 8], "3C 4H 5C 6D 7H")
    decision = judge(view, "4C 5H 6S 7D 8C")
    assert (decision.grade, decision.loss, str(decision.best)) == ("best", 0, "4D 5H 6S 7D 8C")


def test_a_match_gets_a_summary_and_progress_counts_its_hands():
    match, shares = bt.Match(seed=0).run(["greedy"] * 4, hands=2), []
    found = bt.review(match, 1, simulations=1000, progress=shares.append)
    assert sum(shares) == pytest.approx(len(match.games))
    assert [hand.payoff for hand in found.hands[:2]] == [row.payoffs[1] for row in match.sheet]
    assert sum(found.grades.values()) == len(found.decisions)
    assert [each.loss for each in found.faults] == sorted(
        (each.loss for each in found.decisions if each.grade in FAULTS), reverse=True
    )
    assert found.loss_per_decision * len(found.decisions) == pytest.approx(found.loss)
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
