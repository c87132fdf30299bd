"""Cards as Chinese players say them, such as 三个5带对4, turned into the notation's letters.

Words say which cards are meant, never whether they make a play, so no game's rules are here.
Words that could mean two sets of cards, or that contradict each other, mean none.
"""

import re
from collections import Counter
from collections.abc import Iterator

LONGEST_PHRASE = 100
"""In characters."""

_ORDER = "3456789TJQKA2"
_SIMPLIFIED = str.maketrans(
    "對個張條帶兩倆鉤鈎凱連飛機彈順雙單貓兒過搶讓莊", "对个张条带两俩钩钩凯连飞机弹顺双单猫儿过抢让庄"
)
_OPENING = re.compile(r"\A\s*我?(?:出牌|出|打)[\s:]*")
_ENDING = " \t\r\n\u3000。｡.!,、;~…了吧啦啊呀"
# Each is rewritten as a rank, a count (`3个`), a range's `到` or a space.
_WORDS = {
    word: meaning
    for meaning, words in {
        **dict(zip("123456789", "一二三四五六七八九", strict=True)),
        "T": "10 0 十",
        "J": "勾 钩 丁",
        "Q": "圈 皮蛋",
        "K": "凯 老K 老凯",
        "A": "尖 老A 老尖",
        "S": "小王 小鬼 小怪 小猫",
        "X": "大王 大鬼 大怪 大猫",
        " SX ": "王炸 火箭 双王 大小王 大小鬼",
        " SSXX ": "四王 4王 四个王 4个王 四张王 4张王 四鬼 四个鬼 天王炸 四大天王",
        " 1个": "单 单张 单个 单牌",
        " 2个": "对 一对 1对 对子 一个对 两个 两张 俩",
        " 3个": "仨",
        "个": "张 条",
        "到": "至 - ~",
        " ": ", 、 + 和 加",
        "": "儿",
    }.items()
    for word in words.split()
}
# The names of runs, with the cards that each takes of a rank.
_RUNS = {"顺子": 1, "单顺": 1, "连对": 2, "双顺": 2, "三顺": 3, "飞机": 3, "双飞": 3}
_NAMES = (*_RUNS, "炸弹", "炸")
_WORD = re.compile("|".join(map(re.escape, sorted([*_WORDS, *_NAMES], key=len, reverse=True))))
_NAMED = re.compile("({0})[ :]*(.+)|(.+?) ?的?({0})".format("|".join(_NAMES)))
_RANK = f"[{_ORDER}SX]"
_BARE = re.compile(f"{_RANK}+")
_RANGE = re.compile(rf"从?(?:([1-3])个)?(([{_ORDER}])\3*)到(?:([1-3])个)?(([{_ORDER}])\6*)")
_COUNTED = re.compile(f"([1-8]) ?个 ?({_RANK})")
_REPEATED = re.compile(rf"({_RANK})\1+")
_KNOWN = frozenset("".join([*_WORDS, *_NAMES, _ORDER, "123456789SX带从的:"]))


def trimmed(text: str) -> str:
    """In simplified characters, and without the punctuation or particle that ends it: 不要了。 is 不要."""
    return text.translate(_SIMPLIFIED).rstrip(_ENDING) or text


def phrase_of(text: str) -> str:
    """The part of a sentence that names cards."""
    return _OPENING.sub("", trimmed(text)) or text


def unknown_character(phrase: str) -> str | None:
    """The first that is in no word for cards."""
    return next((c for c in phrase if not (c.isspace() or _capitals(c) in _KNOWN)), None)


def spell_out(phrase: str) -> str | None:
    """One letter for each card, or None unless the phrase means exactly one set of cards."""
    if len(phrase) > LONGEST_PHRASE or phrase.endswith("带二"):  # "with a 2", or "with two cards"
        return None
    text = " ".join(_WORD.sub(lambda word: _WORDS.get(word[0], word[0]), _capitals(phrase)).split())
    first, *attached = (part.strip() for part in text.split("带"))
    if attached and (named := _NAMED.fullmatch(attached[-1])) and named[4]:  # 333444带5566飞机
        first, attached[-1] = named[4] + first, named[3]
    main = _named(first)
    if main is None or (attached and max(Counter(main).values()) < 3):  # 三带二 names a kind of play
        return None
    for part in attached:
        cards = _unnamed(part)
        if cards is None or set(cards) & set(main):  # 333带3 is not meant as a bomb
            return None
        main += cards
    return main


def _capitals(text: str) -> str:
    return "".join(c.upper() if c.isascii() else c for c in text)


def _named(text: str) -> str | None:
    """Cards, perhaps with their play's name before or after them. A run may give each rank once."""
    if not (named := _NAMED.fullmatch(text)):
        return _unnamed(text)
    name, body = named[1] or named[4], named[2] or named[3]
    if (cards := _unnamed(body)) is None:
        return None
    sizes = list(Counter(cards).values())
    if name not in _RUNS:  # 炸弹8 does not say how many
        return cards if (len(sizes) == 1 and len(cards) >= 4) or set(cards) == set("SX") else None
    width = _RUNS[name]
    if set(sizes) == {1} and "个" not in body:
        cards, sizes = cards * width, [width] * len(sizes)
    fits = sizes.count(width) >= 2 and (width == 3 or set(sizes) == {width})
    return cards if fits else None


def _unnamed(text: str) -> str | None:
    joined = text.replace(" ", "")
    if _BARE.fullmatch(joined):
        return joined
    if ends := _RANGE.fullmatch(joined):
        return _between(ends)
    if joined.startswith("2个") and len(joined) >= 5 and joined[2:] in _ORDER:  # 对345
        return joined[2:] * 2
    readings = {"".join(sorted(cards)) for cards in _groups(text, "")}
    return readings.pop() if text and len(readings) == 1 else None


def _between(ends: re.Match[str]) -> str | None:
    """3到7, 33到55 or 对3到对5. Never downwards, for A到5 may mean A2345."""
    low_count, lows, low, high_count, highs, high = ends.groups()
    widths = {int(count) for count in (low_count, high_count) if count}
    widths |= {len(cards) for cards in (lows, highs) if len(cards) > 1}
    ranks = _ORDER[_ORDER.index(low) : _ORDER.index(high) + 1]
    return ranks * max(widths, default=1) if len(ranks) > 1 and len(widths) <= 1 else None


def _groups(text: str, before: str) -> Iterator[str]:
    """Every reading as groups such as 3个5 and 44, each of another rank. A lone rank is no group:
    三个34 may mean 3334 or 333444.
    """
    text = text.lstrip()
    if not text:
        yield before
    elif counted := _COUNTED.match(text):
        cards, rest = counted[2] * int(counted[1]), text[counted.end() :]
        if cards[0] not in before:
            yield from _groups(rest, before + cards)
            if len(cards) > 1 and rest.startswith(cards[1:]):  # 对33 says it twice
                yield from _groups(rest[len(cards) - 1 :], before + cards)
    elif (repeated := _REPEATED.match(text)) and repeated[1] not in before:
        yield from _groups(text[repeated.end() :], before + repeated[0])
