"""Tables with known cards, for the tests of the page."""

import json

import bigtwo as bt
from bigtwo._match import as_match
from bigtwo._records import Record, records_as_bytes
from bigtwo.web.calls import Call
from bigtwo.web.routes import ROUTES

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


def with_mistakes(hands=2):
    """A short match in which seat 0 plays at random."""
    rules = bt.Rules(players=2, hand_size=6, match={"hands": hands})
    return bt.Match(rules, 3).run(["random", "heuristic"])


class Visitor:
    """One table, through the handlers, with the true match at hand."""

    def __init__(self, store, played, bots=None):
        self.store = store
        call = Call({"with": json.dumps({"bots": bots})}, record(played, bots))
        self.state = ROUTES["POST", "/api/records"](store, call)

    @property
    def match(self):
        return self.store.get(self.state["id"]).match

    def ask(self, method, path, **fields):
        call = Call({"table": self.state["id"]}, json.dumps(fields).encode())
        return ROUTES[method, "/api/tables/{table}" + path](self.store, call)

    def act(self, **fields):
        self.state = self.ask("POST", "/actions", version=self.state["version"], **fields)

    def awaited(self, path, **fields):
        while (result := self.ask("POST", path, **fields)["result"]) is None:
            pass
        return result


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
