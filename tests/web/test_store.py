"""The tables and reviews in the data folder."""

import errno
import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy

import pytest
from match_helpers import state
from random_rules import random_rules
from web_helpers import Visitor, after_a_hand, any_action, with_mistakes

import bigtwo as bt
from bigtwo._players import load_roster
from bigtwo._records import Autosave
from bigtwo.web import history, reviews, routes
from bigtwo.web.jobs import Jobs
from bigtwo.web.store import Store

REVIEW = {"seat": 0, "coach": "master"}


def at_another_server(visitor):
    other = copy(visitor)
    other.store = Store(visitor.store.folder)
    return other


def files(store):
    return {path: path.read_bytes() for path in store.folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("seed", range(5))
def test_a_new_server_shows_a_table_as_it_was_under_any_rules(store, seed):
    rng = random.Random(seed)
    rules = random_rules(rng).replace(match={"hands": 2})
    played = bt.Game(rules, seed) if seed % 4 == 0 else bt.Match(rules, seed)
    visitor = Visitor(store, played, ["greedy", None, "greedy", "greedy"][: rules.players])
    for step in range(70):
        if visitor.state["is_over"]:
            break
        undoes = visitor.state["can_undo"] and step % 30 == 29
        visitor.act(**{"action": "undo"} if undoes else any_action(visitor.state, rng))
        if step % 7 == 0 or visitor.state["phase"] not in ("move", "waiting"):
            assert at_another_server(visitor).ask("GET", "") == visitor.state


def test_a_tables_file_is_a_record_like_any_other(store):
    visitor = Visitor(store, after_a_hand())
    visitor.act(**any_action(visitor.state, random.Random(0)))
    [path] = store.folder.glob("tables/*/match.jsonl")
    assert state(bt.load(path)) == state(visitor.match)


def test_a_single_hand_keeps_its_names_and_stays_practice(store):
    visitor = Visitor(
        store, bt.Match(seed=5, names=["A", "B", "C", "D"]).run(["greedy"] * 4, hands=1)
    )
    visitor.state = visitor.ask("POST", "/branch", hand=0, turn=2)
    again = at_another_server(visitor).ask("GET", "")
    assert (again, again["names"], again["is_practice"]) == (visitor.state, [*"ABCD"], True)


def test_two_servers_at_one_table_make_each_move_once(store):
    first = Visitor(store, bt.Match(seed=5))

    def play(visitor):
        made = []
        while (seen := visitor.ask("GET", ""))["version"] < 80:
            visitor.state = seen
            try:
                visitor.act(**any_action(seen, random.Random()))
                made.append(visitor.state)
            except bt.BigTwoError as error:
                assert "the table has changed" in str(error)  # noqa: PT017
        return made

    with ThreadPoolExecutor(2) as pool:
        made = [each for part in pool.map(play, [first, at_another_server(first)]) for each in part]
    assert sorted(each["version"] for each in made) == [*range(1, 81)]
    kept = at_another_server(first).match.games
    for each in made:
        moves = [bt.Cards(event["move"]["cards"]) for event in each["events"] if "move" in event]
        assert moves == [turn.move.cards for turn in kept[each["hand"]].history[: len(moves)]]


@pytest.mark.parametrize("happening", ["move", "removal"])
def test_a_change_is_dropped_if_another_server_came_first(store, happening):
    first = Visitor(store, bt.Match(seed=5))
    second = at_another_server(first)
    late = store.changing(first.state["id"], 0)
    late.__enter__().close()
    second.act(action="choose", cards="3D") if happening == "move" else second.ask("DELETE", "")
    expected = files(store)
    with pytest.raises(bt.BigTwoError, match=r"has changed|is gone"):
        late.__exit__(None, None, None)
    assert files(store) == expected


def test_a_move_that_cannot_be_saved_is_not_made(store, client, monkeypatch):
    def full(self, match):
        raise OSError(errno.ENOSPC, "No space left on device", self.path)

    visitor = Visitor(store, bt.Match(seed=5))
    path = f"tables/{visitor.state['id']}"
    with monkeypatch.context() as patch:
        patch.setattr(Autosave, "save", full)
        answer = client.post(
            f"{path}/actions", json={"action": "choose", "cards": "3D", "version": 0}
        )
        assert answer.json()["error"].endswith("match.jsonl: No space left on device")
        with suppress(OSError):
            Visitor(store, bt.Match(seed=6))
    assert store.ids() == [visitor.state["id"]]
    assert visitor.ask("GET", "") == visitor.state | {"version": 1}


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("match.jsonl", lambda data: data[:70]),
        ("table.json", lambda data: data[:70]),
        ("table.json", lambda data: data.replace(b'"format": 1', b'"format": 2')),
        ("table.json", lambda data: data.replace(b'"bots": [', b'"bots": [null, ')),
    ],
)
def test_a_damaged_table_is_named_left_alone_and_can_be_deleted(store, name, damage):
    broken, sound = Visitor(store, after_a_hand(10**15)), Visitor(store, bt.Match(seed=5))
    path = store.folder_of(broken.state["id"]) / name
    path.write_bytes(damage(path.read_bytes()))
    before = files(store)
    with pytest.raises(bt.BigTwoError) as caught:
        broken.act(action="step")
    assert str(caught.value) == f"the files in {path.parent} are damaged, or from a newer release"
    past = history.history(store)
    assert len(past["matches"] + past["damaged"]) == 2
    assert files(store) == before
    broken.ask("DELETE", "")
    assert store.ids() == [sound.state["id"]]


