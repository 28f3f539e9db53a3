"""The named rule sets, each as its differences from the defaults."""

from typing import NamedTuple

from bigtwo._base.errors import RulesError
from bigtwo._base.text import fold_name, listed, quoted, suggestion


class Preset(NamedTuple):
    summary: str
    changes: dict[str, object]


PRESET_DEFINITIONS = {
    "standard": Preset(
        "Four players, 13 cards each, with penalties settled between every two seats", {}
    ),
    "three-player": Preset(
        "The standard game for three, with 17 cards each and a spare", {"players": 3}
    ),
    "two-player": Preset("The standard game for two, with 17 cards each", {"players": 2}),
    "hong-kong": Preset(
        "Hong Kong: A2345 is the top straight, a dragon wins, no going out on the single 2S",
        {
            "flush": "top_card",
            "low_straights": [],
            "high_straights": ["23456", "A2345"],
            "dragon": True,
            "top_card_finish": False,
            "match": {"leader": "winner"},
        },
    ),
    "hong-kong-jqka2": Preset(
        "Hong Kong, with JQKA2 as the top straight and steeper penalties",
        {
            "flush": "top_card",
            "low_straights": [],
            "high_straights": ["JQKA2"],
            "scoring": {"tiers": [[8, 2], [10, 3], [13, 4]], "settlement": "winner_takes"},
        },
    ),
    "taiwan": Preset(
        "Taiwan: clubs low, no triples or flushes, quads and straight flushes are bombs",
        {
            "suit_order": "CDHS",
            "triples": False,
            "flush": "off",
            "bombs": "both",
            "low_straights": ["A2345"],
            "high_straights": ["23456"],
            "scoring": {"tiers": [[8, 2], [10, 3], [13, 4]], "settlement": "winner_takes"},
            "match": {"leader": "winner", "limit": 100},
        },
    ),
    "taiwan-basic": Preset(
        "The plain Taiwanese table that house rules are drawn for",
        {
            "suit_order": "CDHS",
            "triples": False,
            "flush": "top_card",
            "low_straights": ["A2345"],
            "high_straights": ["23456"],
            "scoring": {"tiers": [[8, 2], [10, 3], [13, 4]], "settlement": "winner_takes"},
            "match": {"limit": 100},
        },
    ),
    "taiwan-lukang": Preset(
        "Lukang, Taiwan: bombs, and one loser pays the winner",
        {"suit_order": "CDHS", "bombs": "both", "scoring": {"method": "single_loser"}},
    ),
    "taiwan-seven-card": Preset(
        "Taiwan, with the straight flush played as seven cards",
        {
            "suit_order": "CDHS",
            "triples": False,
            "flush": "off",
            "straight_flush": "plus_two",
            "bombs": "both",
        },
    ),
    "bu-bu-gao-sheng": Preset(
        "Bu Bu Gao Sheng: five-card plays answer in kind, bombs may come out of turn",
        {
            "flush": "off",
            "five_card_replies": "same_kind",
            "bombs": "both",
            "bombs_out_of_turn": True,
            "scoring": {"tiers": [[11, 2]]},
        },
    ),
    "singapore": Preset("Singapore: no triples and no flushes", {"triples": False, "flush": "off"}),
    "pusoy-dos": Preset(
        "The Philippines: diamonds high, and only the winner scores",
        {"suit_order": "CSHD", "scoring": {"method": "pusoy_dos"}},
    ),
    "indonesia": Preset(
        "Capsa: clockwise, a pass locks, and special plays earn bonuses",
        {
            "direction": "clockwise",
            "low_straights": [],
            "high_straights": ["A2345=23456"],
            "passing": "locked_self_beat",
            "announce": "last_two",
            "scoring": {"method": "indonesian"},
            "match": {"leader": "winner", "round_length": 10},
        },
    ),
    "charlesworth-2018": Preset(
        "The rules of the code published with arXiv 1808.10442",
        {
            "two_pair": True,
            "quads": "bare",
            "flush": "top_card",
            "low_straights": [],
            "high_straights": ["JQKA2"],
            "opening": "lowest_alone",
            "scoring": {"tiers": [], "settlement": "winner_takes"},
        },
    ),
    "patwa-2026": Preset(
        "The rules of the public code that is very likely that of arXiv 2605.28863",
        {"low_straights": [], "scoring": {"tiers": [], "settlement": "winner_takes"}},
    ),
    "taiwan-online": Preset(
        "Taiwan's popular app: a pass locks, five cards answer in kind, and much doubles",
        {
            "suit_order": "CDHS",
            "triples": False,
            "low_straights": ["A2345"],
            "high_straights": ["23456"],
            "flush": "off",
            "five_card_replies": "same_kind",
            "bombs": "both",
            "passing": "locked",
            "last_card": "highest_single",
            "scoring": {
                "tiers": [[10, 2]],
                "double_per_two": True,
                "double_for_holding": ["quads", "straight_flush"],
                "double_for_finish": ["deciding_two", "honour_hand"],
                "settlement": "winner_takes",
            },
        },
    ),
    "tiny": Preset(
        "A game for two that is small enough to solve: three cards each from a deck of eight",
        {"players": 2, "hand_size": 3, "deck": "3D 3C 4D 4C 5D 5C 2H 2S"},
    ),
}


def preset_name(name: object) -> str:
    """The preset's own spelling of its name."""
    if (
        isinstance(name, str)
        and (spelling := fold_name(name).replace("_", "-")) in PRESET_DEFINITIONS
    ):
        return spelling
    raise RulesError(
        f"unknown preset {quoted(name)}{suggestion(name, PRESET_DEFINITIONS)}:"
        f" the presets are {listed(PRESET_DEFINITIONS, 'and')}"
    )
