"""The gate and the network, in PyTorch. src/tagger/ runs the same in int8."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from .corpora import CONVENTIONS, TYPES
from .crf import TAGS
from .table import Array, Table

KINDS = 10
# The size of one int8 step, of the activations and of the rows that sum to the input.
STEP, ROW_STEP = 1 / 16, 1 / 32
UNKNOWN_PIECE = 1
MASKS = 1 << 22


@dataclass(frozen=True)
class Shape:
    width: int = 64
    taps: tuple[tuple[int, ...], ...] = ((-1, 0, 1), (-2, 0, 2), (-1, 0, 1))
    # The layers that also read another occurrence of the same word.
    echo_layers: tuple[int, ...] = (2,)
    # The units of a hidden layer between a piece's vector and its row. Rows are stored, so the device never runs it.
    hidden: int = 0


class Layout:
    """A part's features, of which the first few are pieces, and where their rows lie."""

    def __init__(self, features: list[tuple[str, int]], vectors: Tensor) -> None:
        self.names, self.sizes = [name for name, _ in features], [size for _, size in features]
        self.vectors, self.pieces = vectors, self.sizes.count(0)
        self.first_rows = np.array([0] * self.pieces + list(np.cumsum([len(vectors), *self.sizes[self.pieces : -1]])))
        self.of_spelling = [at for at, name in enumerate(self.names) if name in ("prefix", "suffix")]
        self.of_gazetteer = [at for at, name in enumerate(self.names) if "match" in name or name == "at_home"]


class Rows(nn.Module):
    """A vector for each value of each feature. A piece's is a projection of what was known of it before."""

    def __init__(self, layout: Layout, width: int, scale: float, hidden: int = 0) -> None:
        super().__init__()
        self.layout, vectors = layout, layout.vectors
        self.firsts = torch.tensor(layout.first_rows[layout.pieces :] - len(vectors))
        self.into_hidden = nn.Parameter(torch.randn(vectors.shape[1], hidden) / vectors.shape[1] ** 0.5)
        self.from_hidden = nn.Parameter(torch.zeros(hidden, width))
        self.projection = nn.Parameter(torch.randn(vectors.shape[1], width) * 2 * scale / vectors.shape[1] ** 0.5)
        self.unknown = nn.Parameter(torch.zeros(width))
        self.others = nn.Parameter(torch.randn(sum(layout.sizes), width) * scale / 4)

    def of_pieces(self, pieces: Tensor) -> Tensor:
        vectors = self.layout.vectors[pieces]
        return (
            vectors @ self.projection
            + (vectors @ self.into_hidden).relu() @ self.from_hidden
            + (pieces == UNKNOWN_PIECE)[:, None] * self.unknown
        )

    def all(self) -> Tensor:
        return torch.cat([self.of_pieces(torch.arange(len(self.layout.vectors))), self.others]).detach()

    def forward(self, features: Tensor, limit: float) -> Tensor:
        pieces, of_pieces = features[:, : self.layout.pieces].unique(return_inverse=True)
        others, of_others = (features[:, self.layout.pieces :] + self.firsts).unique(return_inverse=True)
        rows = torch.cat([self.others.index_select(0, others), self.of_pieces(pieces)])
        rows, index = (
            nn.functional.hardtanh(rows, -limit, limit),
            torch.cat([of_pieces + len(others), of_others], dim=1),
        )
        return nn.functional.embedding_bag(index, rows, mode="sum")


def _sources(table: Table, tokens: Array, taps: tuple[int, ...], reads_echo: bool) -> Array:
    """The tokens that a layer reads for each of `tokens`; -1 beyond the block."""
    offsets = np.array(taps)
    is_inside = (offsets >= table.to_start[tokens, None]) & (offsets < table.to_end[tokens, None])
    sources = np.where(is_inside, tokens[:, None] + offsets, -1)
    echoes = np.where(table.to_echo[tokens] == 0, -1, tokens + table.to_echo[tokens])
    return np.column_stack([sources, echoes]) if reads_echo else sources


class Network(nn.Module):
    def __init__(self, layout: Layout, shape: Shape, dropout: float) -> None:
        super().__init__()
        self.layout, self.shape = layout, shape
        self.masks = nn.functional.dropout(torch.ones(MASKS), dropout)
        width = shape.width
        self.rows = Rows(layout, width, 0.2, shape.hidden)
        inputs = [len(taps) + (layer in shape.echo_layers) for layer, taps in enumerate(shape.taps)]
        self.layers = nn.ModuleList(nn.Linear(count * width, width) for count in inputs)
        self.head = nn.Linear(width, TAGS + len(TYPES) + KINDS)
        self.additions = nn.Parameter(torch.zeros(width + 1, len(CONVENTIONS) - 1, TAGS))
        self.transitions = nn.Parameter(torch.zeros(TAGS, TAGS))

    def _dropped(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        # Drawing fresh masks would take a fifth of the time.
        masks = self.masks[int(torch.randint(MASKS // 2, ())) :][: values.numel()]
        return values * masks.view_as(values)

    def _features(self, table: Table, tokens: Array) -> Tensor:
        features = torch.from_numpy(table.features[tokens].astype(np.int64))
        if self.training:
            # Without its own word or its gazetteer match now and then, a token must be read from its context.
            draws, layout = torch.rand(len(features), 3), self.layout
            features[draws[:, 0] < 0.06, : layout.pieces] = torch.tensor([UNKNOWN_PIECE] + [0] * (layout.pieces - 1))
            features[:, layout.of_gazetteer] *= draws[:, 1:2] > 0.04
            features[:, layout.of_spelling] *= draws[:, 2:] > 0.2
        return features

    def _activation(self, values: Tensor) -> Tensor:
        return nn.functional.hardtanh(values, -127 * STEP, 127 * STEP)

    def forward(self, table: Table, targets: Array) -> Tensor:
        """The targets' scores. As on the device, each layer computes only the tokens that the next one reads."""
        tokens, gathers = targets, []
        for layer, taps in reversed(list(enumerate(self.shape.taps))):
            sources = _sources(table, tokens, taps, layer in self.shape.echo_layers)
            needed, where = np.unique(np.append(sources, -1), return_inverse=True)
            gathers.append(torch.from_numpy(where[:-1]))
            tokens = needed[1:]
        states = self._dropped(self._activation(self.rows(self._features(table, tokens), 127 * ROW_STEP)))
        for linear, taps, gather in zip(self.layers, self.shape.taps, reversed(gathers), strict=True):
            inputs = nn.functional.pad(states, (0, 0, 1, 0)).index_select(0, gather).view(-1, linear.in_features)
            own = states.index_select(0, gather.view(len(inputs), -1)[:, taps.index(0)] - 1)
            states = self._activation(own + self._dropped(linear(inputs).relu()))
        additions = torch.einsum("tw,wcs->tcs", nn.functional.pad(states, (0, 1), value=1.0), self.additions)
        convention = torch.from_numpy(table.convention[targets].astype(np.int64))
        addition = nn.functional.pad(additions, (0, 0, 1, 0))[torch.arange(len(targets)), convention]
        return torch.add(self.head(states), nn.functional.pad(addition, (0, len(TYPES) + KINDS)))
