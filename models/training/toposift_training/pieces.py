"""The two vocabularies, and what is known of each piece before training."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor

from .bridge import Bridge

BERT, ROBERTA = "google-bert/bert-base-uncased", "FacebookAI/roberta-base"
# These two share a vocabulary. The second was trained to give translations the same vector.
XLM, ALIGNED = "FacebookAI/xlm-roberta-base", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
COMPONENTS = 256
# A piece's number has 16 bits.
MOST_PIECES = 65_000
SCRIPTS = {
    "latin": "a-z",
    "cyrillic": "\u0400-\u052f",
    "arabic": "\u0620-\u065f\u066e-\u06d3",
    "devanagari": "\u0900-\u0963",
    "bengali": "\u0980-\u09e3",
    "katakana": "\u30a1-\u30fa\u30fc\u3099\u309a",
    "thai": "\u0e01-\u0e4e",
    "han": "\u3005\u3041-\u30fa\u30fc\u3400-\u9fff",
}
UNSPACED = ("thai", "han")
_WORD_OF = {script: re.compile(f"[{letters}]+") for script, letters in SCRIPTS.items()}
# As src/text/tokens.rs cuts them.
_THAI_CLUSTER = re.compile("[\u0e40-\u0e44]?[\u0e01-\u0e2e][\u0e30-\u0e3a\u0e45\u0e47-\u0e4e]*")
_LONGEST_PIECE = 16
_UNSEEN_LOG_PROBABILITY = -15.0


@dataclass
class Pieces:
    # The first two are nameless: "no piece" and "unknown". One that continues a word starts with "#".
    names: list[str]
    vectors: Tensor

    @staticmethod
    def of(names: list[str], vectors: Tensor) -> Pieces:
        return Pieces(["", "", *names], torch.cat([torch.zeros(2, vectors.shape[1]), vectors]))


def _input_vectors(model: str) -> Tensor:
    with safe_open(hf_hub_download(model, "model.safetensors"), "pt") as weights:
        names = weights.keys()
        table = weights.get_tensor(next(name for name in names if name.endswith("word_embeddings.weight")))
    return torch.nn.functional.normalize(table - table.mean(0), dim=1)


def _vocabulary(model: str) -> Any:
    return json.loads(Path(hf_hub_download(model, "tokenizer.json")).read_bytes())["model"]["vocab"]


def _reduced(vectors: Tensor) -> Tensor:
    vectors = vectors - vectors.mean(0)
    variances, directions = torch.linalg.eigh(vectors.T @ vectors)
    # Half whitened: the first components would otherwise drown the rest.
    vectors = vectors @ directions[:, -COMPONENTS:] / variances[-COMPONENTS:] ** 0.25
    return vectors / vectors.std()


def english(prose: Iterable[str]) -> Pieces:
    """BERT's input vectors with RoBERTa's for the word with a capital, and how often prose gives it one."""
    kept = {
        name: row for name, row in _vocabulary(BERT).items() if name.isascii() and not re.fullmatch(r"\[.+\]", name)
    }
    cased, cased_vectors = _vocabulary(ROBERTA), _input_vectors(ROBERTA)
    # "Ġ" is RoBERTa's space.
    rows = torch.tensor([cased.get(f"Ġ{name.title()}", -1) for name in kept])
    with_capital = cased_vectors[rows] * (rows >= 0)[:, None]
    vectors = _reduced(torch.cat([_input_vectors(BERT)[list(kept.values())], with_capital], dim=1))

    seen = Counter(word for text in prose for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+", text))
    counts = torch.tensor([[seen[name], seen[name.title()], seen[name.upper()]] for name in kept]).float()
    total = counts.sum(1, keepdim=True)
    is_listed = torch.tensor([[f"Ġ{form}" in cased for form in (name, name.title())] for name in kept]).float()
    habits = torch.cat([4 * (counts + 0.3) / (total + 0.9) - 4 / 3, total.log1p() / 2 - 1, 2 * is_listed - 1], dim=1)
    return Pieces.of(
        [name.removeprefix("#") if name[:2] == "##" else name for name in kept], torch.cat([vectors, 3 * habits], dim=1)
    )


def script_of(folded: str) -> str | None:
    return next((script for script, word in _WORD_OF.items() if word.fullmatch(folded)), None)


def _names_of(spelling: str, folded: str) -> list[str]:
    """What one of XLM's pieces is called here. "▁" is its space."""
    script = script_of(folded)
    if script is None:
        return [folded] if len(folded) == 1 or folded.isascii() and folded.isdigit() and len(folded) < 3 else []
    if script in UNSPACED:
        return [folded]
    if script == "katakana" or len(folded) == 1:
        return [folded, f"#{folded}"]
    return [folded if spelling.startswith("▁") else f"#{folded}"]


