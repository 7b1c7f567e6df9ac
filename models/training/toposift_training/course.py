"""What the tagger's two parts share: ingredients become tables, and tables a gate and a network."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch

from . import gate, student, table
from .gate import Gate
from .network import Layout, Network, Shape
from .pieces import Pieces
from .student import Recipe, Runs
from .table import Table
from .texts import Text

if TYPE_CHECKING:
    from .workshop import Workshop

# The share of texts that are read with villages and streets stacked on the world pack.
STACKED = 0.3


class Course(ABC):
    # As the bridge calls this part.
    name: str
    # The ingredients that people labelled, and the share of their names' tokens that the gate must let through.
    gold_ingredients: tuple[str, ...]
    gate_recall: float
    # Those that the gate learns from, and those that the development slice adds nothing to.
    gate_ingredients: tuple[str, ...]
    without_gold: tuple[str, ...]

    def __init__(self, shop: Workshop) -> None:
        self.shop = shop

    @abstractmethod
    def make_pieces(self) -> Pieces: ...

    @abstractmethod
    def texts(self, ingredient: str, with_dev: bool, rng: random.Random) -> Iterable[Text]: ...

    @cached_property
    def pieces(self) -> Pieces:
        return self.shop.kept(f"{self.name}-pieces", self.make_pieces)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.shop.bridge.schema[self.name], self.pieces.vectors)

    @cached_property
    def blank(self) -> tuple[Network, Gate]:
        network = Network(self.layout, Shape(width=16), 0.0)
        return network, Gate(np.zeros((len(network.rows.all()), 3), np.int8), self.layout.first_rows, threshold=1)

    def table(self, ingredient: str, with_dev: bool = False) -> Table:
        with_dev &= ingredient not in self.without_gold
        path = self.shop.folder / f"{self.name}-{ingredient}{'+dev' * with_dev}.npz"
        if not path.exists():
            self.make_table(ingredient, with_dev).save(path)
        return Table.load(path)

    def make_table(self, ingredient: str, with_dev: bool) -> Table:
        rng = random.Random(ingredient)
        return self.describe(self.texts(ingredient, with_dev, rng), rng)

    def describe(self, texts: Iterable[Text], rng: random.Random) -> Table:
        shop = self.shop
        texts = [replace(text, is_stacked=text.is_stacked or rng.random() < STACKED) for text in texts]
        tables = [
            table.build(chosen, shop.bridge, self.name, shop.blank_model, packs)
            for is_stacked, packs in ((False, []), (True, shop.stacked_packs))
            if (chosen := [text for text in texts if text.is_stacked == is_stacked])
        ]
        return Table.join(tables)

    @cached_property
    def gate(self) -> Gate:
        def train() -> Gate:
            # Made-up names are easier, and would drown the real ones.
            gold = [self.table(name) for name in self.gold_ingredients]
            trained = gate.train(
                Table.join(gold * 3 + [self.table(name) for name in self.gate_ingredients]), self.layout
            )
            return trained.passing(self.gate_recall, Table.join(gold))

        return self.shop.kept(f"{self.name}-gate", train)

    def network(self, recipe: Recipe, with_dev: bool = False) -> Network:
        """The development slice joins only the finish, so both networks of a recipe share their first phase."""

        def phase(is_finish: bool) -> dict[str, torch.Tensor]:
            tables, runs, offset = [self.table(name, with_dev and is_finish) for name in recipe.mixture], {}, 0
            for ingredient, part in zip(recipe.mixture, tables, strict=True):
                is_target = part.labelled & (self.gate.is_open(part) | (part.inside > 0.5))
                runs[ingredient] = Runs(is_target, part.to_start, offset)
                offset += len(is_target)
            torch.manual_seed(recipe.seed + is_finish)
            return dict(student.train(network, Table.join(tables), runs, recipe, is_finish).state_dict())

        torch.manual_seed(recipe.seed)
        network, name = Network(self.layout, recipe.shape, recipe.dropout), f"{self.name}-{recipe.name()}"
        network.load_state_dict(self.shop.kept(f"{name}-start", lambda: phase(False)))
        network.load_state_dict(self.shop.kept(f"{name}-finish{'+dev' * with_dev}", lambda: phase(True)))
        network.eval()
        return network
