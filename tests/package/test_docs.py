"""The manual's examples run, and its links lead somewhere."""

import io
import re
import shlex
import sys
from pathlib import Path

import pytest
import typer
from command_line import run

from bigtwo.cli import _app

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def has_examples(page):
    return any(language in ("python", "console") for language, _ in blocks(page))


@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    monkeypatch.setattr(sys, "path", sys.path.copy())
    namespace = {"__name__": "manual"}
    for language, text in blocks(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        for line in text.splitlines():
            if language == "console" and line.startswith("$ bigtwo"):
                code, _, errors = run(shlex.join(shlex.split(line, comments=True)[2:]))
                if extra := re.search(r"needs the (\w+) extra", errors):
                    pytest.skip(f"needs the {extra[1]} extra")
                assert code == 0, (line, errors)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    def is_broken(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    assert [*filter(is_broken, re.findall(r"\]\((?!https?:)([^)]+)", prose(page)))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_work_in_every_shell_and_without_pypi(page):
    shell = [text for language, text in blocks(page) if language in ("console", "sh")]
    spans = re.findall(r"`([^`\n]+)`", prose(page))
    lines = [line.partition(" #")[0] for text in shell + spans for line in text.splitlines()]
    commands = [line for line in lines if re.match(r"(\$ )?(bigtwo|pip|python) ", line)]
    # Windows' cmd takes a single quote as part of the argument.
    assert [line for line in commands if "'" in re.sub(r'"[^"]*"', "", line)] == []
    assert [line for line in commands if re.search(r"pip install \W?bigtwo", line)] == []


COMMANDS = typer.main.get_command(_app()).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_in_the_manual(name):
    """A flag is among the common ones, or in a section that is about its command."""
    assert f"`{name}`" in prose(ROOT / "docs" / "cli.md")
    texts = [page.read_text(encoding="utf-8") for page in PAGES]
    sections = [section for text in texts for section in text.split("\n## ")]
    about = re.compile(rf"\A(Common flags|.*`{name}`)|bigtwo {name}\b")
    written = re.findall(r"--[\w-]+", " ".join(filter(about.search, sections)))
    flags = {flag for each in COMMANDS[name].params for flag in each.opts if flag.startswith("--")}
    assert flags - set(written) == set()
