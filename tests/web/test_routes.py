"""The page's requests, over a real server."""

import json
import random
from concurrent.futures import CancelledError
from pathlib import Path

import pytest
from web_helpers import ALONE, acted, any_action, opened, record

import bigtwo as bt
from bigtwo._sheets import SheetFile, sheet_as_csv
from bigtwo.web import jobs, routes, tables
from bigtwo.web.calls import MAX_REQUEST_BYTES
from bigtwo.web.rules import catalog

RECORDS = Path(__file__).parents[1] / "data" / "records"
NEW_TABLE = {"rules": {"preset": "standard"}, "bots": ALONE}
REVIEW = {"hand": 0, "seat": 0, "coach": "expert"}


def refusal(response, status=400):
    assert response.status_code == status
    return response.json()["error"]


def test_another_host_or_origin_is_refused(client, address):
    for url in (address, f"{address}static/app.js", "tables"):
        assert client.get(url, headers={"Host": "other.example"}).status_code == 400
        assert client.get(url, headers={"Host": "localhost:9000"}).status_code == 200
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        refusal(client.post("tables", json=NEW_TABLE, headers={"Origin": origin}), 403)
    assert client.get("tables").json() == {"tables": []}
    assert client.post("tables", json=NEW_TABLE, headers={"Origin": address[:-1]}).is_success
    assert "default-src 'self'" in client.get(address).headers["Content-Security-Policy"]


def test_a_request_past_the_limit_is_refused_whether_or_not_it_gives_its_length(client):
    assert "holds no record" in refusal(opened(client, (b" " * 999 + b"\n") * 2000))
    too_long = b" " * (MAX_REQUEST_BYTES + 1)
    assert [opened(client, body).status_code for body in (too_long, iter([too_long]))] == [413] * 2


def test_tables_are_limited_and_none_is_dropped(client, monkeypatch):
    monkeypatch.setattr("bigtwo.web.store.MAX_TABLES", 5)
    monkeypatch.setattr("bigtwo.web.store._TABLES_IN_MEMORY", 2)
    made = [client.post("tables", json=NEW_TABLE).json()["id"] for _ in range(5)]
    assert "5 matches are kept" in refusal(client.post("tables", json=NEW_TABLE), 429)
    assert [table["id"] for table in client.get("tables").json()["tables"]] == made[::-1]
    assert client.get(f"tables/{made[0]}").is_success
    client.delete(f"tables/{made[0]}")
    assert "this table is gone" in refusal(client.get(f"tables/{made[0]}"), 404)
    assert client.post("tables", json=NEW_TABLE).is_success


def test_hands_at_a_table_are_limited(client, monkeypatch):
    monkeypatch.setattr(tables, "MAX_HANDS", 1)
    table = opened(client, record(bt.Match(bt.Rules(players=2, hand_size=1), 0))).json()
    while table["phase"] != "ended":
        table = acted(client, table, **any_action(table, random.Random(0))).json()
    assert "1 hands at most" in refusal(acted(client, table, "next"))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"rules": None}, "rules must be an object"),
        ({"rules": {"preset": "rules.toml"}}, "unknown preset"),
        ({"rules": {"preset": "taiwan", "options": {"joker": "true"}}}, "did you mean 'jokers'"),
        ({"rules": {"preset": "taiwan", "options": {"players": 3}}}, "must be text"),
        ({"rules": {"preset": "taiwan", "options": {"players": ""}}}, "players must be a whole"),
        ({"bots": ["random"] * 4}, "leave one for a person"),
        ({"bots": [None, "cmd:ls", None, None]}, "there is no bot 'cmd:ls'"),
        ({"bots": [None]}, "need 4 bots"),
        ({"names": [1, 2, 3, 4]}, "each of names must be text"),
        ({"names": ["x" * 1001] * 4}, "1,000 characters long at most"),
    ],
)
def test_a_bad_table_is_refused_with_its_reason(client, changes, reason):
    assert reason in refusal(client.post("tables", json=NEW_TABLE | changes))


def test_what_is_no_json_object_is_refused(client):
    for body in (b"", b"\xff", b"[" * 100_000, b"9" * 5000, b"[]"):
        assert refusal(client.post("tables", content=body)).startswith("the request ")


def test_half_a_surrogate_pair_in_a_name_does_no_harm(client):
    body = rb'{"rules": {"preset": "two-player"}, "bots": [null, null], "names": ["\ud83d", "b"]}'
    table = client.post("tables", content=body).json()
    acted(client, table, "close")
    saved = client.get(f"tables/{table['id']}/record").content
    assert opened(client, saved).json()["names"] == table["names"] == [r"\ud83d", "b"]


def test_each_presets_form_gives_that_preset(client):
    for preset in catalog()["presets"]:
        rules = {"preset": "taiwan-online", "options": preset["options"]}
        bots = ALONE[: bt.PRESETS[preset["name"]].players]
        table = client.post("tables", json={"rules": rules, "bots": bots}).json()
        assert table["preset"] == preset["name"]


