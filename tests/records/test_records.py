"""Saving and loading games and matches."""

import json
import os
import random
import threading

import pytest
from helpers import DATA, play_randomly, played
from match_helpers import (
    DRAGON_FIRST,
    DRAGON_SECOND,
    game_state,
    state,
    step_randomly,
    step_until,
    stepped,
    winner_takes_one,
)
from random_rules import random_rules

import bigtwo as bt

SAMPLES = DATA / "records"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "record.jsonl"


def reloaded(record, path, **keywords):
    bt.save(record, path)
    return bt.load(path, **keywords)


def headers(path):
    entries = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [entry for entry in entries if "bigtwo" in entry]


@pytest.mark.parametrize("seed", range(40))
def test_a_game_loads_to_the_same_state_and_goes_on_alike(seed, path):
    rng = random.Random(seed)
    game = play_randomly(bt.Game(random_rules(rng), seed), rng, rng.randrange(60))
    loaded = reloaded(game, path)
    assert game_state(loaded) == game_state(game)
    for each in (game, loaded):
        play_randomly(each, random.Random(seed))
    assert game_state(loaded) == game_state(reloaded(game, path)) == game_state(game)


@pytest.mark.parametrize("seed", range(30))
def test_a_match_loads_to_the_same_state_under_random_rules(seed, path):
    rng = random.Random(seed)
    match = bt.Match(random_rules(rng), rng.getrandbits(64))
    for _ in range(rng.randrange(300)):
        if not match.is_over:
            step_randomly(match, rng)
    assert state(reloaded(match, path)) == state(match)


@pytest.mark.parametrize("decision", ["move", "give_back", "halve", None])
def test_a_match_can_be_saved_at_any_decision(decision, path):
    rules = bt.Rules(players=3, match={"tribute": True, "halve_every": 2, "hands": 4})
    match = step_until(bt.Match(rules, 0), lambda match: match.decision == decision)
    assert state(reloaded(match, path)) == state(match)


def test_a_hand_of_a_match_keeps_what_each_seat_knows(path):
    rules = bt.Rules(players=3, direction="alternate", match={"tribute": True})
    game = stepped(bt.Match(rules, 0), 2).games[1]
    loaded = reloaded(game, path)
    assert [loaded.view(seat) for seat in range(3)] == [game.view(seat) for seat in range(3)]


def test_a_sampled_game_keeps_its_reshuffles(path):
    rules = bt.Rules(players=2, hand_size=24, draw_on_pass="play_size", reshuffle=True)
    world = play_randomly(bt.Game(rules, 1), random.Random(1), 30).view().sample(0)
    assert game_state(reloaded(world, path)) == game_state(world)
    assert '"reshuffles"' in path.read_text()


@pytest.mark.parametrize("start", [("standard", 0), DRAGON_FIRST, DRAGON_SECOND])
def test_a_match_with_its_own_scorer_keeps_its_scores_and_needs_it_to_go_on(start, path):
    match = stepped(bt.Match(*start, scorer=winner_takes_one), 3)
    loaded = reloaded(match, path)
    assert state(loaded) == state(match)
    with pytest.raises(bt.BigTwoError, match=r"load\(path, scorer=...\)"):
        stepped(loaded, 4)
    assert reloaded(loaded, path).sheet == match.sheet
    assert state(stepped(bt.load(path, scorer=winner_takes_one), 5)) == state(stepped(match, 5))


def test_one_file_holds_many_records(path):
    games, names = [bt.Game(seed=seed) for seed in range(2)], list("NESW")
    bt.save(iter([*games, bt.Match(seed=2)]), path, names=names)
    loaded = list(bt.load_all(path))
    assert [(type(each), each.seed) for each in loaded] == [
        (bt.Game, 0),
        (bt.Game, 1),
        (bt.Match, 2),
    ]
    assert [header["names"] for header in headers(path)] == [names] * 3
    with pytest.raises(bt.RecordError, match="several records"):
        bt.load(path)


def test_any_name_comes_back_as_it_was_and_the_file_stays_readable(path):
    names = ("阿明", 'a"\\\n\x1b\x85\u2028', "\ud800\ufffd", "\U000e0001" * 1000)
    assert reloaded(bt.Match(seed=0, names=names), path).names == names
    assert "阿明" in path.read_text(encoding="utf-8")
    assert all(line.isprintable() for line in path.read_text(encoding="utf-8").split("\n"))


def test_records_are_read_one_at_a_time(path):
    bt.save(bt.Game(seed=3), path)
    path.write_text(path.read_text() + "damage\n")
    records = bt.load_all(path)
    assert next(records).seed == 3
    with pytest.raises(bt.RecordError, match="line 4"):
        next(records)


def interrupted():
    yield bt.Game(seed=1)
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("records", "error"),
    [
        (interrupted, KeyboardInterrupt),
        (lambda: [bt.Game(seed=1), "3D"], TypeError),
        (lambda: None, TypeError),
        (list, bt.BigTwoError),
    ],
)
def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(records, error, path):
    path.write_text("old")
    with pytest.raises(error):
        bt.save(records(), path)
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_a_file_can_be_rewritten_from_itself(path):
    bt.save([bt.Game(seed=seed) for seed in range(4)], path)
    bt.save((game for game in bt.load_all(path) if game.seed % 2), path)
    assert [game.seed for game in bt.load_all(path)] == [1, 3]


def test_a_save_that_cannot_start_names_the_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"mine\.jsonl"):
        bt.save(bt.Game(), tmp_path / "missing" / "mine.jsonl")


@pytest.mark.skipif(os.name != "posix", reason="needs links, modes and named pipes")
def test_saving_keeps_a_link_a_mode_and_a_pipe(path):
    link, pipe, game = path.with_name("link"), path.with_name("pipe"), played(["3D", "4D"])
    path.touch(0o600)
    link.symlink_to(path)
    bt.save(game, link)
    assert link.is_symlink()
    assert (path.stat().st_mode & 0o777, bt.load(path).hands) == (0o600, game.hands)
    os.mkfifo(pipe)
    threading.Thread(target=bt.save, args=(game, pipe), daemon=True).start()
    assert bt.load(pipe).hands == game.hands
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("\n" + text.replace("\n", " \t\n\n  ")).encode(),
        lambda text: text.rstrip().encode(),
        lambda text: (text + "\x1a").encode(),
        lambda text: text.replace('S"', '♠"').replace('"pass"', '"過"').encode(),
    ],
)
def test_a_file_loads_alike_however_an_editor_saved_it(saved, path):
    sample = SAMPLES / "1-match.jsonl"
    path.write_bytes(saved(sample.read_text(encoding="utf-8")))
    assert state(bt.load(path)) == state(bt.load(sample))


def test_files_with_byte_order_marks_can_be_joined(path):
    path.write_bytes((SAMPLES / "1-game.jsonl").read_text().encode("utf-8-sig") * 2)
    assert len(list(bt.load_all(path))) == 2
