"""Finding the scenes that come near a query: by other forms of its words, or by most of them."""

import re
from collections import Counter
from itertools import islice
from math import log
from sqlite3 import Connection

from evensong_journals.index.folding import WORD_CHARACTER
from evensong_journals.index.likeness import FILLER, PART, SLIP, Vocabulary
from evensong_journals.index.listing import Filters
from evensong_journals.index.query import GAP, Query, Term, any_of
from evensong_journals.index.scenes import Hit, Wanted, hits_in
from evensong_journals.index.searching import Scope
from evensong_journals.index.stored import SCENE_BITS

_MOST_WORDS = 12
_MOST_FORMS, _MOST_SCENES = 60, 5000
"""The words share these. One that is in more scenes than its share is only known to be common."""
_MOST_READ = 40
"""How many of the likeliest scenes are read, to see how the words lie in them."""
_OF_THE_BEST = 0.55
"""How well a scene must do, beside the best, to be worth showing."""


def near(db: Connection, query: Query, filters: Filters, mine: bool) -> list[Hit]:
    """The best first. Scenes that match exactly are among them."""
    scope, terms = Scope.of(db, query, filters, mine), _telling(query)
    if not terms:
        return []
    vocabulary = Vocabulary(db)
    (scenes,) = db.execute("select count() from words_docsize").fetchone()
    share = _MOST_SCENES // len(terms)
    wanted, choices, scores = [], [], Counter[int]()
    for term in terms:
        alone = len(term.words) == 1 and not term.prefix
        like = vocabulary.like(term.words[0], loosely=len(terms) > 2) if alone else {}
        if len(terms) < 3 and max(like.values(), default=0) >= SLIP:
            like = {word: worth for word, worth in like.items() if worth >= PART}
        forms = [term, *(Term(tuple(each.split())) for each in like)][: _MOST_FORMS // len(terms)]
        sure = [term, *(form for form in forms[1:] if like[" ".join(form.words)] > PART)]
        rows = _rows(scope, any_of(forms), share)
        surer = rows if sure == forms else _rows(scope, any_of(sure), share)
        if rows:
            weight = log(1 + scenes / len(surer or rows))
            wanted.append(Wanted(_pattern(forms), weight, like))
            choices.append(any_of(forms))
            for found in (rows, surer):
                scores.update(dict.fromkeys(found, round(100 * weight)))
    if len(choices) > 1:
        scores.update(dict.fromkeys(_rows(scope, " AND ".join(choices), share), 1000))
    likely: dict[int, set[int]] = {}
    for row, _ in scores.most_common(_MOST_READ):
        file, scene = divmod(row, 1 << SCENE_BITS)
        likely.setdefault(file, set()).add(scene)
    lens = scope.lens(wanted)
    hits = [hit for file, only in likely.items() for hit in hits_in(db, file, lens, only)]
    # One word of a long query is enough only when no scene has more.
    enough = 2 if len(terms) > 3 and any(hit.held > 1 for hit in hits) else 1
    hits = [hit._replace(near=True) for hit in hits if hit.held >= enough]
    hits.sort(key=lambda hit: hit.score, reverse=True)
    return [hit for hit in hits if len(terms) == 1 or hit.score >= _OF_THE_BEST * hits[0].score]


def _telling(query: Query) -> list[Term]:
    """Its words one by one, less those that any sentence has. Chinese goes by pairs of them."""
    terms: list[Term] = []
    for term in query.terms:
        if len(term.words) > 1 and all(len(word) == 1 for word in term.words):
            terms += map(Term, zip(term.words, term.words[1:], strict=False))
        else:
            terms += (Term((word,)) for word in term.words[:-1])
            terms.append(Term(term.words[-1:], term.prefix))
    filler = {Term((word,)) for word in FILLER}
    return list(dict.fromkeys(term for term in terms if term not in filler))[:_MOST_WORDS]


def _rows(scope: Scope, phrases: str, most: int) -> list[int]:
    return [row for (row,) in islice(scope.scenes(scope.expression(phrases)), most)]


def _pattern(forms: list[Term]) -> re.Pattern[str]:
    if len(forms) == 1:
        return re.compile(forms[0].pattern)
    # With each one's first letter outside any group, the search can skip to those letters.
    spelled = sorted((" ".join(form.words) for form in forms), key=len, reverse=True)
    choices = (
        f"{each[0]}(?<!{WORD_CHARACTER}.){each[1:]}".replace(" ", f"{GAP}+") for each in spelled
    )
    return re.compile(f"(?:{'|'.join(choices)})(?!{WORD_CHARACTER})")
