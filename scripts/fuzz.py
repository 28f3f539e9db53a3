"""Fuzzes a parser with atheris. Anything but the package's own error is a finding.

python scripts/fuzz.py cards|rules|records [SECONDS]
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bigtwo"]):
    import bigtwo as bt

DATA = Path(__file__).resolve().parent.parent / "tests" / "data"


def read_cards(data: bytes, _: Path) -> None:
    with suppress(bt.NotationError):
        cards = bt.Cards(data.decode(errors="surrogateescape"))
        if bt.Cards(str(cards).lower()) != cards:
            raise AssertionError(f"{cards} does not read back")


def read_rules(data: bytes, folder: Path) -> None:
    path = folder / ("rules.json" if data.lstrip().startswith(b"{") else "rules.toml")
    path.write_bytes(data)
    with suppress(bt.RulesError):
        # What Python accepts, the engine must be able to play.
        bt.Game(bt.Rules.from_file(path), seed=0).view(0)


def read_records(data: bytes, folder: Path) -> None:
    (folder / "records.jsonl").write_bytes(data)
    with suppress(bt.RecordError):
        for record in bt.load_all(folder / "records.jsonl"):
            repr(record)


def samples(parser: str) -> list[bytes]:
    if parser == "cards":
        lines = (DATA / "notation.jsonl").read_bytes().splitlines()
        return [json.loads(line)["text"].encode() for line in lines]
    if parser == "rules":
        presets = bt.PRESETS.values()
        texts = [
            text for rules in presets for text in (rules.to_toml(), json.dumps(rules.to_dict()))
        ]
        return [text.encode() for text in texts] + ['preset = "taiwan"'.encode("utf-16")]
    # Short inputs run far faster, so each record's opening lines are a sample too.
    records = [path.read_bytes().splitlines(True) for path in (DATA / "records").glob("*.jsonl")]
    return [b"".join(lines[:length]) for lines in records for length in (4, 12, None)]


def main() -> None:
    readers = {"cards": read_cards, "rules": read_rules, "records": read_records}
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in readers:
        sys.exit(__doc__)
    parser, seconds = sys.argv[1], int((sys.argv[2:] or ["600"])[0])
    with tempfile.TemporaryDirectory() as name:
        folder, corpus = Path(name), Path(name) / "corpus"
        corpus.mkdir()
        for number, sample in enumerate(samples(parser)):
            (corpus / str(number)).write_bytes(sample)
        flags = [f"-max_total_time={seconds}", "-timeout=20", "-len_control=1000"]
        atheris.Setup(
            [sys.argv[0], *flags, str(corpus)], lambda data: readers[parser](data, folder)
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
