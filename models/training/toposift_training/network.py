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
PIECE_FEATURES, UNKNOWN_PIECE = 2, 1
MASKS = 1 << 22


@dataclass(frozen=True)
class Shape:
    width: int = 96
    taps: tuple[tuple[int, ...], ...] = ((-1, 0, 1), (-3, 0, 3), (-2, 0, 2), (-1, 0, 1))
    # The layers that also read another occurrence of the same word.
    echo_layers: tuple[int, ...] = (3,)


def _rounded(values: Tensor, step: float) -> Tensor:
    """Rounds on the way forward only, so that training feels the quantisation."""
    return values + ((values / step).round() * step - values).detach()


class Rows(nn.Module):
    """A vector for each value of each feature. A piece's is a projection of what was known of it before."""

    def __init__(self, vectors: Tensor, sizes: list[int], width: int, scale: float) -> None:
        super().__init__()
        self.vectors = vectors
        self.firsts = torch.tensor(np.cumsum([0, *sizes[PIECE_FEATURES:-1]]))
        self.projection = nn.Parameter(torch.randn(vectors.shape[1], width) * 2 * scale / vectors.shape[1] ** 0.5)
        self.unknown = nn.Parameter(torch.zeros(width))
        self.others = nn.Parameter(torch.randn(sum(sizes[PIECE_FEATURES:]), width) * scale / 4)

    def of_pieces(self, pieces: Tensor) -> Tensor:
        return self.vectors[pieces] @ self.projection + (pieces == UNKNOWN_PIECE)[:, None] * self.unknown

    def all(self) -> Tensor:
        return torch.cat([self.of_pieces(torch.arange(len(self.vectors))), self.others]).detach()

    def forward(self, features: Tensor, limit: float) -> Tensor:
        pieces, where = features[:, :PIECE_FEATURES].unique(return_inverse=True)
        rows = nn.functional.hardtanh(torch.cat([self.others, self.of_pieces(pieces)]), -limit, limit)
        index = torch.cat([where + len(self.others), features[:, PIECE_FEATURES:] + self.firsts], dim=1)
        return nn.functional.embedding_bag(index, rows, mode="sum")


def _sources(table: Table, tokens: Array, taps: tuple[int, ...], reads_echo: bool) -> Array:
    """The tokens that a layer reads for each of `tokens`; -1 beyond the block."""
    offsets = np.array(taps)
    is_inside = (offsets >= table.to_start[tokens, None]) & (offsets < table.to_end[tokens, None])
    sources = np.where(is_inside, tokens[:, None] + offsets, -1)
    echoes = np.where(table.to_echo[tokens] == 0, -1, tokens + table.to_echo[tokens])
    return np.column_stack([sources, echoes]) if reads_echo else sources


class Network(nn.Module):
    def __init__(self, vectors: Tensor, sizes: list[int], shape: Shape, dropout: float) -> None:
        super().__init__()
        self.shape, self.is_quantised = shape, False
        self.masks = nn.functional.dropout(torch.ones(MASKS), dropout)
        width = shape.width
        self.rows = Rows(vectors, sizes, width, scale=0.2)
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
            draws = torch.rand(len(features), 2)
            features[draws[:, 0] < 0.06, :PIECE_FEATURES] = torch.tensor([UNKNOWN_PIECE, 0])
            features[draws[:, 1] < 0.04, -3:] = 0
        return features

    def _activation(self, values: Tensor) -> Tensor:
        values = nn.functional.hardtanh(values, -127 * STEP, 127 * STEP)
        return _rounded(values, STEP) if self.is_quantised else values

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
