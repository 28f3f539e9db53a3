import pytest

import bigtwo as bt

RANKS = "3456789TJQKA2"
MASK = 2**64 - 1


def documented_deck(seed, size):
    """The shuffle as docs/architecture.md gives it."""

    def words():
        state = seed
        while True:
            state = (state + 0x9E3779B97F4A7C15) & MASK
            word = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & MASK
            word = (word ^ word >> 27) * 0x94D049BB133111EB & MASK
            yield word ^ word >> 31

    stream, deck = words(), list(range(size))
    next(stream)
    for position in range(size):
        if position % 4 == 0:
            word = next(stream)
        offset, word = divmod(word * (size - position), 2**64)
        deck[position], deck[position + offset] = deck[position + offset], deck[position]
    return [str(bt.Cards(1 << card)) for card in deck]


@pytest.mark.parametrize("seed", [0, 1, 12345, MASK])
def test_a_seed_deals_as_documented(seed):
    deck = documented_deck(seed, 52)
    assert bt.Game(seed=seed).hands == tuple(bt.Cards(deck[at : at + 13]) for at in (0, 13, 26, 39))
    deck, game = documented_deck(seed, 54), bt.Game(bt.Rules(players=2, jokers=True), seed)
    assert game.hands == (bt.Cards(deck[:17]), bt.Cards(deck[17:34]))
    assert game.stock == tuple(deck[34:])


@pytest.mark.parametrize(
    ("options", "sizes", "stock"),
    [
        ({}, [13] * 4, 0),
        ({"jokers": True}, [13, 13, 13, 15], 0),
        ({"players": 3}, [17, 17, 18], 0),
        ({"players": 3, "jokers": True}, [18] * 3, 0),
        ({"players": 3, "hand_size": 13}, [13] * 3, 13),
        ({"players": 2}, [17] * 2, 18),
        ({"players": 2, "hand_size": 26, "jokers": True}, [26] * 2, 2),
        ({"hand_size": 12}, [12] * 4, 4),
    ],
)
def test_left_over_cards_are_spares_or_a_stock(options, sizes, stock):
    game = bt.Game(bt.Rules(**options), seed=3)
    assert (sorted(map(len, game.hands)), len(game.stock)) == (sizes, stock)


@pytest.mark.parametrize(
    ("order", "lowest", "second"), [("DCHS", "3D", "3C"), ("SHCD", "3S", "3H")]
)
def test_the_spare_joins_the_lowest_dealt_card(order, lowest, second):
    spares = set()
    for seed in range(300):
        game = bt.Game(bt.Rules(players=3, suit_order=order), seed)
        spare, hand = documented_deck(seed, 52)[51], game.hands[game.to_move]
        assert len(hand) == 18
        assert bt.Cards({spare, lowest, second if spare == lowest else lowest}) <= hand
        spares.add(spare)
    assert lowest in spares


@pytest.mark.parametrize("face_up", [True, False])
def test_other_seats_see_the_spare_only_face_up(face_up):
    game = bt.Game(bt.Rules(players=3, spare_face_up=face_up), seed=1)
    known = game.view((game.to_move + 1) % 3).known[game.to_move]
    assert known == bt.Cards(documented_deck(1, 52)[51] if face_up else "")


def suit(letter):
    return " ".join(rank + letter for rank in RANKS)


def test_of_two_dragons_the_higher_two_wins_before_any_play():
    hands = [suit("S"), suit("D"), "3C 4C"]
    assert not bt.Game(bt.Rules(players=3), hands=hands).is_over
    game = bt.Game(bt.Rules(players=3, dragon=True), hands=hands)
    assert (game.outcome.order, game.outcome.last_play, game.history) == ((0,), None, ())
    assert game.score().points == (0, 39, 2)
    assert bt.Game(game.rules.replace(suit_order="SHCD"), hands=hands).outcome.winner == 1


@pytest.mark.parametrize("hand", [suit("S").replace("3S", "X1"), suit("S") + " 3D"])
def test_a_dragon_is_exactly_one_card_of_each_rank(hand):
    assert not bt.Game(bt.Rules(players=2, dragon=True, jokers=True), hands=[hand, "4D"]).is_over


def test_a_dealt_dragon_comes_before_the_spares():
    rules = bt.Rules(dragon=True, jokers=True)
    run = bt.simulate(rules, 40_000)
    dragons = [bt.Game(rules, run.game_seed(index)) for index in (run.turns == 0).nonzero()[0]]
    assert dragons
    assert all(game.is_over and list(map(len, game.hands)) == [13] * 4 for game in dragons)


def test_seat_zero_opens_if_only_jokers_are_dealt():
    assert bt.Game(bt.Rules(players=2, jokers=True), hands=["X2", "X1"]).to_move == 0
