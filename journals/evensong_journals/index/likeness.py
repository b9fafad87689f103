"""The words of the journal that someone may have meant, who half remembers one. In English."""

import re
from collections.abc import Iterator
from sqlite3 import Connection

from jellyfish import damerau_levenshtein_distance as distance
from Stemmer import Stemmer

from evensong_journals.index.folding import LONGEST_WORD

# What a word counts for, beside the very one that was typed.
ENDING, SLIP, KIN, PART, UNSURE, FAR = 0.9, 0.8, 0.7, 0.6, 0.45, 0.35

_FILLER = """
    a about after again all also am an and another any are around as at be because been before being
    bit but by can could d did do does doing don each for from get gets getting go goes going got
    had has have he her here hers herself him himself his how i if in into is it its just kind like
    ll m maybe me moment my myself no not of off on one or other our out over part re really
    remember s said say saying says scene she should so some someone something sort stuff t than
    that the their them then there these they thing things this those time to too up us ve very was
    we went were what when where which while who whose why will with would you your
"""
FILLER = frozenset(_FILLER.split())
"""Words that any sentence has, or any way of asking for one."""

_IRREGULAR = """
    bear bore borne born; become became; begin began begun; bend bent; bite bitten; blow blew blown;
    break broke broken; bring brought; build built; burn burnt; buy bought; catch caught;
    child children; choose chose chosen; come came; creep crept; die dying dead death; dig dug;
    draw drew drawn; dream dreamt; drink drank drunk; drive drove driven; eat ate eaten;
    fall fell fallen; feed fed; feel felt; fight fought; find found; flee fled; fly flew flown;
    foot feet; forget forgot forgotten; forgive forgave forgiven; freeze froze frozen;
    give gave given; goose geese; grow grew grown; half halves; hang hung; hear heard;
    hide hid hidden; hold held; keep kept; kneel knelt; knife knives; know knew known;
    lead led; leaf leaves; learn learnt; leave left; lend lent; lie lay lying; life lives;
    light lit; loaf loaves; lose lost loss; make made; man men; meet met; mouse mice; pay paid;
    ride rode ridden; ring rang rung; rise rose risen; run ran; see saw seen; seek sought;
    sell sold; send sent; shake shook shaken; shelf shelves; shine shone; shoot shot;
    sing sang sung song; sink sank sunk; sit sat; sleep slept; speak spoke spoken speech;
    spend spent; stand stood; steal stole stolen; stick stuck; sting stung; strike struck;
    swear swore sworn; sweep swept; swim swam swum; take took taken; teach taught; tear tore torn;
    tell told; thief thieves; think thought; throw threw thrown; tooth teeth; wake woke woken;
    wear wore worn; weep wept; wife wives; win won; wolf wolves; woman women; write wrote written
"""


class Vocabulary:
    def __init__(self, db: Connection) -> None:
        (words,) = db.execute("select group_concat(word, char(10)) from vocabulary").fetchone()
        self._lines = f"\n{words or ''}\n"
        self._stem = Stemmer("english").stemWord
        families = map(str.split, _IRREGULAR.split(";"))
        self._families = {self._stem(family[0]): family for family in families}

    def __contains__(self, word: str) -> bool:
        return f"\n{word}\n" in self._lines

    def like(self, word: str, loosely: bool) -> dict[str, float]:
        """The likest first, with their worth. Only `loosely` is a real word taken for a slip."""
        if not (2 < len(word) <= LONGEST_WORD and word.isalpha()):
            return {}
        like = dict(self._wholes(word)) | dict(self._endings(word))
        if word not in self and ENDING not in like.values():
            slips = dict(self._slips(word))
            for meant in (meant for meant in slips if slips[meant] == SLIP):
                like |= {each: SLIP * its for each, its in self._endings(meant) if its == ENDING}
            for each, worth in (*slips.items(), *self._halves(word)):
                like[each] = max(worth, like.get(each, 0))
        elif loosely:
            like = {
                meant: FAR * worth for meant, worth in self._slips(word) if worth == SLIP
            } | like
        like = {each: worth for each, worth in like.items() if each != word and each not in FILLER}
        return dict(sorted(like.items(), key=lambda each: (-each[1], len(each[0]))))

    def _endings(self, word: str) -> Iterator[tuple[str, float]]:
        stem = self._stem(word)
        # A stem may end in a letter that the word does not, as "happi" does.
        for each in self._whole(f"{stem[: max(len(stem) - 3, 3) if stem[2:] else 1]}.*"):
            shorter, longer = sorted((stem, self._stem(each)), key=len)
            if shorter == longer:
                yield each, ENDING
            elif longer.startswith(shorter) and len(longer) - 3 <= len(shorter) > 4:
                yield each, KIN
        for root, family in self._families.items():
            if word in family or stem == root:
                forms = [*family, *(family[0].removesuffix("e") + end for end in ("ing", "es"))]
                yield from ((each, ENDING) for each in (*forms, f"{family[0]}s") if each in self)

    def _slips(self, word: str) -> Iterator[tuple[str, float]]:
        if len(word) < 4:
            return
        most = 1 if len(word) < 6 else 2
        shortest, longest = len(word) - most, len(word) + most
        begins = f"[{word[:2]}].{{{shortest - 1},{longest - 1}}}"
        for each in self._whole(f"{begins}|.{{{max(shortest - 3, 0)},{longest - 3}}}{word[-3:]}"):
            if (apart := distance(word, each)) <= most:
                # Many a short word is one letter from another, and few people miss the first.
                doubts = (apart > 1) + (len(word) < 5) + (word[0] not in each[:2])
                yield each, (SLIP, UNSURE, FAR, FAR)[doubts]
            elif distance(self._stem(word), self._stem(each)) <= 1 < len(word) - 4:
                yield each, PART

    def _wholes(self, word: str) -> Iterator[tuple[str, float]]:
        """The longer words that it is a part of. A short one must begin or end them."""
        for part in {word, word.removesuffix("s") if len(word) > 4 else word}:
            for found in re.finditer(part, self._lines):
                start = self._lines.rfind("\n", 0, found.start()) + 1
                whole = self._lines[start : self._lines.find("\n", found.end())]
                before, _, after = whole.partition(part)
                at_an_end = len(whole) - len(part) > 2 and (not before or after in ("", "s"))
                if len(part) > 4 or at_an_end:
                    yield whole, PART if len(part) > 3 or before + after in self else FAR

    def _halves(self, word: str) -> Iterator[tuple[str, float]]:
        """It may be two words there, or only one of the two."""
        for cut in range(3, len(word) - 2):
            first, second = word[:cut], word[cut:]
            if first in self and second in self:
                yield f"{first} {second}", ENDING
            yield from ((half, FAR) for half in (first, second) if len(half) > 3 and half in self)

    def _whole(self, pattern: str) -> list[str]:
        return re.findall(f"\n({pattern})(?=\n)", self._lines)
