"""Each option of the match, and who loses a hand."""

from collections import Counter

import pytest
from helpers import played
from match_helpers import ALL_STUCK_SECOND, DRAGON_FIRST, DRAGON_SECOND, step_until, stepped

import bigtwo as bt
from bigtwo._core import Deal, derive_seed
from bigtwo._match.ledger import loser_of


def match_of(seed=0, players=4, hand_size=None, **options):
    return bt.Match(bt.Rules(players=players, hand_size=hand_size, match=options), seed)


def later_hands(match, count=12):
    """The last row, the dealer and the game, at the start of each hand after the first."""
    for hands in range(1, count):
        stepped(match, hands)
        yield match.sheet[-1], match.dealer, match.game


def lowest_holder(game):
    return next(seat for seat, hand in enumerate(game.hands) if "3D" in hand)


def first_dealt(match):
    """The seat that holds the top packet of the latest hand's shuffle."""
    shuffle = derive_seed(derive_seed(match.seed, len(match.sheet)), 0)
    return match.game.hands.index(Deal.seeded(match.rules._native, shuffle).hands[0])


def test_seat_0_deals_first_then_the_winner_and_the_lowest_card_opens():
    match = match_of()
    assert match.dealer == 0
    for last, dealer, game in later_hands(match):
        assert dealer == last.winner
        assert game.to_move == lowest_holder(game)
        assert all("3D" in move for move in game.legal_moves())


@pytest.mark.parametrize("leader", ["winner", "loser"])
def test_a_named_leader_deals_and_opens_with_anything_from_the_second_hand(leader):
    match = match_of(leader=leader)
    assert all("3D" in move for move in match.choices())
    for last, dealer, game in later_hands(match):
        assert dealer == game.to_move == getattr(last, leader)
        assert game.legal_moves() == match.rules.moves(game.hands[dealer])


@pytest.mark.parametrize(("direction", "step"), [("anticlockwise", 1), ("clockwise", -1)])
def test_the_exposed_card_is_counted_from_the_dealer_in_the_direction_of_play(direction, step):
    match, ranks = bt.Match(bt.Rules(direction=direction, hand_size=2, jokers=True), 1), set()
    for _ in later_hands(match, 80):
        rank = str(match.exposed_card)[0]
        number = "A23456789TJQK".index(rank) + 1
        assert first_dealt(match) == (match.dealer + step * (number - 1)) % 4
        ranks.add(rank)
    assert len(ranks) == 13


@pytest.mark.parametrize(("direction", "step"), [("anticlockwise", 1), ("clockwise", -1)])
def test_with_no_exposed_card_the_seat_after_the_dealer_is_dealt_first(direction, step):
    match = bt.Match(bt.Rules(direction=direction, match={"exposed_card": False}), 1)
    for _, dealer, _ in later_hands(match):
        assert match.exposed_card is None
        assert first_dealt(match) == (dealer + step) % 4


def test_alternate_direction_swaps_each_hand_and_starts_anticlockwise():
    games = stepped(bt.Match(bt.Rules(direction="alternate"), 0), 4).games[:4]
    assert [(game.history[1].seat - game.history[0].seat) % 4 for game in games] == [1, 3, 1, 3]


def test_a_new_round_draws_for_the_deal_and_the_lowest_card_opens_again():
    drawn = Counter()
    for last, dealer, game in later_hands(match_of(leader="winner", round_length=3), 91):
        if (last.number + 1) % 3:
            assert dealer == game.to_move == last.winner
        else:
            assert game.to_move == lowest_holder(game)
            drawn[(dealer - last.winner) % 4] += 1
    assert len(drawn) == 4


def test_the_highest_card_of_the_draw_deals():
    match = match_of(hand_size=1, round_length=1)
    for last, dealer, _ in later_hands(match, 20):
        stream, deck = derive_seed(derive_seed(0, last.number + 1), 2), list(range(52))
        cards = [deck.pop(derive_seed(stream, seat) * len(deck) >> 64) for seat in range(4)]
        assert cards[dealer] == max(cards)


