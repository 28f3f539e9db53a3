"""Fuzzes a parser with atheris. Anything but the package's own error is a finding.

python scripts/fuzz.py cards|rules|records|sheets|answers|messages|weights|requests [SECONDS]
"""

import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import atheris
import numpy as np

with atheris.instrument_imports(include=["bigtwo"]):
    import bigtwo as bt
    from bigtwo import _core
    from bigtwo._players import protocol
    from bigtwo._players.program import answered_move
    from bigtwo._sheets import SheetFile, sheet_as_csv
    from bigtwo._study import Controller
    from bigtwo.web.calls import Call
    from bigtwo.web.routes import ROUTES
    from bigtwo.web.rules import catalog
    from bigtwo.web.store import Store
    from bigtwo.web.tables import Table

DATA = Path(__file__).resolve().parent.parent / "tests" / "data"
LEAD = bt.Game(bt.Rules(jokers=True, players=2, hand_size=26), seed=3, leader=0).view()
SHEET_RULES = [
    bt.Rules(players=2),
    *(bt.PRESETS[name] for name in ("standard", "taiwan-online", "indonesia", "taiwan-lukang")),
    bt.Rules(dragon=True, jokers=True, scoring={"card_values": "faces"}, match={"halve_every": 2}),
]


AFTER_A_HAND = bt.Match(bt.Rules(players=3, hand_size=5), 0).run(["greedy"] * 3, hands=1)
HANDLERS = {f"{method} {path}".encode(): handler for (method, path), handler in ROUTES.items()}


class Parser(NamedTuple):
    read: Callable[[bytes, Path], None]
    samples: Callable[[], list[bytes]]


def read_cards(data: bytes, _: Path) -> None:
    with suppress(bt.NotationError):
        cards = bt.Cards(data.decode(errors="surrogateescape"))
        assert bt.Cards(str(cards).lower()) == cards


def card_samples() -> list[bytes]:
    lines = (DATA / "notation.jsonl").read_bytes().splitlines()
    return [json.loads(line)["text"].encode() for line in lines]


def read_rules(data: bytes, folder: Path) -> None:
    path = folder / ("rules.json" if data.lstrip().startswith(b"{") else "rules.toml")
    path.write_bytes(data)
    with suppress(bt.RulesError):
        # What Python accepts, the engine must be able to play.
        bt.Game(bt.Rules.from_file(path), seed=0).view(0)


def rules_samples() -> list[bytes]:
    presets = bt.PRESETS.values()
    texts = [text for rules in presets for text in (rules.to_toml(), json.dumps(rules.to_dict()))]
    return [text.encode() for text in texts] + ['preset = "taiwan"'.encode("utf-16")]


def read_records(data: bytes, folder: Path) -> None:
    (folder / "records.jsonl").write_bytes(data)
    with suppress(bt.RecordError):
        for record in bt.load_all(folder / "records.jsonl"):
            repr(record)


def record_samples() -> list[bytes]:
    # Short inputs run far faster, so each record's opening lines are a sample too.
    records = [path.read_bytes().splitlines(True) for path in (DATA / "records").glob("*.jsonl")]
    return [b"".join(lines[:length]) for lines in records for length in (4, 12, None)]


def read_score_sheet(data: bytes, _: Path) -> None:
    try:
        file = SheetFile(data)
    except bt.BigTwoError:
        return
    for rules in [file.rules] if file.rules else SHEET_RULES:
        try:
            sheet = file.read(rules, ["A", "B", "C", "D"] if data.endswith(b" ") else None).sheet
        except bt.BigTwoError:
            continue
        saved = SheetFile(sheet_as_csv(sheet))
        assert saved.rules == rules
        assert saved.read(rules).sheet.totals == sheet.totals


