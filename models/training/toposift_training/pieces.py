"""The vocabulary, and what is known of each piece before training."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor

SOURCE = "google-bert/bert-base-uncased"
COMPONENTS = 224


@dataclass
class Pieces:
    # The first two are nameless: "no piece" and "unknown". One that continues a word starts with "#".
    names: list[str]
    vectors: Tensor


def build(prose: Iterable[str]) -> Pieces:
    """BERT's input vectors, reduced by PCA, and how often prose gives each word a capital."""
    from transformers import AutoModel, AutoTokenizer

    vocabulary = AutoTokenizer.from_pretrained(SOURCE).get_vocab()
    kept = sorted((i, name) for name, i in vocabulary.items() if name.isascii() and not re.fullmatch(r"\[.+\]", name))
    table = AutoModel.from_pretrained(SOURCE, num_hidden_layers=0).get_input_embeddings().weight.detach()
    vectors = torch.nn.functional.normalize(table[[i for i, _ in kept]] - table.mean(0), dim=1)
    vectors -= vectors.mean(0)
    variances, directions = torch.linalg.eigh(vectors.T @ vectors)
    # Half whitened: the first components would otherwise drown the rest.
    vectors = vectors @ directions[:, -COMPONENTS:] / variances[-COMPONENTS:] ** 0.25
    vectors /= vectors.std()

    seen = Counter(word for text in prose for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+", text))
    counts = torch.tensor([[seen[name], seen[name.title()], seen[name.upper()]] for _, name in kept]).float()
    total = counts.sum(1, keepdim=True)
    habits = torch.cat([4 * (counts + 0.3) / (total + 0.9) - 4 / 3, total.log1p() / 2 - 1], dim=1)
    vectors = torch.cat([vectors, 3 * habits], dim=1)
    names = ["", "", *(name[1:] if name.startswith("##") else name for _, name in kept)]
    return Pieces(names, torch.cat([torch.zeros(2, vectors.shape[1]), vectors]))