def _cut(word: str, script: str, names: Container[str]) -> Iterator[str]:
    """The longest piece, again and again."""
    at = 0
    while at < len(word):
        mark = "#" * (at > 0 and script not in UNSPACED)
        end = next(
            (end for end in range(min(len(word), at + _LONGEST_PIECE), at, -1) if mark + word[at:end] in names), at + 1
        )
        yield mark + word[at:end]
        at = end


def multilingual(texts: Iterable[str], bridge: Bridge) -> Pieces:
    """The pieces of XLM-R that the texts use most, folded as keys are, with how likely each is to have a capital."""
    spellings, log_probabilities = zip(*_vocabulary(XLM), strict=True)
    sources: dict[str, list[int]] = defaultdict(list)
    for row, folded in enumerate(bridge.fold([spelling.removeprefix("▁") for spelling in spellings])):
        for name in _names_of(spellings[row], folded or ""):
            sources[name].append(row)

    words = Counter(word for text in texts for word in re.findall(r"[^\s\d!-/:-@]{1,40}", text))
    used: Counter[str] = Counter()
    for folded, count in zip(bridge.fold(list(words)), words.values(), strict=True):
        for script, pattern in _WORD_OF.items():
            for name in (name for word in pattern.findall(folded or "") for name in _cut(word, script, sources)):
                used[name] += count
    # A Thai cluster is a token, though XLM has few as pieces. It gets the mean of the words that have it.
    thai = [(name, list(rows)) for name, rows in sources.items() if script_of(name) == "thai"]
    whole = {name for name, _ in thai}
    for name, rows in thai:
        for cluster in _THAI_CLUSTER.findall(name):
            used[cluster] += 1
            if cluster not in whole:
                sources[cluster] += rows

    def worth(name: str) -> float:
        # The texts are few, and a word's general frequency says most where a script has many letters or little text.
        bonus = 1.5 * (script_of(name.removeprefix("#")) not in ("latin", "cyrillic", None))
        return float(
            max(log_probabilities[row] for row in sources[name]) + 4 * (used[name] > 0) + min(used[name], 5) / 2 + bonus
        )

    names = sorted(sorted(sources, key=worth, reverse=True)[:MOST_PIECES])
    table = torch.cat([_input_vectors(XLM), _input_vectors(ALIGNED)[: len(spellings)]], dim=1)
    odds = torch.tensor(log_probabilities)
    vectors = torch.stack([odds[sources[name]].softmax(0) @ table[sources[name]] for name in names])
    # Without its script's mean, a word lies nearer to its translations.
    scripts = [script_of(name.removeprefix("#")) for name in names]
    for script in SCRIPTS:
        is_of_script = torch.tensor([each == script for each in scripts])
        vectors[is_of_script] -= vectors[is_of_script].mean(0)

    def habits(name: str) -> list[float]:
        small, capital = (
            max(
                (log_probabilities[row] for row in sources[name] if spellings[row].islower() == is_small),
                default=_UNSEEN_LOG_PROBABILITY,
            )
            for is_small in (True, False)
        )
        has_case = name.islower()
        return [
            (max(small, capital) + 12) / 2,
            has_case * max(-2, min(2, (capital - small) / 2)),
            float(name[0] == "#"),
        ]

    return Pieces.of(names, torch.cat([_reduced(vectors), 3 * torch.tensor([habits(name) for name in names])], dim=1))