def test_the_loser_pays_their_highest_card_and_the_winner_gives_any_back():
    plain, match = stepped(match_of(players=3), 1), stepped(match_of(players=3, tribute=True), 1)
    last, dealt = match.sheet[0], plain.game.hands
    highest, returned = list(dealt[last.loser])[-1], next(iter(dealt[last.winner]))
    assert (plain.decision, plain.tribute) == ("move", None)
    assert (match.decision, match.to_move, match.game) == ("give_back", last.winner, None)
    assert match.tribute == bt.Cards(highest)
    assert set(map(str, match.choices())) == {*dealt[last.winner], highest}
    match.give_back(returned)
    assert match.game.hands[last.winner] == (dealt[last.winner] | highest) - returned
    assert match.game.hands[last.loser] == (dealt[last.loser] - highest) | returned


def test_the_opener_is_found_after_the_tribute():
    for seed in range(30):
        match = stepped(match_of(seed, players=3, tribute=True), 1)
        if str(match.choices()[0]) == "3D":
            match.give_back("3D")
            assert match.to_move == match.sheet[0].loser
            return
    pytest.fail("no winner was dealt 3D")


def test_only_the_two_seats_see_the_tribute():
    match = stepped(match_of(players=3, hand_size=13, tribute=True), 1)
    last, returned = match.sheet[0], match.choices()[1]
    match.give_back(returned)
    assert match.tribute <= match.view(last.loser).known[last.winner]
    assert returned <= match.view(last.winner).known[last.loser]
    assert match.tribute | returned <= match.view(3 - last.winner - last.loser).unseen


def test_a_dragon_ends_a_hand_before_tribute():
    rules, seed = DRAGON_SECOND
    match = stepped(bt.Match(rules.replace(match={"tribute": True}), seed), 1)
    dragon = match.sheet[1]
    assert match.games[1].history == ()
    assert len({card[0] for card in match.games[1].hands[dragon.winner]}) == 13
    assert dragon.loser != dragon.winner
    assert (match.decision, match.to_move) == ("give_back", dragon.winner)


def test_a_dragon_can_end_a_match_before_any_decision():
    rules, seed = DRAGON_FIRST
    match = bt.Match(rules.replace(match={"hands": 1}), seed)
    assert match.is_over
    assert sorted(match.totals) == [-39, -39, -39, 117]
    with pytest.raises(bt.BigTwoError, match="no decision to undo"):
        match.undo()


@pytest.mark.parametrize("leader", ["winner", "loser"])
def test_after_a_hand_with_no_winner_the_dealer_stays_with_no_tribute_or_leader(leader):
    rules, seed = ALL_STUCK_SECOND
    match = stepped(bt.Match(rules.replace(match={"leader": leader, "tribute": True}), seed), 2)
    assert match.sheet[1].winner is None
    assert match.dealer == match.sheet[1].dealer
    assert match.tribute is None
    hands = [int(hand) for hand in match.game.hands]
    assert match.to_move == hands.index(min(hands))


def test_the_match_ends_after_its_hands():
    match = stepped(match_of(hands=3), 10)
    assert (match.is_over, len(match.sheet), match.to_move, match.choices()) == (True, 3, None, [])
    assert not stepped(match_of(), 10).is_over


def test_the_match_ends_when_a_total_falls_to_the_limit():
    lowest = -min(stepped(match_of(), 1).totals)
    assert stepped(match_of(limit=lowest), 1).is_over
    assert not stepped(match_of(limit=lowest + 1), 1).is_over
    match = stepped(match_of(limit=60), 1000)
    assert min(match.totals) <= -60
    match.undo()
    assert min(match.totals) > -60


