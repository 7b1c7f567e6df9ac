"""The gate: a linear model of a token and its neighbours, which spares the network most of a text."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import torch

from .network import Layout, Rows
from .table import Array, Table

STEP = 1 / 16


@dataclass
class Gate:
    # For each row: what it adds to the token before, to its own and to the one after.
    rows: Array
    firsts: Array
    threshold: int = 0

    def scores(self, table: Table) -> Array:
        sums = np.zeros((len(table.features), 3), np.int16)
        for column, first in zip(table.features.T, self.firsts, strict=True):
            sums += self.rows[first:][column]
        return np.asarray(
            sums[:, 1] + np.roll(sums[:, 2], 1) * (table.to_start < 0) + np.roll(sums[:, 0], -1) * (table.to_end > 1)
        )

    def passing(self, recall: float, table: Table) -> Gate:
        """With the threshold that lets this share of the table's names' tokens through."""
        of_names = self.scores(table)[table.labelled & (table.inside > 0.5)]
        return replace(self, threshold=int(np.quantile(of_names, 1 - recall)))

    def is_open(self, table: Table) -> Array:
        return np.asarray((self.scores(table) >= self.threshold) & table.taggable)


def train(table: Table, layout: Layout, steps: int = 1000, batch: int = 6000) -> Gate:
    torch.manual_seed(0)
    rng, rows = np.random.default_rng(0), Rows(layout, width=3, scale=0.01)
    names, others = (np.flatnonzero(table.labelled & ((table.inside > 0.5) == wanted)) for wanted in (True, False))
    groups = [{"params": [rows.projection], "lr": 0.01}, {"params": [rows.others, rows.unknown], "lr": 0.05}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 1 - step / steps)
    for _ in range(steps):
        # Half are names, as a miss costs far more than a needless look.
        tokens = np.concatenate([rng.choice(names, batch // 2), rng.choice(others, batch // 2)])
        around = np.concatenate([(tokens + 1) % len(table.features), tokens, tokens - 1])
        sums = rows(torch.from_numpy(table.features[around].astype(np.int64)), 127 * STEP).view(3, batch, 3)
        present = np.stack([table.to_end[tokens] > 1, np.ones(batch, bool), table.to_start[tokens] < 0])
        scores = (sums.diagonal(dim1=0, dim2=2).T * torch.from_numpy(present)).sum(0)
        is_name = (torch.arange(batch) < batch // 2).float()
        torch.autograd.backward(torch.nn.functional.binary_cross_entropy_with_logits(scores, is_name))
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return Gate((rows.all() / STEP).round().clamp(-127, 127).numpy().astype(np.int8), layout.first_rows)
