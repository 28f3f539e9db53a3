import random

import numpy as np
import pytest
from random_rules import random_rules

import bigtwo as bt

STANDARD = bt.Rules()


def masks(*sets):
    return np.array([int(bt.Cards(cards)) for cards in sets], np.uint64)


def test_moves_come_by_size_kind_strength_and_mask():
    moves = bt.Rules(suit_order="SHCD").moves("3D 3S 4S 5S 6S 7D 7S")
    assert [str(move) for move in moves] == [
        *["3S", "3D", "4S", "5S", "6S", "7S", "7D", "3D 3S", "7D 7S"],
        *["3D 4S 5S 6S 7S", "3D 4S 5S 6S 7D", "3S 4S 5S 6S 7D", "3S 4S 5S 6S 7S"],
    ]


def test_moves_against_a_table_are_those_that_beat_it():
    assert [str(move) for move in STANDARD.moves("3D 9D 9S KH", "9H")] == ["9S", "KH"]
    with pytest.raises(bt.BigTwoError, match="3D 4D, is not a play"):
        STANDARD.moves("5D", "3D 4D")
    with pytest.raises(bt.BigTwoError, match="no jokers"):
        STANDARD.moves("5D X1")


def test_batches_agree_with_single_calls():
    rng = random.Random(0)
    for seed in range(60):
        rules = random_rules(rng)
        hands = bt.Game(rules, seed).hands[:2]
        tables = [rng.choice([bt.PASS, *rules.moves(hand)]) for hand in reversed(hands)]
        moves, offsets = rules.moves_batch(masks(*hands), masks(*tables))
        assert (moves.dtype, offsets.dtype) == (np.uint64, np.int64)
        for index, (hand, table) in enumerate(zip(hands, tables, strict=True)):
            listed = moves[offsets[index] : offsets[index + 1]].tolist()
            assert sorted(listed) == sorted(map(int, rules.moves(hand, table)))
        pool = [*rules.moves(hands[0]), *hands, bt.PASS]
        a, b = rng.choices(pool, k=50), rng.choices(pool, k=50)
        assert rules.beats_batch(masks(*a), masks(*b)).tolist() == list(map(rules.beats, a, b))


def test_nothing_beats_or_is_beaten_by_what_is_no_play():
    results = STANDARD.beats_batch(masks("4D", "4D", "4D 5D", ""), masks("3D", "", "3D 3S", "3D"))
    assert results.tolist() == [True, False, False, False]


@pytest.mark.filterwarnings("error")
def test_batches_take_strided_swapped_signed_and_empty_arrays_and_lists():
    hands = masks("3D 3S", "4D", "5D 6D", "7D")
    for given in (hands[::2], hands[::2].astype(">u8"), hands[::2].astype(int), ["3D 3S", "5D 6D"]):
        assert STANDARD.moves_batch(given)[1].tolist() == [0, 3, 5]
    assert [array.tolist() for array in STANDARD.moves_batch(hands[:0])] == [[], [0]]


@pytest.mark.parametrize(
    ("hands", "error", "reason"),
    [
        (np.array([1.0]), TypeError, "dtype uint64, not float64"),
        (np.array([1], np.int32), TypeError, "dtype uint64, not int32"),
        ("3D", TypeError, "not str"),
        (np.ones((2, 2), np.uint64), bt.BigTwoError, "one dimension"),
        (np.array([1, 1 << 60], np.uint64), bt.NotationError, r"\[1\] is 0x1000000000000000"),
        (np.array([-1]), bt.NotationError, "no cards"),
    ],
)
def test_an_array_of_the_wrong_type_shape_or_bits_is_refused(hands, error, reason):
    for call in (STANDARD.moves_batch, bt.partition_batch, lambda a: STANDARD.beats_batch(a, a)):
        with pytest.raises(error, match=reason):
            call(hands)


def test_arrays_of_different_lengths_are_refused():
    with pytest.raises(bt.BigTwoError, match="same length, not 1 and 2"):
        STANDARD.beats_batch(masks("3D"), masks("4D", "5D"))


def test_random_play_gives_the_reference_means():
    assert bt.simulate("standard", 200_000).turns.mean() == pytest.approx(73.7, abs=0.15)
    run = bt.simulate("patwa-2026", 30_000)
    assert run.turns.mean() == pytest.approx(75.3, abs=0.4)
    openers = [bt.Game("patwa-2026", run.game_seed(index)).to_move for index in range(len(run))]
    assert np.mean(run.winner == openers) == pytest.approx(0.32, abs=0.015)


def test_greedy_against_random_gives_the_reference_means():
    run = bt.simulate("patwa-2026", 100_000, ["greedy", "random", "random", "random"])
    assert np.mean(run.winner == 0) == pytest.approx(0.59, abs=0.02)
    assert run.payoffs[:, 0].mean() == pytest.approx(5.8, abs=0.3)


@pytest.mark.parametrize("seed", range(12))
def test_a_huge_batch_of_comparisons_gives_what_small_ones_do(seed):
    rules, rng = random_rules(random.Random(seed)), np.random.default_rng(seed)
    hands = [hand for deal in range(150) for hand in bt.Game(rules, deal).hands]
    plays = rules.moves_batch(hands)[0]
    # Among them are sets of cards that make no play, or that a small deck lacks.
    others = [plays[:2000] ^ 1, plays[:2000] | 2**53, np.zeros(20, np.uint64)]
    a, b = rng.choice(np.concatenate([plays, *others]), (2, 300_000))
    in_halves = [*map(rules.beats_batch, np.split(a, 2), np.split(b, 2))]
    assert (rules.beats_batch(a, b) == np.concatenate(in_halves)).all()
