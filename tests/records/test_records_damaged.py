"""A damaged record is refused by its line, and nothing else ever comes out."""

import json
import random
import re

import pytest
from helpers import DATA

import bigtwo as bt

SAMPLES = DATA / "records"


def sample_lines(name):
    return (SAMPLES / f"1-{name}.jsonl").read_text(encoding="utf-8").splitlines()


def refusal(tmp_path, content):
    path = tmp_path / "bad.jsonl"
    data = content if isinstance(content, bytes) else "\n".join(content).encode()
    path.write_bytes(data)
    with pytest.raises(bt.RecordError) as caught:
        list(bt.load_all(path))
    assert path.read_bytes() == data
    assert str(caught.value).startswith(str(path))
    return str(caught.value).removeprefix(str(path))


@pytest.mark.parametrize(
    ("name", "key", "changes", "message"),
    [
        ("game", "bigtwo", {"format": 2, "rules": 0, "new": 1}, "format 2, from a newer release"),
        ("game", "bigtwo", {"format": "1"}, "format must be a whole number"),
        ("game", "bigtwo", {"format": 0}, "no format 0"),
        ("game", "bigtwo", {"bigtwo": "league"}, "not 'league'"),
        ("game", "bigtwo", {"rules": {"flush": "no"}}, "flush"),
        ("game", "bigtwo", {"seed": "-1"}, "seed must be"),
        ("game", "bigtwo", {"names": ["one"]}, "names, not 1"),
        ("game", "deal", {"deal": {"hands": ["3D", "3D", "4D", "5D"]}}, "3D appears twice"),
        ("game", "deal", {"deal": {"hands": ["3D", "6D", "4D", "5D"]}}, "that the seed 7 deals"),
        ("game", "move", {"move": "pass"}, "pass"),
        ("game", "move", {"move": "3D 3X"}, "not a card"),
        ("game", "move", {"move": ""}, "move is blank"),
        ("game", "move", {"move": 1}, "move must be text"),
        ("game", "move", {"seat": 9}, "not of seat 9"),
        ("game", "move", {"anounce": False}, "did you mean 'announce'"),
        ("game", "payoffs", {"payoffs": [0, 0, 0, 0]}, "the rules give points"),
        ("game", "end", {"end": "match"}, "must end with"),
        ("match", "bigtwo", {"seed": None}, "seed is missing"),
        ("match", "bigtwo", {"bots": [1, 2, 3]}, "bots must have"),
        ("match", "deal", {"dealer": 1}, "dealer is not what"),
        ("match", "deal", {"deal": {"hands": ["3D", "4D", "5D"]}}, "deal is not what"),
        ("match", "give_back", {"give_back": "X1"}, "does not hold X1"),
        ("match", "halve", {"halve": 7}, "from 0 to 1, not 7"),
        ("own-scoring", "payoffs", {"points": [0.5]}, "whole number"),
    ],
)
def test_a_wrong_value_is_named_with_its_line(tmp_path, name, key, changes, message):
    lines = sample_lines(name)
    index = next(index for index, line in enumerate(lines) if key in json.loads(line))
    lines[index] = json.dumps(json.loads(lines[index]) | changes)
    error = refusal(tmp_path, ["", *lines])
    assert error.startswith(f", line {index + 2}: ")
    assert message in error


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"seat": 0, "mo', "one whole JSON object"),
        ("[1]", "must be a JSON object"),
        ('{"seat": 0, "seat": 1}', "given twice"),
        ('{"seat": ' + "9" * 5000 + "}", "too long"),
        ("[" * 17 + "]" * 17, "must be a JSON object"),
        ('{"seat": ' + "[" * 17 + "]" * 17 + ', "move": "pass"}', "must be a whole number"),
        ("[" * 100_000, "16 levels|one whole JSON object"),  # By the depth that Python parses.
        (" " * 100_001, "100,000 characters"),
        ('{"chat": "hello"}', "must come here"),
        ('{"points": [], "payoffs": []}', "not over"),
    ],
    ids=lambda value: value[:20],
)
def test_a_stray_line_is_named(tmp_path, line, message):
    lines = sample_lines("game")
    error = refusal(tmp_path, [*lines[:4], line, *lines[4:]])
    assert error.startswith(", line 5: ")
    assert re.search(message, error)


@pytest.mark.parametrize("name", ["game", "match", "own-scoring"])
def test_a_record_cut_at_any_line_is_not_taken_for_an_unfinished_one(tmp_path, name):
    lines = sample_lines(name)
    for count in range(1, len(lines)):
        assert refusal(tmp_path, lines[:count]).startswith(f", line {count}: ")
    assert "line 6: the record is cut short" in refusal(tmp_path, lines[:5] + lines)


def test_a_legacy_encoding_is_refused_rather_than_misread(tmp_path):
    assert "line 1: the text is neither" in refusal(
        tmp_path, "\n".join(sample_lines("match")).encode("big5")
    )


def test_an_empty_or_missing_file_says_so(tmp_path):
    assert refusal(tmp_path, b"\n") == ": the file holds no record"
    for path in (tmp_path / "missing", tmp_path):
        with pytest.raises(bt.RecordError, match="cannot read the file"):
            bt.load(path)


ODD_VALUES = [
    *(None, True, -1, 0, 3, 2**64, -(10**400), 1.5, float("nan")),
    *("", "3D", "joker", "\ud800", "\0", "9" * 30, [], [[]], [None], ["\ud800"], {}, {"": {}}),
]


def mutated(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = mutated(value[key], rng)
    return value


@pytest.mark.parametrize("name", ["game", "match", "own-scoring", "many"])
def test_only_a_record_error_comes_out_of_any_content(tmp_path, name):
    rng, path, refused = random.Random(name), tmp_path / "fuzzed.jsonl", 0
    for _ in range(250):
        lines = sample_lines(name)
        index = rng.choices(range(len(lines)), [len(line) ** 0.7 for line in lines])[0]
        if (kind := rng.random()) < 0.7:
            lines[index] = json.dumps(mutated(json.loads(lines[index]), rng))
        elif kind < 0.9:
            lines[index : index + rng.randrange(3)] = rng.sample(lines, rng.randrange(2))
        data = bytearray("\n".join(lines).encode(rng.choice(["utf-8", "utf-16"])))
        if kind >= 0.9:
            data[rng.randrange(rng.choice([4, len(data)]))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            list(bt.load_all(path))
        except bt.RecordError:
            refused += 1
    assert refused > 150
