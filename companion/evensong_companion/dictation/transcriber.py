"""Whisper: sound in, words out."""

import math
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from tokenizers import Tokenizer as Vocabulary

from evensong_companion.dictation.phrases import RATE, Sound
from evensong_companion.text import folded

FULL_WINDOW = 30
"""The seconds that Whisper was trained on. Most of its work goes on padding a phrase to that."""
SHORT_WINDOW = 12
PLAIN = 0.35
"""A guess this likely in the short window is not heard again in the full one."""
LONGEST_PROMPT = 160


class Transcriber:
    def __init__(self, folder: Path) -> None:
        # Loading by path and by hand keeps faster-whisper from ever turning to the model hub.
        threads = min(os.cpu_count() or 1, 4)
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=threads
        )
        vocabulary = Vocabulary.from_file(str(folder / "tokenizer.json"))
        self._tokenizer = Tokenizer(vocabulary, self._model.is_multilingual, "transcribe", "en")
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        self._last: tuple[Sound, int, Any] | None = None

    def guesses(
        self, sound: Sound, expected: Sequence[str], careful: bool = True
    ) -> list[tuple[str, float]]:
        """What a short answer may have been, each with its probability."""
        prompt = f"{', '.join(expected)}."
        quick = self._decode(sound, self._window(sound), prompt, 8)
        spoken = folded(quick[0][0])
        if not careful or sum(chance for text, chance in quick if folded(text) == spoken) > PLAIN:
            return quick
        slow = self._decode(sound, FULL_WINDOW, prompt, 8)
        weighed = ((slow, 2 / 3), (quick, 1 / 3))
        return [(text, chance * weight) for found, weight in weighed for text, chance in found]

    def prose(self, sound: Sound, before: str = "", names: Sequence[str] = ()) -> str:
        """A phrase of a passage, given the words before it. Empty if it held no words.

        Whisper spells a name better for having seen it.
        """
        hints = f"{', '.join(names)[:200]}. " if names else ""
        for window, prompt in (
            (self._window(sound), (hints + before[-200:]).strip()),
            (FULL_WINDOW, ""),
        ):
            text, chance = self._decode(sound, window, prompt, 3)[0]
            each_word = chance ** (1 / (len(text.split()) + 2))
            # A short window or a prompt can set Whisper repeating itself, which compresses well.
            looped = len(text.encode()) > 1.8 * len(zlib.compress(text.encode()))
            if not looped and (each_word > 0.45 or len(sound) < 3 * RATE):
                break
        return text if each_word > 0.08 and any(map(str.isalnum, text)) else ""

    def forget(self) -> None:
        self._last = None

    def _window(self, sound: Sound) -> int:
        return min(max(SHORT_WINDOW, len(sound) // RATE + 6), FULL_WINDOW)

    def _decode(
        self, sound: Sound, window: int, prompt: str, beams: int
    ) -> list[tuple[str, float]]:
        tokenizer = self._tokenizer
        start = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        if prompt:
            start = [tokenizer.sot_prev, *tokenizer.encode(f" {prompt}")[:LONGEST_PROMPT], *start]
        most = 10 + 8 * len(sound) // RATE
        result = self._model.generate(
            self._encoded(sound, window),
            [start],
            beam_size=beams,
            num_hypotheses=beams,
            # CTranslate2 counts the prompt in this, and then writes at most half of it.
            max_length=min(max(len(start) + most, 2 * most), 448),
            length_penalty=0,
            return_scores=True,
            suppress_tokens=[-1, *tokenizer.non_speech_tokens],
        )[0]
        return [
            (tokenizer.decode(tokens).strip(), math.exp(score))
            for tokens, score in zip(result.sequences_ids, result.scores, strict=True)
        ]

    def _encoded(self, sound: Sound, window: int) -> Any:
        if not (self._last and self._last[0] is sound and self._last[1] == window):
            padded = numpy.zeros(window * RATE, numpy.float32)
            padded[: len(sound)] = sound * (0.7 / max(float(numpy.abs(sound).max()), 1e-3))
            features = numpy.ascontiguousarray(self._features(padded, padding=0)[None])
            encoded = self._model.encode(ctranslate2.StorageView.from_array(features))
            self._last = sound, window, encoded
        return self._last[2]
