import random
import sys
from pathlib import Path

import pytest
from command_line import data

import bigtwo as bt
from bigtwo._players import load_players


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    before = set(sys.modules)
    yield
    load_players([])
    for name in set(sys.modules) - before:
        if str(tmp_path) in repr(sys.modules[name]):
            del sys.modules[name]


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def answers(*texts):
    return [player(None) for player in load_players(texts)]


def test_two_files_of_one_name_are_two_players():
    write(
        {f"{f}/bot.py": f"play = lambda v: v.legal_moves()[{i}]" for f, i in [("a", 0), ("b", -1)]}
    )
    twins = [lambda view: view.legal_moves()[0], lambda view: view.legal_moves()[-1]]
    report = data("arena a/bot.py:play b/bot.py:play --rules two-player --deals 5")
    payoff = report["players"][0]["mean_payoff"]
    assert payoff == bt.arena(twins, "two-player", 5).mean_payoff[0] != 0


@pytest.mark.parametrize(
    ("file", "module"),
    [("aid.py", "aid"), ("aid/__init__.py", "aid"), ("aid/part.py", "aid.part")],
)
def test_each_file_imports_its_own_neighbours(file, module):
    for version in "old", "new", ".":
        bot = f"import {module}\nplay = lambda view: {module}.VERSION"
        write({f"{version}/bot.py": bot, f"{version}/{file}": f"VERSION = {version!r}"})
    texts = "old/bot.py:play", "new/bot.py:play", "bot:play", "./old/bot.py:play"
    assert answers(*texts) == ["old", "new", ".", "old"]


def test_an_import_during_play_works_unless_it_could_be_the_other_players():
    bot = "def play(view):\n    import aid\n    return aid.VERSION"
    write({"old/bot.py": bot, "old/aid.py": "VERSION = 1"})
    write({"new/bot.py": bot, "new/aid.py": "VERSION = 2"})
    assert answers("old/bot.py:play") + answers("new/bot.py:play") == [1, 2]
    with pytest.raises(ImportError, match="both have 'aid': import it at the top"):
        answers("old/bot.py:play", "new/bot.py:play")


@pytest.mark.parametrize("name", ["random", "numpy", "this", "bigtwo"])
def test_a_file_named_like_another_module_is_read_and_hides_nothing(name):
    before = sys.modules.get(name)
    write({f"{f}/{name}.py": "import random\nplay = lambda view: random" for f in ("mine", ".")})
    assert answers(f"mine/{name}.py:play", f"{name}:play") == [random, random]
    assert sys.modules.get(name) is before


def test_a_file_is_run_once_for_all_its_players():
    write({"bot.py": "model = object()\nplay = other = lambda view: model"})
    assert len(set(answers("bot.py:play", "bot:other", "./bot.py:play"))) == 1


def test_a_built_in_bot_takes_options():
    texts = ["Expert", "expert:seconds=0.5:aim=payoff", "expert:simulations=7", "greedy"]
    assert list(map(repr, load_players(texts, aim="win", simulations=9))) == [
        repr(bt.bot("expert", aim="win", simulations=9)),
        repr(bt.bot("expert", seconds=0.5)),
        repr(bt.bot("expert", aim="win", simulations=7)),
        repr(bt.bot("greedy", aim="win")),
    ]


def test_a_command_is_parted_as_a_shell_would_part_it():
    (program,) = load_players(['cmd:"./my bot" --depth=3 a:b=c #1'])
    assert repr(program) == "Program(['./my bot', '--depth=3', 'a:b=c', '#1'])"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("nowhere/bot.py:play", "there is no folder .*nowhere"),
        ("random.py:random", "there is no file .*random.py"),
        ("expert:simulation=5", "did you mean 'simulations'"),
        ("expert:simulations=5,aim=win", "put a colon before each option"),
        ("greedy:simulations=5", "greedy"),
        ("cmd:", "not a command"),
        ("cmd:'./bot", "cannot read the command"),
    ],
)
def test_a_bad_player_is_named(text, reason):
    write({"bot.py": "play = print"})
    with pytest.raises(bt.BigTwoError, match=reason):
        load_players(["bot.py:play", text])
