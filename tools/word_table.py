"""Make the table of word weights with which the matcher reads a player's own words.

    python3 run.py install table
    .venv/bin/python -m tools.word_table

Each group of columns is a logistic regression on the model-labelled lines in `examples/`. The
sentence model all-MiniLM-L6-v2 (sentence-transformers, Apache 2.0) says which words are alike, so
a word that is in no example gets its weights from those that are. It is downloaded for this alone.
"""

import re
from collections import Counter, defaultdict
from itertools import cycle
from string import ascii_letters

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from evensong_companion.input.own_words import SORTS, OwnWords, features, table
from evensong_companion.input.own_words.utterance import Utterance, stem
from evensong_companion.input.sayings import phrasebook, words
from evensong_prompts.book import BUILT_IN
from evensong_prompts.template import fill
from tools.cases import BOOK, EXAMPLES, HUMOURS, Case, asked, cases, scene

MODEL = "Xenova/all-MiniLM-L6-v2"
GROUPS = (
    HUMOURS,
    ("study", "talking", "physical", "fighting", "murder"),
    ("keep", "break"),
    ("yes", "no"),
    ("press", "tap", "untap", "escalate", "yield"),
    ("travel", "refresh"),
)
COLUMNS = (*SORTS, *(id for group in GROUPS for id in group))
COMMONEST = 22_000
"""Of the model's vocabulary. The rest is mostly names."""
OPTIONS_FIT, SORTS_FIT = (12, 0.6), (25, 0.45)
"""How closely to fit the examples, and how far a word is taken for its neighbours."""
SLIGHTEST = 0.35
NEIGHBOURS, NEAR = 8, 0.56
PHRASES = phrasebook(BOOK)


def examples():
    found = [each for path in sorted(EXAMPLES.glob("*/*.tsv")) for each in cases(path)]
    situations = BOOK.entries("night.situations")
    scenes = cycle(situations)
    for path in sorted(EXAMPLES.glob("actions/*.txt")):
        for text in path.read_text("utf-8").splitlines():
            at = scene(next(scenes) if path.stem in HUMOURS else "")
            at = asked("night.forswear/1") if path.stem in ("keep", "break") else at
            found.append(Case(*at, f"story {path.stem}", text))
    for id, situation in situations.items():
        for each in HUMOURS:
            text = fill(situation[each], {"name": "Ester"}, "she")
            found.append(Case(*scene(id), f"story {each}", text))
    return found


def spellings(tokenizer, texts):
    """Each stem that the table will know, with a word that has it."""
    vocabulary = sorted(tokenizer.get_vocab().items(), key=lambda pair: pair[1])[:COMMONEST]
    common = [word for word, _ in vocabulary if re.fullmatch("[a-z]{2,}", word)]
    prose = [path.read_text("utf-8") for path in sorted(BUILT_IN.glob("[ne]*/*.toml"))]
    ours = [word for text in (*prose, *texts) for word in words(text)]
    found = defaultdict(list)
    for word in (*common, *ours):
        found[stem(word)].append(word)
    return {each: min(forms, key=len) for each, forms in sorted(found.items()) if each.isascii()}


def embedded(tokenizer, texts):
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    tokenizer.enable_padding()
    vectors = []
    for start in range(0, len(texts), 256):
        batch = tokenizer.encode_batch(texts[start : start + 256])
        ids = numpy.array([each.ids for each in batch])
        mask = numpy.array([each.attention_mask for each in batch])
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        vectors.append((session.run(None, given)[0] * mask[..., None]).sum(1))
    return unit(numpy.concatenate(vectors))


def unit(vectors):
    return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)


def learnt(rows, labels, stems, vectors, fit):
    """Each feature's weights. A word's are its own share plus what its meaning earns."""
    closeness, spread = fit
    counts = Counter(feature for row in rows for feature in row)
    own = sorted(feature for feature, count in counts.items() if count > 1 or " " not in feature)
    column = {feature: n for n, feature in enumerate(dict.fromkeys([*stems, *own]))}
    cells = [(v, n, column[f]) for n, row in enumerate(rows) for f, v in row.items() if f in column]
    values, *places = zip(*cells, strict=True)
    seen = sparse.csr_matrix((values, places), shape=(len(rows), len(column)))
    meaning = seen[:, : len(stems)] @ vectors * (3 * spread)
    model = LogisticRegression(C=closeness, max_iter=2000, fit_intercept=False)
    model.fit(sparse.hstack([seen, meaning]).tocsr(), labels)
    found = (
        model.coef_ if len(model.classes_) > 2 else numpy.vstack([-model.coef_, model.coef_]) / 2
    )
    weights = found[:, : len(column)].T.copy()
    weights[: len(stems)] += vectors @ found[:, len(column) :].T * (3 * spread)
    return {f: dict(zip(model.classes_, weights[n], strict=True)) for f, n in column.items()}


def sort_of(case):
    first = case.label.split()[0]
    return first if first in SORTS else "answer"


def write(weights, related):
    lines = []
    for feature in {*weights, *related}:
        cells = sorted((COLUMNS.index(name), w) for name, w in weights.get(feature, {}).items())
        kept = "".join(
            f"{ascii_letters[n]}{round(10 * w)}" for n, w in cells if abs(w) >= SLIGHTEST
        )
        if feature in related:
            lines.append(f"{feature}\t{kept}\t{' '.join(related[feature])}")
        elif kept:
            lines.append(f"{feature}\t{kept}")
    text = "\n".join([" ".join(COLUMNS), *sorted(lines), ""])
    table.PATH.write_text(text, encoding="utf-8", newline="\n")
    table.loaded.cache_clear()
    table.row.cache_clear()


def main():
    lines = examples()
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    spelt = spellings(tokenizer, [each.text for each in lines if each.label.startswith("story ")])
    stems, vectors = list(spelt), embedded(tokenizer, list(spelt.values()))
    related = {}
    for each, vector in zip(stems, vectors, strict=True):
        alike = vectors @ vector
        nearest = numpy.argsort(-alike, kind="stable")[1 : NEIGHBOURS + 1]
        related[each] = [stems[n] for n in nearest if alike[n] >= NEAR]
    write({}, related)  # The features of a line depend on which words the table knows.

    vectors = unit(vectors - vectors.mean(0))
    weights = defaultdict(dict)
    read = [OwnWords(PHRASES, each.question, each.backdrop, each.text) for each in lines]
    fits = [([each.line_features for each in read], list(map(sort_of, lines)), SORTS_FIT)]
    for group in GROUPS:
        mine = [each for each in lines if each.label.split()[-1] in group]
        said = (Utterance(each.text, each.backdrop.sheet["name"]) for each in mine)
        rows = [features.of_action(each, PHRASES.idle) for each in said]
        fits.append((rows, [each.label.split()[-1] for each in mine], OPTIONS_FIT))
    for rows, labels, fit in fits:
        for feature, found in learnt(rows, labels, stems, vectors, fit).items():
            weights[feature] |= found
    write(weights, related)


if __name__ == "__main__":
    main()