def sheet_samples() -> list[bytes]:
    texts = [
        "0,3,10,13\n1,,4,6\n",
        "Friday\nhand;Ann;Bo;Cy;Di;twos;liable\n1;;3;10;13;0 0 1 2;\n2;1;0;4;6;none;Ann\ntotal\n",
        "A,B,C,D,A 2s,B 2s,C 2s,D 2s,last_play,quads,straight_flushes,top_card,loser,starter\n"
        "W,3,10,13,,,1,2,2D,none,D,C,B,A\n",
        "'=A\tB\tC\tD\tlast_play\tunbeaten\torder\tunplayed\tdragon\thalve\n"
        "-\t3C\t4H 5H\t2S\t9D\tB: 7D 7C 7H 7S 3D\t=A, B\tnone\tno\t\n"
        "3C\t0\tjoker\tAS\t2D 2C\t\t\tC\t\t1\n",
        "#,A,Σ,B,Σ,C,Σ,D,Σ\nR1,0,0,3,3,4,4,5,5\n\n#,B,,A,,C,,D\nR2,0,,2,,1,,4\n ",
        ",1,2,all\nA,0,0,0\nB,3,2,5\nC,4,1,5\nD,5,4,9\n",
    ]
    saved = bt.ScoreSheet(SHEET_RULES[-1])
    saved.add(bt.Counts([0, 1, 1, 1], cards=["", "3C", "4H", "2S"]))
    # A workbook takes a process to read, so one is enough.
    files = [*DATA.glob("**/sheets/**/*.csv"), DATA / "sheets" / "libreoffice" / "evening.xls"]
    encoded = [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16")]
    return [*encoded, sheet_as_csv(saved), *(path.read_bytes() for path in files)]


def read_answer(data: bytes, _: Path) -> None:
    with suppress(bt.IllegalMoveError):
        assert answered_move(LEAD, data.decode(errors="replace").strip()) in LEAD.legal_moves()


def answer_samples() -> list[bytes]:
    return card_samples() + [str(move).encode() for move in LEAD.legal_moves()[::200]]


def read_messages(data: bytes, _: Path) -> None:
    listener = protocol.Listener()
    with suppress(bt.BigTwoError):
        for view in filter(None, map(listener.hear, data.splitlines())):
            assert bt.bot("heuristic")(view) in view.legal_moves()


def message_samples() -> list[bytes]:
    drawing = bt.Rules(players=2, hand_size=5, jokers=True, draw_on_pass="one", reshuffle=True)
    games = [bt.Game(rules, seed=0) for rules in ("three-player", "bu-bu-gao-sheng", drawing)]
    for game in games * 5:
        game.play(game.legal_moves()[0])
    pairs = [
        (protocol.rules_message(game.rules), protocol.move_message(game.view(), [], 1))
        for game in games
    ]
    return ["\n".join(pair).encode() for pair in pairs]


def read_weights(data: bytes, folder: Path) -> None:
    (folder / "weights.safetensors").write_bytes(data)
    with suppress(bt.BigTwoError):
        player = bt.bot("neural", weights=folder / "weights.safetensors")
        assert np.isfinite(player.policy(bt.Game(seed=0).view())).all()


def weights_samples() -> list[bytes]:
    # In a small network, more of the changes fall on the header than on the checksummed numbers.
    shapes = _core.Weights.shapes([8] * 5)
    matrices = [np.zeros(shape, np.float32) for _, shape in shapes]
    file = _core.Weights.from_matrices(matrices).to_bytes()
    return [file, file[:1000]]


def read_requests(data: bytes, folder: Path) -> None:
    """NUL-separated requests to the newest table. Each is three lines: route, query and body."""
    tables = Store(folder)
    tables.add(Table(Controller(AFTER_A_HAND, [None, "greedy", None])))
    for request in data.split(b"\0")[:30]:
        route, query, body, *_rest = *request.split(b"\n", 2), b"", b""
        if route not in HANDLERS or not (newest := tables.listing()[0]):
            continue
        parameters = {"table": newest[0]["id"], "with": query.decode(errors="replace") or "{}"}
        call = Call(parameters, body.replace(b'"now"', b"%d" % newest[0]["version"]))
        with suppress(bt.BigTwoError):
            if not isinstance(answer := HANDLERS[route](tables, call), bytes):
                json.dumps(answer, allow_nan=False)
    for table_id in tables.ids():
        tables.remove(table_id)


def request_samples() -> list[bytes]:
    def post(path: str, **fields: object) -> bytes:
        return f"POST /api/{path}\n\n{json.dumps(fields)}".encode()

    def act(action: str, **fields: object) -> bytes:
        return post("tables/{table}/actions", action=action, version="now", **fields)

    forms = [{"preset": each["name"], "options": each["options"]} for each in catalog()["presets"]]
    rules = {"preset": "indonesia", "options": {"players": "2"}}
    facts = {"twos": "0 1", "last_play": "2S", "missed_announcements": "Bo"}
    notes = {
        "rules": rules,
        "names": ["Ann", "Bo"],
        "hands": [{"entries": ["", "3"], "facts": facts}],
    }
    move = str(AFTER_A_HAND.choices()[0])
    play = [act("step"), act("reveal"), post("tables/{table}/check", cards=move, version="now")]
    play += [act("choose", cards=move, announce=False), act("auto_pass", on=True), act("undo")]
    play += [act("halve", hand=0), act("next"), act("close"), b"GET /api/tables/{table}/record"]
    sheet = f"POST /api/sheet/open\n{json.dumps({'rules': {'preset': 'standard'}})}\n".encode()
    sessions = [
        play,
        [post("tables", rules=rules, bots=[None, "random"], names=["Ann", "Bo"]), *play],
        [post("tables/{table}/branch", hand=0, turn=2), *play, b"GET /api/tables"],
        [act("reveal"), post("tables/{table}/hint", coach="expert", version="now")],
        [post("tables/{table}/review", hand=0, seat=1, coach="expert")],
        [
            post(f"tables/{{table}}/{path}", hand=0, turn=2)
            for path in ("story", "retry", "dismiss")
        ],
        [post("tables/{table}/attempt", hand=0, turn=2, cards="pass"), b"GET /api/history"],
        [post("position", rules=rules, hand=["3D"], table=[], gone=[], counts=[2], coach="expert")],
        [b"DELETE /api/tables/{table}"],
        [post("house-rule", rules=rules, categories=["play"])],
        [post("sheet", **notes), post("sheet/save", **notes)],
        [sheet + sheet_samples()[2]],
        *([post("rules", rules=form)] for form in forms[::5]),
        *([b'POST /api/records\n{"record": 1}\n' + each, *play] for each in record_samples()[2::3]),
    ]
    return [b"\0".join(session) for session in sessions]


PARSERS = {
    "cards": Parser(read_cards, card_samples),
    "rules": Parser(read_rules, rules_samples),
    "records": Parser(read_records, record_samples),
    "sheets": Parser(read_score_sheet, sheet_samples),
    "answers": Parser(read_answer, answer_samples),
    "messages": Parser(read_messages, message_samples),
    "weights": Parser(read_weights, weights_samples),
    "requests": Parser(read_requests, request_samples),
}


def main() -> None:
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in PARSERS:
        sys.exit(__doc__)
    parser, seconds = PARSERS[sys.argv[1]], int((sys.argv[2:] or ["600"])[0])
    with tempfile.TemporaryDirectory() as name:
        folder, corpus = Path(name), Path(name) / "corpus"
        corpus.mkdir()
        for number, sample in enumerate(parser.samples()):
            (corpus / str(number)).write_bytes(sample)
        flags = [f"-max_total_time={seconds}", "-timeout=20", "-len_control=1000"]
        atheris.Setup([sys.argv[0], *flags, str(corpus)], lambda data: parser.read(data, folder))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
