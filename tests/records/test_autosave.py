"""A match's file, kept up to date move by move."""

import random

import pytest
from match_helpers import state, step_randomly, stepped

import bigtwo as bt
from bigtwo._records import Autosave, autosave


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.jsonl"


def test_the_file_is_always_what_a_whole_save_would_write(path):
    rules = bt.Rules(players=3, hand_size=3, match={"tribute": True, "halve_every": 2})
    rng, match, kept = random.Random(0), bt.Match(rules, 0), Autosave(str(path))
    for step in range(1, 150):
        for _ in range(12 * (step % 40 == 0)):
            match.undo()
        step_randomly(match, rng)
        kept.save(match)
        bt.save(match, path.with_name("whole"))
        assert path.read_bytes() == path.with_name("whole").read_bytes()


def test_a_move_encodes_only_its_own_hand(path, monkeypatch):
    match, kept, written = stepped(bt.Match(seed=0), 5), Autosave(str(path)), []
    kept.save(match)
    match.play(match.choices()[0])
    monkeypatch.setattr(autosave, "hand_entries", lambda _, number: written.append(number) or [])
    kept.save(match)
    assert written == [5]


def test_a_file_that_another_program_wrote_meanwhile_is_left_and_the_match_saved_beside_it(path):
    match, kept = bt.Match(seed=0), Autosave(str(path))
    kept.save(match)
    bt.save(bt.Game(seed=1), path)
    with pytest.raises(bt.BigTwoError, match="another program") as caught:
        kept.save(stepped(match, 1))
    assert bt.load(path).seed == 1
    assert state(bt.load(str(caught.value).rpartition(" is in ")[2])) == state(match)