def test_a_refused_or_repeated_action_changes_nothing(client):
    table = opened(client, record(bt.Match(seed=5))).json()
    assert "must include 3D" in refusal(acted(client, table, "choose", cards="4D"))
    assert "cannot be done now" in refusal(acted(client, table, "halve", hand=0), 409)
    assert "nothing yet" in refusal(acted(client, table, "undo"))
    assert client.get(f"tables/{table['id']}").json() == table
    after = acted(client, table, "choose", cards="3D").json()
    assert "has changed" in refusal(acted(client, table, "step"), 409)
    assert acted(client, after, "undo").json() == table | {"version": 2}


def test_records_of_the_first_release_open(client):
    for name in ("1-game", "1-match"):
        assert opened(client, (RECORDS / f"{name}.jsonl").read_bytes()).json()["sheet"]["rows"]
    many = (RECORDS / "1-many.jsonl").read_bytes()
    count = len([*bt.load_all(RECORDS / "1-many.jsonl")])
    assert opened(client, many).json() == {"records": count}
    assert opened(client, many, record=count).json()["id"]
    assert "record must be from 1" in refusal(opened(client, many, record=0))
    assert "only Python" in refusal(opened(client, (RECORDS / "1-own-scoring.jsonl").read_bytes()))


def test_the_review_is_the_librarys_and_the_table_goes_on_until_it_is_ready(client):
    match = bt.Match(bt.Rules(hand_size=5), 0).run(["greedy"] * 4, hands=1)
    table = opened(client, record(match, [None] * 4)).json()

    def ask():
        return client.post(f"tables/{table['id']}/review", json=REVIEW).json()["result"]

    with routes._REVIEWS._turn:
        assert ask() is None
        assert acted(client, table, "reveal").json()["phase"] == "move"
    while (found := ask()) is None:
        pass
    expected = bt.review(match.games[0], 0, bot="expert").decisions
    assert expected
    assert [(each["turn"], each["loss"]) for each in found["decisions"]] == [
        (each.turn, each.loss) for each in expected
    ]
    positions = client.post(f"tables/{table['id']}/story", json=REVIEW).json()["positions"]
    for each in expected:
        position = positions[each.turn - 1]
        assert bt.Cards(position["hands"][0]) == each.view.hand
        assert int(bt.Cards(position["gone"])) == sum(map(int, each.view.played))


def test_a_sheet_asks_for_what_its_scoring_needs_and_comes_back_from_csv(client):
    options = {"scoring.double_per_two": "true", "match.halve_every": "2"}
    rules = {"preset": "standard", "options": options}
    notes = {"rules": rules, "names": ["=1+1", "Bo", "陳", "Di"]}
    hand = {"entries": ["", "3", "１０", "7"]}
    assert client.post("sheet", json=notes | {"hands": [hand]}).json()["wanted"] == ["twos"]

    hand["facts"] = {"twos": "0 1 0 0", "liable": "seat 1"}
    assert client.post("sheet", json=notes | {"hands": [hand] * 2}).json()["to_halve"] == [0, 1]
    notes["hands"] = [hand, hand | {"halve": 0}]
    state, saved = client.post("sheet", json=notes).json(), client.post("sheet/save", json=notes)
    same_rules = bt.Rules(scoring={"double_per_two": True}, match={"halve_every": 2})
    sheet = SheetFile(saved.content).read(same_rules).sheet
    assert (sheet_as_csv(sheet), list(sheet.totals)) == (saved.content, state["sheet"]["totals"])

    query = {"with": json.dumps({"rules": {"preset": "taiwan"}})}
    again = client.post("sheet/open", content=saved.content, params=query).json()
    assert client.post("sheet", json=again | {"rules": again["saved_rules"]}).json() == state


def test_names_in_the_form_settle_a_doubt_about_a_sheet_but_rename_no_one(client):
    def opened(text, names):
        query = {"with": json.dumps({"rules": {"preset": "standard"}, "names": list(names)})}
        return client.post("sheet/open", content=text, params=query).json()

    assert opened("A,B,C,D\n0,1,2,3", "WXYZ")["names"] == list("ABCD")
    assert opened("A,B,C,D,E\n0,1,2,3,9", "ABCE")["names"] == list("ABCE")
    assert "pick the players by name" in opened("A,B,C,D\n1,0,2,3", "WXYZ")["error"]


def test_work_that_no_page_waits_for_gives_way_to_the_next(monkeypatch):
    monkeypatch.setattr(jobs, "_SECONDS_UNWATCHED", 0)
    queue = jobs.Jobs()
    with queue._turn:
        for key in "first", "second":
            assert queue.state(key, lambda progress: "done")["result"] is None
        first, second = queue._jobs.values()
        with pytest.raises(CancelledError):
            first.result.result(timeout=30)
    assert second.result.result(timeout=30) == "done"
