"""Trains one network in two phases, of which the finish leans on gold and averages its checkpoints."""

from __future__ import annotations

import copy
import hashlib
import time
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from . import crf
from .corpora import TYPES
from .crf import TAGS
from .network import Network, Shape
from .table import Array, Table

RUNS_A_CHUNK = 4
TARGETS_A_BATCH = 400
MAX_RUN = 16


@dataclass(frozen=True)
class Recipe:
    # Each ingredient's share of the tokens: at first, and in the finish.
    mixture: dict[str, tuple[float, float]]
    shape: Shape
    steps: int
    finish: float = 0.2
    learning_rate: float = 3e-3
    dropout: float = 0.1
    seed: int = 0

    def name(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


class Runs:
    """The runs of tokens that get past the gate, which are all that the network is trained on."""

    def __init__(self, is_target: Array, to_start: Array, offset: int = 0) -> None:
        self.tokens = np.flatnonzero(is_target)
        is_first = (np.diff(self.tokens, prepend=-2) > 1) | (to_start[self.tokens] == 0)
        self.bounds = np.append(np.flatnonzero(is_first), len(self.tokens))
        self.tokens += offset

    def take(self, runs: Array) -> tuple[Array, Array]:
        """The tokens of these runs, and the runs' lengths."""
        starts, lengths = self.bounds[runs], self.bounds[runs + 1] - self.bounds[runs]
        return self.tokens[
            np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
        ], lengths

    def draw(self, targets: float, rng: np.random.Generator) -> tuple[Array, Array]:
        """Neighbouring runs come together, as they share the work of the lower layers."""
        chunks = int(targets * len(self.bounds) / len(self.tokens) / RUNS_A_CHUNK + rng.random())
        runs = (rng.integers(len(self.bounds) - RUNS_A_CHUNK, size=(chunks, 1)) + np.arange(RUNS_A_CHUNK)).ravel()
        return self.take(runs[self.bounds[runs + 1] - self.bounds[runs] <= MAX_RUN])


def _loss(network: Network, table: Table, targets: Array, lengths: Array) -> Tensor:
    inside, linked, types = (torch.from_numpy(of[targets]).float() for of in (table.inside, table.linked, table.types))
    tags, type_scores, kind_scores = network(table, targets).tensor_split([TAGS, TAGS + len(TYPES)], dim=1)
    # A share is matched; of several allowed types, any will do.
    log_shares = type_scores.log_softmax(1)
    any_allowed = (log_shares - 1e4 * (1 - types)).logsumexp(1)
    type_loss = -torch.where(types.sum(1) > 1.5, any_allowed, (types * log_shares).sum(1))
    kinds = torch.from_numpy(table.kind[targets]).long()
    kind_loss = torch.nn.functional.cross_entropy(kind_scores, kinds, ignore_index=-1, reduction="sum")
    tag_loss = crf.loss(tags, network.transitions, torch.from_numpy(lengths), inside, linked)
    total = tag_loss + 0.5 * (type_loss * inside).sum() + 0.1 * kind_loss
    # The penalty keeps what the corpora agree on in the shared output layer.
    return torch.add(total / TARGETS_A_BATCH, 2e-3 * network.additions.square().sum())


def train(network: Network, table: Table, runs: dict[str, Runs], recipe: Recipe, is_finish: bool) -> Network:
    """One of the two phases. The learning rate falls in one line over both."""
    rng = np.random.default_rng([recipe.seed, is_finish])
    network.train()
    average, started, recent = copy.deepcopy(network, {id(network.layout): network.layout}), time.process_time(), 0.0
    groups = [
        {"params": [network.rows.others, network.transitions], "lr": 2 * recipe.learning_rate},
        {"params": [p for p in network.parameters() if p is not network.rows.others and p is not network.transitions]},
    ]
    optimizer = torch.optim.AdamW(groups, lr=recipe.learning_rate, weight_decay=0.05, fused=True)
    border = int(recipe.steps * (1 - recipe.finish))
    steps = range(border, recipe.steps) if is_finish else range(border)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda done: min((done + 1) / 100, 1.1 - (steps.start + done) / recipe.steps)
    )
    shares = {name: phases[is_finish] for name, phases in recipe.mixture.items()}
    for done, step in enumerate(steps):
        drawn = [runs[name].draw(TARGETS_A_BATCH * share / sum(shares.values()), rng) for name, share in shares.items()]
        loss = _loss(network, table, *(np.concatenate(parts) for parts in zip(*drawn, strict=True)))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if is_finish and done % 10 == 0:
            for mean, now in zip(average.parameters(), network.parameters(), strict=True):
                # Later checkpoints weigh more, in proportion to their number.
                mean.data.lerp_(now.data, 2 / (done // 10 + 2))
        recent += (loss.item() - recent) / min(done + 1, 200)
        if step % 1000 == 999:
            print(f"student: step {step + 1}, loss {recent:.4f}, {time.process_time() - started:.0f} s", flush=True)
    return average if is_finish else network