def test_the_lowest_total_halves_one_hand_of_each_run():
    match = match_of(halve_every=3, hands=6)
    for numbers in ([0, 1, 2], [3, 4, 5]):
        step_until(match, lambda match: match.decision == "halve")
        seat, before = match.to_move, match.sheet[numbers[1]]
        assert match.totals[seat] == min(match.totals)
        assert match.choices() == numbers
        match.halve(numbers[1])
        points = list(before.points)
        points[seat] = -(-points[seat] // 2)
        row = match.sheet[numbers[1]]
        assert (row.halved, list(row.points)) == (seat, points)
        assert list(row.payoffs) == [sum(points) - 4 * each for each in points]
    assert match.is_over
    assert match.totals == tuple(sum(row.payoffs[seat] for row in match.sheet) for seat in range(4))


@pytest.mark.parametrize(("limit", "is_over"), [(26, True), (27, False)])
def test_halving_comes_before_the_limit_is_checked(limit, is_over):
    match = match_of(players=2, limit=limit, halve_every=1)
    opener = match.to_move
    while match.decision == "move":
        match.play(match.choices()[-1] if match.to_move == opener else "pass")
    assert (match.decision, min(match.totals)) == ("halve", -51)
    match.halve(0)
    assert (match.is_over, min(match.totals)) == (is_over, -26)


def test_the_loser_shuffles_and_the_lowest_total_buys_drinks():
    assert stepped(match_of(hands=4), 4).forfeits == {}
    match = match_of(hands=4, forfeits=["shuffle", "drinks"])
    assert match.forfeits == {"shuffle": (), "drinks": ()}
    for last, _, _ in later_hands(match, 5):
        assert match.forfeits["shuffle"] == (last.loser,)
    assert match.forfeits["drinks"] == (match.totals.index(min(match.totals)),)


def test_seats_that_tie_share_the_win_or_the_drinks():
    rules = bt.Rules(match={"hands": 1, "forfeits": ["drinks"]})
    match = stepped(bt.Match(rules, 0, scorer=lambda outcome: [-1, 1, -1, 1]), 1)
    assert (match.winners, match.forfeits) == ((1, 3), {"drinks": (0, 2)})


def test_of_seats_that_tie_for_the_lowest_total_the_lowest_halves():
    match = stepped(match_of(hand_size=1, halve_every=1), 1)
    assert match.totals.count(-1) == 3
    assert match.to_move == match.totals.index(-1)


@pytest.mark.parametrize(
    ("hands", "moves", "options", "loser"),
    [
        (["3D", "4D 4C", "2D 2C 2H", "5D"], "3D", {}, 2),
        (["3D", "4D 4C", "2D AC", "5D"], "3D", {}, 2),
        (["3D", "9D 9C", "4D 4C", "5D 5C"], "3D", {}, 2),
        (["3D", "4D 4S", "4C 4H", "5D"], "3D", {}, 2),
        (["3D", "4D 4S", "4C 4H", "5D"], "3D", {"suit_order": "SDCH"}, 1),
        (["3D", "4D", "X2", "X1"], "3D", {"jokers": True}, 2),
        (["3D", "4D 5D 6D", "2S", "7D"], "3D", {"scoring": {"method": "single_loser"}}, 2),
        (["3D", "9D 9C", "4D"], "3D 9D pass 9C", {"play_to_last": True}, 2),
    ],
    ids=["most", "smallest", "weakest", "suit", "suit-order", "seat", "single-loser", "last-out"],
)
def test_the_loser_of_a_hand(hands, moves, options, loser):
    game = played(hands, moves, **options)
    assert loser_of(game.rules, game.outcome, game.hands) == loser


def test_a_fine_does_not_make_a_seat_the_single_loser():
    scoring = {"method": "single_loser", "announce_fine": 5}
    game = played(["3D 4D", "5D", "2S"], announce="last_card", scoring=scoring)
    game.play("3D", announce=False)
    game.play("5D")
    assert game.score().points == (5, 0, 1)
    assert loser_of(game.rules, game.outcome, game.hands) == 2
