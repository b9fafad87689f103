"""Turning a Whisper model as OpenAI publishes it into the form that CTranslate2 runs.

CTranslate2's own converter needs PyTorch, which is gigabytes. Only the weights' names differ.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file


def convert(published: Path, converted: Path) -> None:
    """Fill the folder `converted`, which must exist. Eight-bit weights are a quarter the size."""
    shape, decoding, tokenizer = (
        json.loads((published / f"{name}.json").read_text(encoding="utf-8"))
        for name in ("config", "generation_config", "tokenizer")
    )
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    _Weights(published / "model.safetensors").fill(spec)
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.config.lang_ids = sorted(decoding.get("lang_to_id", {}).values())

    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    # Older tokenizers leave out the timestamps, which come last and step by 20 milliseconds.
    tokens += [f"<|{step / 50:.2f}|>" for step in range(shape["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(converted))
    shutil.copyfile(published / "tokenizer.json", converted / "tokenizer.json")


class _Weights:
    def __init__(self, path: Path) -> None:
        self._named = {
            name.removeprefix("model."): weight.astype(numpy.float32, copy=False)
            for name, weight in load_file(path).items()
        }

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = self._named["decoder.embed_tokens.weight"]
        spec.decoder.projection.weight = self._named["decoder.embed_tokens.weight"]
        for side in ("encoder", "decoder"):
            stack = getattr(spec, side)
            stack.position_encodings.encodings = self._named[f"{side}.embed_positions.weight"]
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(stack.layer):
                name = f"{side}.layers.{number}"
                self._attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
                if side == "decoder":
                    self._attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
                self._linear(layer.ffn.linear_0, f"{name}.fc1")
                self._linear(layer.ffn.linear_1, f"{name}.fc2")
                self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _attention(self, spec: Any, name: str, *groups: str) -> None:
        for linear, group in zip(spec.linear, groups, strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in group.split()))
        self._norm(spec.layer_norm, f"{name}_layer_norm")

    def _linear(self, spec: Any, *names: str) -> None:
        """Several layers that read the same input become one. Whisper's keys have no bias."""
        weights = [self._named[f"{name}.weight"] for name in names]
        zeros = numpy.zeros(len(weights[0]), numpy.float32)
        spec.weight = numpy.concatenate(weights)
        spec.bias = numpy.concatenate([self._named.get(f"{name}.bias", zeros) for name in names])

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._named[f"{name}.weight"], self._named[f"{name}.bias"]
