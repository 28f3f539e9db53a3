"""Cards as people type them. The native module reads canonical text and sends the rest here."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from bigtwo._base.errors import NotationError
from bigtwo._base.text import SUIT_SYMBOLS, fold, fold_character, quoted

if TYPE_CHECKING:
    from bigtwo._base.types import CardsLike

MAX_TEXT_LENGTH = 10_000

# Both tables are in mask order. The first word of a row is the canonical one.
_RANK_WORDS = (
    "3 three trey 三 tiga",
    "4 four 四 empat",
    "5 five 五 lima",
    "6 six 六 enam",
    "7 seven 七 tujuh",
    "8 eight 八 delapan",
    "9 nine 九 sembilan",
    "T 10 🔟 ten 十 sepuluh",
    "J jack knave 傑克 杰克 勾 鉤 钩 積 积 ジャック jek",
    "Q queen 皇后 王后 女王 圈 女 クイーン クィーン ratu",
    "K king 國王 国王 老K 凱 凯 キング raja",
    "A ace 尖 煙 烟 エース",
    "2 two deuce 二 兩 两 老二 dua",
)
_SUIT_WORDS = (
    "D diamond diamonds 方塊 方块 方片 方磚 方砖 階磚 阶砖 磚塊 砖块 紅磚 红砖 鑽石 钻石 菱形"
    " ダイヤ ダイア ダイヤモンド",
    "C club clubs 梅花 草花 クラブ クローバー 三つ葉",
    "H heart hearts 紅心 红心 紅桃 红桃 愛心 爱心 ハート",
    "S spade spades 黑桃 黒桃 葵扇 黑葵 スペード",
)
_INDONESIAN_SUIT_WORDS = (
    "wajik wajit berlian intan ketupat",
    "keriting kriting semanggi cengkeh cengkih",
    "hati",
    "sekop skop waru",
)
# It is a rank only beside an Indonesian suit; anywhere else it is the ace of spades.
_INDONESIAN_ACE = "as"
_ACE = 11
_JOKER_WORDS = (
    "joker wild 鬼牌 鬼 大鬼 小鬼 大王 小王 小丑 小丑牌 百搭 ジョーカー ババ"
    " \U0001f0bf \U0001f0cf \U0001f0df"
)
_PASS_WORDS = "pass pas 過 过 過牌 过牌 不要 不出 要不起 唔要 唔出 パス lewat"

_FIRST_JOKER = 52
_CARD_NAMES = (*(rank[0] + suit[0] for rank in _RANK_WORDS for suit in _SUIT_WORDS), "X1", "X2")

# The patterns match folded text, in which の and と are katakana.
_INSIDE_CARD = r"[\s_-]*(?:(?:of|ノ|的)[\s_-]*)?"
_PUNCTUATION = r"\s,;:.!/|+&_~'\"`()\[\]{}<>、。·・•‐-―−ー‘’“”「」『』【】《》\-"
_BETWEEN_CARDS = rf"(?:[{_PUNCTUATION}和跟同ト]|\band\b|\bdan\b)*"


class _Grammar(NamedTuple):
    ranks: dict[str, int]
    suits: dict[str, int]
    whole_cards: dict[str, int]
    """Cards that one word names, each with its bit's position."""
    card_forms: tuple[re.Pattern[str], ...]
    separators: re.Pattern[str]
    word: re.Pattern[str]
    blank: re.Pattern[str]
    pass_word: re.Pattern[str]


def parse(text: str) -> tuple[int, int]:
    """The mask of the cards named, and the number of jokers that are not named X1 or X2.

    A pass and blank text give (0, 0).
    """
    cards = _read(text)
    return sum(1 << card for card in cards if card is not None), cards.count(None)


def in_order(cards: "str | Iterable[CardsLike]") -> "list[CardsLike]":
    """Cards whose order matters, such as a stock, one by one."""
    if isinstance(cards, str):
        return ["joker" if card is None else _CARD_NAMES[card] for card in _read(cards)]
    if isinstance(cards, bytes | set | frozenset | dict) or not isinstance(cards, Iterable):
        raise TypeError(f"expected cards in order, as text or a list, not {type(cards).__name__}")
    # One more than a deck is enough to be refused as having a card twice.
    return list(islice(cards, len(_CARD_NAMES) + 1))


