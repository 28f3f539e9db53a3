"""Tables with known cards, for the tests of the page."""

import json

import bigtwo as bt
from bigtwo._match import as_match
from bigtwo._records import Record, records_as_bytes

ALONE = (None, "heuristic", "heuristic", "heuristic")


def record(played, bots=None, names=None):
    bots = bots or ALONE[: played.rules.players]
    return records_as_bytes([Record(as_match(played, names, tuple(bots)))])


def after_a_hand(seed=5):
    return bt.Match(seed=seed).run(["heuristic"] * 4, hands=1)


def opened(client, data, **fields):
    return client.post("records", content=data, params={"with": json.dumps(fields)})


def acted(client, table, action, **fields):
    request = {"action": action, "version": table["version"], **fields}
    return client.post(f"tables/{table['id']}/actions", json=request)


def any_action(table, rng):
    """An action that the table's state allows, as the page would send it."""
    match table["phase"]:
        case "move":
            plays = [" ".join(cards) for kind in table["plays"].values() for cards in kind]
            return {"action": "choose", "cards": rng.choice(plays or ["pass"])}
        case "give_back":
            return {"action": "choose", "cards": rng.choice(table["cards"])}
        case "asking":
            looks = [{"action": "look", "seat": seat} for seat in table["to_ask"]]
            return rng.choice([*looks, {"action": "decline_bombs"}])
        case "no_bomb":
            return {"action": "hide"}
        case "halve":
            return {"action": "halve", "hand": rng.choice(table["to_halve"])}
    return {"action": {"waiting": "step", "handover": "reveal", "ended": "next"}[table["phase"]]}