def test_a_name_that_is_no_tables_reaches_no_file(store, client):
    (kept := store.folder / "notes.txt").touch()
    for name in "%2E%2E", "x" * 300, "0" * 16:
        assert client.delete(f"tables/{name}").status_code == 404
    assert kept.exists()


def test_a_player_that_the_server_now_lacks_is_asked_for_and_never_loaded(store, tmp_path):
    name = f"{tmp_path}/bot.py:play"
    (tmp_path / "bot.py").write_text(f"open({str(tmp_path / 'loaded')!r}, 'w')")
    with_it = Store(store.folder, load_roster(()) | {name: bt.bot("greedy")})
    visitor = Visitor(with_it, bt.Game("two-player", hands=["4D 5D", "3D 6D"]), [None, name])
    with pytest.raises(bt.BigTwoError, match="name it in bigtwo serve --bots"):
        at_another_server(visitor).act(action="step")
    visitor.act(action="step")
    assert not (tmp_path / "loaded").exists()


def test_the_history_adds_up_the_librarys_reviews_and_counts_each_hand_once(store):
    match = with_mistakes()
    expected = bt.review(match, 0)
    tables = [Visitor(store, match), Visitor(store, match)]
    Visitor(store, match, [None, None])
    tables[0].ask("POST", "/branch", hand=0, turn=1)
    assert len(history.history(store)["unreviewed"]) == 4
    for visitor in tables:
        for hand in 0, 1:
            visitor.awaited("/review", hand=hand, **REVIEW)
    past = history.history(Store(store.folder))
    assert (len(past["matches"]), len(past["hands"]), past["unreviewed"]) == (4, 2, [])
    assert sum(each["decisions"] for each in past["hands"]) == len(expected.decisions)
    assert expected.faults
    assert [(each["hand"], each["turn"], each["loss"]) for each in past["mistakes"]] == [
        (each.hand, each.turn, each.loss) for each in expected.faults
    ]

    worst = expected.faults[0]
    for move, left in (worst.played, 0), (worst.best, 1):
        tried = tables[0].awaited("/attempt", hand=worst.hand, turn=worst.turn, cards=str(move))
        assert tried["grade"] == ("best" if left else worst.grade)
        assert history.history(store)["mistake_count"] == len(expected.faults) - left

    for each in past["matches"]:
        store.remove(each["id"])
    assert files(store) == {}


def test_a_kept_review_serves_until_it_is_damaged_outdated_or_undone(store, monkeypatch):
    visitor, runs = Visitor(store, with_mistakes(1)), []
    work = reviews.reviewed
    monkeypatch.setattr(reviews, "reviewed", lambda *given: runs.append(1) or work(*given))

    def review():
        monkeypatch.setattr(routes, "_REVIEWS", Jobs())
        return json.dumps(at_another_server(visitor).awaited("/review", hand=0, **REVIEW))

    first = review()
    assert (review(), len(runs)) == (first, 1)
    [path] = store.folder.rglob("*.review")
    path.write_bytes(path.read_bytes()[:-20])
    assert (review(), len(runs)) == (first, 2)
    monkeypatch.setattr(history, "__version__", "later")
    assert (review(), len(runs)) == (first, 3)
    visitor.act(action="undo")
    assert not path.exists()
    assert history.history(store)["hands"] == []
