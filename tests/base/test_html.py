"""What a notebook is given to draw."""

import re
from html.parser import HTMLParser

from helpers import played
from match_helpers import stepped

import bigtwo as bt
from bigtwo._base.html import table_html

HOSTILE = '<img src=x onerror="alert(1)">&amp;'


def faces(drawn):
    return re.findall(r'title="(..)"', drawn._repr_html_())


def parsed(html):
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(html)
    return tags, texts


def test_cards_and_moves_draw_their_faces():
    assert parsed(bt.Cards("TH 3S X1")._repr_html_())[1] == ["3♠\ufe0e", "10♥\ufe0e", "X1"]
    assert faces(bt.Rules().classify("3D 3S")) == ["3D", "3S"]


def test_a_game_draws_every_hand_in_the_rules_order_and_the_table():
    game = played(["3D 4D 4C", "5C"], "3D", suit_order="CDHS")
    assert faces(game) == ["4C", "4D", "5C", "3D"]
    assert "seat 1 to beat 3D" in game._repr_html_()


def test_a_view_draws_no_hidden_card():
    view = played(["3D 4D 4C", "5C", "6C 7C"], "3D pass", stock="8C").view(2)
    assert faces(view) == ["6C", "7C", "3D"]
    assert " 1, passed" in parsed(view._repr_html_())[1]


def test_every_part_of_a_table_stays_text():
    tags, texts = parsed(table_html([HOSTILE, 1], [[HOSTILE, "\0\u202e"]], HOSTILE))
    assert tags == {"div", "table", "tr", "th", "td"}
    assert texts == [HOSTILE, "1", HOSTILE, r"\x00\u202e", HOSTILE]


def test_a_match_draws_its_sheet_with_names_as_text():
    match = stepped(bt.Match("two-player", 0, names=[HOSTILE, "South"]), 1)
    tags, texts = parsed(match._repr_html_())
    assert "img" not in tags
    assert texts[:3] == ["hand", HOSTILE, "South"]
    assert texts[6:9] == ["total", *(f"{total:+}" for total in match.totals)]
