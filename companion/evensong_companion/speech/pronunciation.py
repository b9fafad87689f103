"""Text as it should be said: symbols become words, markup goes, and hard words are respelt.

What comes out holds nothing that an engine would take for a command: no control character, no
angle bracket (SAPI and SSML) and no square bracket (eSpeak, Piper and macOS).
"""

import re
import unicodedata
from collections.abc import Callable

from evensong_journals.pages.dates import in_words
from evensong_prompts.book import Book

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "–": "-"})
_MARKUP = frozenset("<>[]{}*_`~|\\^#=•·")
_SUITS = dict(zip("♠♥♦♣", "SHDC", strict=True))
_DAY = re.compile(r"\b(\d{4}-(?:0[1-9]|1[0-2])-\d\d)\b-?")
_ADDRESS = re.compile(
    r"(?P<aside> \()?\bhttps?://(?:www\.)?(?P<site>[\w-]+(?:\.[\w-]+)*)"
    r"(?(aside)[^\s)]*\)|(?:\S*[\w/])?)"
)
_WORD = re.compile(r"(?<![\w'])'?\w+(?:'\w+)*'?")

Rule = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]


class Pronunciation:
    def __init__(self, book: Book) -> None:
        self._say = say = book.say
        listed = f"{say('ear.words')}\n{say('ear.names')}".splitlines()
        pairs = (entry.translate(_MARKS).partition("=") for entry in listed)
        self._respellings = {word.strip().casefold(): said.strip() for word, _, said in pairs}
        self._symbols: list[Rule] = [
            (_ADDRESS, lambda m: "" if m["aside"] else say("ear.link", site=m["site"])),
            (_DAY, lambda m: in_words(m[1], say) + " "),
            (re.compile(r"(?<![\w/.~:])/([a-z]+)\b(?!/)"), lambda m: say("ear.command", name=m[1])),
            (re.compile(r"(?<![\w-])--([a-z]+)"), lambda m: say("ear.flag", name=m[1])),
            (re.compile(r"(?<!\w)#(?=[^\W\d])"), lambda _: say("ear.tag") + " "),
            (re.compile(r"[-=]>|→"), lambda _: f" {say('ear.arrow')} "),
            (re.compile(r"(?<=\d) ?%"), lambda _: " " + say("ear.percent")),
            (re.compile(r" & "), lambda _: f" {say('ear.and')} "),
            (re.compile(r"\b(Henry|Richard|Edward) ([IVX]{1,4})\b(?!')"), self._king),
            (re.compile(r"\b(Act|Part|Scene) ([IVX]{1,4})\b(?!')"), self._numeral),
            (re.compile(r"\b(?:([Aa]n?) )?(\d{0,2})d(4|6|8|10|12|20)(s?)\b"), self._dice),
            (re.compile(r"\b(10|[2-9AJQK])([♠♥♦♣])"), self._card),
        ]
        # In a player's own prose, 3D and AS are not playing cards.
        self._terms: list[Rule] = [(re.compile(r"\b(10|[2-9AJQK])([SHDC])\b"), self._card)]

    def worded(self, text: str, *, terms: bool = True) -> str:
        text = unicodedata.normalize("NFKC", text).translate(_MARKS)
        for pattern, words in self._symbols + (self._terms if terms else []):
            text = pattern.sub(words, text)
        text = _WORD.sub(self._respelt, text.replace(" 's ", "'s "))
        text = " ".join("".join(map(_sayable, text)).split())
        text = re.sub(r" ?(?:—|--+| - ) ?", ", ", text).removeprefix("- ")
        text = re.sub(r" (?=[,.;:!?](?: |$))", "", text)
        return re.sub(r"([,.;:!?])[,.;:!?]+", r"\1", text).lstrip(",.;:!? ")

    def with_short_dice(self, text: str) -> str:
        """In a list, to say "six-sided die" of every one would double its length."""
        return re.sub(r"\bd(4|6|8|10|12|20)\b", lambda m: self._say("ear.die", sides=m[1]), text)

    def _respelt(self, found: re.Match[str]) -> str:
        word = found[0]
        if said := self._respellings.get(word.casefold()):
            return said
        bare = word.strip("'").removesuffix("'s")
        if said := self._respellings.get(bare.casefold()):
            return word.replace(bare, said)
        # Seem'd and poison'd, but not she'd, they'd or Avis'd.
        if re.fullmatch(r"[A-Za-z][a-z]{2,}[b-df-hj-np-rv-xz]'d", word):
            return word.replace("'", "e")
        return word

    def _nth(self, key: str, number: int) -> str:
        words = self._say(key).split()
        return words[number - 1] if 0 < number <= len(words) else str(number)

    def _king(self, found: re.Match[str]) -> str:
        # "Henry I knew" is likelier than Henry the First.
        if found[2] not in _ROMAN[1:]:
            return found[0]
        nth = self._nth("ear.ordinals", _ROMAN.index(found[2]) + 1)
        return self._say("ear.king", name=found[1], nth=nth)

    def _numeral(self, found: re.Match[str]) -> str:
        return f"{found[1]} {_ROMAN.index(found[2]) + 1}" if found[2] in _ROMAN else found[0]

    def _dice(self, found: re.Match[str]) -> str:
        article, count, sides, plural = found.groups()
        many = bool(plural) or count not in ("", "1")
        dice = self._say("ear.dice", sides=sides, count=2 if many else 1)
        if article and not count:
            article = "an" if sides == "8" else "a"
        return " ".join(filter(None, (article, count, dice)))

    def _card(self, found: re.Match[str]) -> str:
        rank = (
            found[1] if found[1].isdigit() else self._nth("ear.courts", "AJQK".index(found[1]) + 1)
        )
        suit = self._nth("ear.suits", "SHDC".index(_SUITS.get(found[2], found[2])) + 1)
        return self._say("ear.card", rank=rank, suit=suit)


def _sayable(character: str) -> str:
    kind = unicodedata.category(character)
    if kind == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    return " " if character in _MARKUP or kind[0] == "C" or kind in ("So", "Sk") else character