def _read(text: str) -> list[int | None]:
    """Each card's bit as written, with None for a plain joker."""
    if len(text) > MAX_TEXT_LENGTH:
        raise NotationError(
            f"card text may be {MAX_TEXT_LENGTH:,} characters long at most, not {len(text):,}"
        )
    grammar = _grammar()
    folded = fold(text)
    if grammar.blank.fullmatch(folded):
        return []
    position = _after_separators(folded, 0)
    if position == len(folded):
        raise NotationError(f"{quoted(text)} names no card")
    passed = grammar.pass_word.match(folded, position)
    if passed and _after_separators(folded, passed.end()) == len(folded):
        return []

    cards: list[int | None] = []
    while position < len(folded):
        card, end = _card_at(text, folded, position)
        if card is not None and card in cards:
            raise NotationError(f"{_CARD_NAMES[card]} appears twice in {quoted(text)}")
        cards.append(card)
        if sum(card is None or card >= _FIRST_JOKER for card in cards) > 2:
            raise NotationError(f"{quoted(text)} has more than the deck's two jokers")
        position = _after_separators(folded, end)
    return cards


def _after_separators(folded: str, position: int) -> int:
    separators = _grammar().separators.match(folded, position)
    return separators.end() if separators else position


def _card_at(text: str, folded: str, position: int) -> tuple[int | None, int]:
    """The bit's position for the card that starts here (None for a plain joker), and its end."""
    grammar = _grammar()
    for form in grammar.card_forms:
        if found := form.match(folded, position):
            if "suit" not in form.groupindex:
                return grammar.whole_cards.get(found[0]), found.end()
            return 4 * grammar.ranks[found["rank"]] + grammar.suits[found["suit"]], found.end()
    raise _not_a_card(text, folded, position)


def _not_a_card(text: str, folded: str, position: int) -> NotationError:
    """An error that quotes the word at `position` as it was typed."""
    grammar = _grammar()
    start, end = next(
        word.span() for word in grammar.word.finditer(folded) if word.end() > position
    )
    rest = folded[position:end]
    if rest in grammar.ranks:
        reason, start = "has no suit", position
    elif rest in grammar.suits:
        reason, start = "has no rank", position
    elif grammar.pass_word.fullmatch(rest):
        reason, start = "must stand alone", position
    else:
        reason = "is not a card"
    origins = [index for index, character in enumerate(text) for _ in fold_character(character)]
    part = text[origins[start] : origins[end - 1] + 1]
    place = "" if part == text.strip() else f" at character {origins[start] + 1} of {quoted(text)}"
    return NotationError(
        f"{quoted(part)}{place} {reason}: a card is a rank (3 to 10, J, Q, K, A, 2) and a suit"
        " (D, C, H, S), or a joker (X1, X2)"
    )


def _numbered(rows: Iterable[str]) -> dict[str, int]:
    return {word: number for number, row in enumerate(rows) for word in fold(row).split()}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _playing_card_characters() -> dict[str, int]:
    suit_blocks = (0x1F0C0, 0x1F0D0, 0x1F0B0, 0x1F0A0)
    # A block starts at the ace, and has a knight at 12, between the jack and the queen.
    rank_offsets = (3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 1, 2)
    return {
        chr(block + offset): 4 * rank + suit
        for rank, offset in enumerate(rank_offsets)
        for suit, block in enumerate(suit_blocks)
    }


@cache
def _grammar() -> _Grammar:
    """Built on first use, since most programs write canonical text only."""
    ranks = _numbered(_RANK_WORDS)
    indonesian_suits = _numbered(_INDONESIAN_SUIT_WORDS)
    symbols = _numbered(" ".join(row) for row in SUIT_SYMBOLS.values())
    suits = _numbered(_SUIT_WORDS) | indonesian_suits | symbols
    whole_cards = _playing_card_characters() | {"x1": _FIRST_JOKER, "x2": _FIRST_JOKER + 1}

    rank, suit = f"(?P<rank>{_any_of(ranks)})", f"(?P<suit>{_any_of(suits)})"
    indonesian_ace = f"(?P<rank>{_INDONESIAN_ACE})"
    indonesian_suit = f"(?P<suit>{_any_of(indonesian_suits)})"
    joker_words = _any_of(fold(_JOKER_WORDS).split())
    card_forms = (
        rf"{_any_of(whole_cards)}|(?:(?:red|black|big|little|small)[\s_-]*)?(?:{joker_words})",
        indonesian_ace + _INSIDE_CARD + indonesian_suit,
        indonesian_suit + _INSIDE_CARD + indonesian_ace,
        rank + _INSIDE_CARD + suit,
        suit + _INSIDE_CARD + rank,
    )
    return _Grammar(
        ranks=ranks | {_INDONESIAN_ACE: _ACE},
        suits=suits,
        whole_cards=whole_cards,
        card_forms=tuple(map(re.compile, card_forms)),
        separators=re.compile(_BETWEEN_CARDS),
        word=re.compile(rf"(?:[^{_PUNCTUATION}]|ー)+"),
        blank=re.compile(r"\s*(?:(?:\[\s*\]|\(\s*\)|\{\s*\})\s*)?"),
        pass_word=re.compile(_any_of(fold(_PASS_WORDS).split())),
    )
