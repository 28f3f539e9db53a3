"""Rules as the page's form holds them: a preset's name, and the text of each changed option."""

from itertools import groupby

from bigtwo import Cards, Rules, draw_house_rule
from bigtwo._base import one_of
from bigtwo._rules import (
    CATEGORIES,
    KINDS,
    PRESET_DEFINITIONS,
    UNSET,
    Choice,
    Choices,
    Kind,
    Number,
    RankPenalties,
    Switch,
    Tiers,
    apply_settings,
    as_rules,
    cards_in_play,
    deal_sizes,
    explain_by_topic,
    settings_of,
)
from bigtwo.web.calls import MAX_REQUEST_BYTES, Fields, Json

USUAL_BOT = "heuristic"


def chosen_rules(form: Fields) -> Rules:
    settings = []
    for given, text in form.texts_by_name("options").items():
        name = one_of("option", given, tuple(KINDS))
        settings.append(f"{name}={text.strip() or _blank(KINDS[name])}")
    return apply_settings(as_rules(form.one("preset", str)), settings)


def catalog() -> Json:
    """Everything that the form offers, except the players."""
    return {
        "presets": [
            {"name": name, "summary": preset.summary, "options": _as_text(as_rules(name))}
            for name, preset in PRESET_DEFINITIONS.items()
        ],
        "options": [{"name": name, **_control(kind)} for name, kind in KINDS.items()],
        "categories": CATEGORIES,
        "usual_bot": USUAL_BOT,
        "most_bytes": MAX_REQUEST_BYTES,
    }


def described(rules: Rules) -> Json:
    return {
        "players": rules.players,
        "suit_order": rules.suit_order,
        "deck": _suits_by_rank(cards_in_play(rules)),
        "hand_size": deal_sizes(rules).hand,
        "direction": rules.direction,
        "hands": rules.match.hands,
        "words": explain_by_topic(rules),
    }


def with_house_rule(form: Fields, categories: list[str]) -> Json:
    """The rule that was drawn, and the options that it changes."""
    rules = chosen_rules(form)
    drawn = draw_house_rule(rules, categories)
    changes = _as_text(drawn.apply(rules)).items() - _as_text(rules).items()
    return {"description": drawn.description, "options": dict(changes)}


def _suits_by_rank(cards: Cards) -> dict[str, str]:
    """Such as {"3": "DC", "X": "12"}."""
    by_rank = groupby(cards, key=lambda card: card[0])
    return {rank: "".join(card[1] for card in of_rank) for rank, of_rank in by_rank}


def _as_text(rules: Rules) -> dict[str, str]:
    settings = settings_of(rules).items()
    return {name: "" if text in (UNSET, "[]") else text for name, text in settings}


def _blank(kind: Kind) -> str:
    """What a field that is left empty stands for."""
    if isinstance(kind, Number):
        return UNSET if kind.may_be_unset else ""
    if isinstance(kind, RankPenalties):
        return UNSET
    return "[]" if isinstance(kind, Tiers) else ""


def _control(kind: Kind) -> Json:
    match kind:
        case Switch():
            return {"control": "switch"}
        case Number():
            return {"control": "number", "low": kind.low, "high": kind.high}
        case Choice():
            return {"control": "choice", "values": kind.names}
        case Choices():
            return {"control": "choices", "values": kind.names}
    return {"control": "text"}
