"""Cards as people type them. The native module reads canonical text and sends the rest here."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

from bigtwo._base.errors import NotationError
from bigtwo._base.text import SUIT_SYMBOLS, fold, fold_character, quoted
from bigtwo._base.types import CardsLike
from bigtwo._core import Cards, Move

MAX_TEXT_LENGTH = 10_000

# Both tables are in mask order. The first word of a row is the canonical one.
_RANK_WORDS = (
    "3 three ③ trey 三 tiga",
    "4 four ④ 四 empat",
    "5 five ⑤ 五 lima",
    "6 six ⑥ 六 enam",
    "7 seven ⑦ 七 tujuh",
    "8 eight ⑧ 八 delapan",
    "9 nine ⑨ 九 sembilan",
    "T 10 ⑩ 🔟 ten 十 sepuluh",
    "J jack knave 傑克 杰克 勾 鉤 钩 積 积 ジャック jek",
    "Q queen 皇后 王后 女王 圈 女 クイーン クィーン ratu",
    "K king 國王 国王 老K 凱 凯 キング raja",
    "A ace 尖 煙 烟 エース",
    "2 two ② deuce 二 兩 两 老二 dua",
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
# "as" is a rank only beside an Indonesian suit; anywhere else it is the ace of spades.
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


def parse(text: str) -> tuple[int, int]:
    """The mask of the cards named, and the number of jokers that are not named X1 or X2.

    A pass and blank text give (0, 0).
    """
    cards = _read(text)
    return sum(1 << card for card in cards if card is not None), cards.count(None)


def ranks_alone(text: str) -> list[str] | None:
    """The ranks of text such as "55" or "10 j q k a", as "3" to "2". None for any other text."""
    grammar = _grammar()
    if len(text) > MAX_TEXT_LENGTH or not grammar.ranks_alone.fullmatch(folded := fold(text)):
        return None
    return [_RANK_WORDS[grammar.ranks[word]][0] for word in grammar.rank.findall(folded)]


def in_order(name: str, cards: str | Iterable[CardsLike]) -> list[CardsLike]:
    """Cards whose order matters, such as a stock, one by one."""
    if isinstance(cards, str):
        return ["joker" if card is None else _CARD_NAMES[card] for card in _read(cards)]
    if isinstance(cards, bytes | set | frozenset | dict) or not isinstance(cards, Iterable):
        raise TypeError(
            f"{name} must be cards in order, as text or a list, not {type(cards).__name__}"
        )
    if isinstance(cards, Cards | Move) and len(cards) > 1:
        raise TypeError(
            f"{name} must be cards in order, as text or a list, and {type(cards).__name__} has no"
            f" order: for the lowest first, give {str(cards)!r}"
        )
    # A longer list must repeat a card, so one more than a deck is enough to get it refused.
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

    cards, end = _read_in_forms(folded, position, grammar.card_forms)
    if end < len(folded):
        for form in grammar.suit_forms:
            cards, suits_end = _read_in_forms(folded, position, (grammar.card_forms[0], form))
            if suits_end == len(folded):
                break
        else:
            raise _not_a_card(text, folded, end)
    for card, times in Counter(cards).items():
        if card is not None and times > 1:
            raise NotationError(f"{_CARD_NAMES[card]} appears twice in {quoted(text)}")
    if sum(card is None or card >= _FIRST_JOKER for card in cards) > 2:
        raise NotationError(f"{quoted(text)} has more than the deck's two jokers")
    return cards


def _after_separators(folded: str, position: int) -> int:
    separators = _grammar().separators.match(folded, position)
    return separators.end() if separators else position


def _read_in_forms(
    folded: str, position: int, forms: Sequence[re.Pattern[str]]
) -> tuple[list[int | None], int]:
    """The cards from here on for as long as one of the forms fits, and where they end."""
    grammar = _grammar()
    cards: list[int | None] = []
    while found := next(filter(None, (form.match(folded, position) for form in forms)), None):
        named = found.groupdict()
        if "suit" not in named:
            cards.append(grammar.whole_cards.get(found[0]))
        else:
            ranks = [named["rank"]] if "rank" in named else grammar.rank.findall(named["ranks"])
            if len(ranks) > 1 and _is_doubtful(found, folded):
                break
            cards += (4 * grammar.ranks[rank] + grammar.suits[named["suit"]] for rank in ranks)
        position = _after_separators(folded, found.end())
    return cards, position


def _is_doubtful(group: re.Match[str], folded: str) -> bool:
    """Whether several ranks may not all belong to the suit beside them.

    "♠3-7" may be a range, and in "3D 4 5H" a suit is more likely forgotten than shared.
    """
    ranks, suit = group["ranks"], group["suit"]
    is_range = len(re.findall("[-‐-―−~]", ranks)) == 1
    is_parted = "".join(_grammar().rank.findall(ranks)) != ranks
    is_one_of_many = bool(re.search(r"\w", folded[: group.start()] + folded[group.end() :]))
    is_heading = group.start("suit") < group.start("ranks") and suit not in "dchs"
    touches = group.end("ranks") == group.start("suit") or group.end("suit") == group.start("ranks")
    # In "♠345 6♥ 7" the 6 may belong to the hearts.
    leans = bool(_grammar().word.match(folded, group.end())) and group.end("ranks") == group.end()
    return is_range or (is_parted and (leans or (is_one_of_many and touches and not is_heading)))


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


class _Grammar:
    """The words of the tables above, and the patterns that are made of them."""

    def __init__(self) -> None:
        ranks, indonesian_suits = _numbered(_RANK_WORDS), _numbered(_INDONESIAN_SUIT_WORDS)
        symbols = _numbered(" ".join(row) for row in SUIT_SYMBOLS.values())
        self.ranks = ranks | {_INDONESIAN_ACE: _ACE}
        self.suits = _numbered(_SUIT_WORDS) | indonesian_suits | symbols
        self.whole_cards = _playing_card_characters() | {"x1": _FIRST_JOKER, "x2": _FIRST_JOKER + 1}
        """Cards that one word names, each with its bit's position."""

        rank, suit = f"(?P<rank>{_any_of(ranks)})", f"(?P<suit>{_any_of(self.suits)})"
        indonesian_ace = f"(?P<rank>{_INDONESIAN_ACE})"
        indonesian_suit = f"(?P<suit>{_any_of(indonesian_suits)})"
        joker_words = _any_of(fold(_JOKER_WORDS).split())
        joker = rf"(?:(?:red|black|big|little|small)[\s_-]*)?(?:{joker_words})"
        self.card_forms = (
            re.compile(f"{_any_of(self.whole_cards)}|{joker}"),
            re.compile(indonesian_ace + _INSIDE_CARD + indonesian_suit),
            re.compile(indonesian_suit + _INSIDE_CARD + indonesian_ace),
            re.compile(rank + _INSIDE_CARD + suit),
            re.compile(suit + _INSIDE_CARD + rank),
        )
        # Possessive, so that no text takes more than one pass and a word is never split to fit.
        bare_rank = f"(?>{_any_of(ranks)})"
        several = rf"(?P<ranks>{bare_rank}(?:{_BETWEEN_CARDS}+{bare_rank})*+)"
        # Several ranks that share one suit, which is written before or after them.
        self.suit_forms = (
            re.compile(rf"{suit}{_INSIDE_CARD}[:(\[{{]?\s*{several}"),
            re.compile(several + _INSIDE_CARD + suit),
        )
        self.rank = re.compile(f"{_BETWEEN_CARDS}+({bare_rank})")
        self.ranks_alone = re.compile(f"{_BETWEEN_CARDS}+{several}{_BETWEEN_CARDS}")
        self.separators = re.compile(_BETWEEN_CARDS)
        self.word = re.compile(rf"(?:[^{_PUNCTUATION}]|ー)+")
        self.blank = re.compile(r"\s*(?:(?:\[\s*\]|\(\s*\)|\{\s*\})\s*)?")
        self.pass_word = re.compile(_any_of(fold(_PASS_WORDS).split()))


# Built on first use, since most programs write canonical text only.
_grammar = cache(_Grammar)
