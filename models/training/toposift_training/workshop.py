"""The folder where training keeps each finished step, so that a run can be taken up again."""

from __future__ import annotations

import pickle
import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from . import augment, bulletins, contests, corpora, export, field, gate, pieces, relabel, student, table, texts
from .bridge import Bridge
from .contests import Contest
from .corpora import Doc
from .gate import Gate
from .geonames import World
from .network import Network, Shape
from .student import Recipe, Runs
from .table import Table
from .texts import Text

T = TypeVar("T")
# How much of each corpus's addition joins GeoWebNews's output layer, and a bias toward "no name".
Head = tuple[dict[str, float], float]

GOLD_INGREDIENTS = {
    "geowebnews": ["train/geowebnews"],
    "lgl": ["train/lgl"],
    "reports": ["train/humset", "train/semeval2019"],
    "tweets": ["train/geocorpora", "train/idrisi-r", "train/harvey2017", "train/humaid1000", "train/covid1000"],
    "outside": [name for name in corpora.GOLD if name.startswith("ner/")],
}
GATE_INGREDIENTS = ("teacher", "teacher_recased", *GOLD_INGREDIENTS, "gold_recased", "swapped_names", "field")
PROSE = ("text/bbc-news", "text/abc-rural-science", "text/wmt-news", "text/factbook", "ner/worldwide", "train/wiktor")
# A ranker without trees: the shortlist's own order.
PLAIN_RANKER = {
    "features": [],
    "trees": [],
    "nodes": [],
    "start": [2.5, 1.2],
    "abstain_below": 0.0,
    "calibration": [[0, 1, 0], [0, 1, 0]],
}
ABOUT = {
    "scope": "English news, reports, tweets and field messages",
    "sources": [name.split("/")[1] for name in (*corpora.GOLD, "train/idrisi-d", "train/wiktor")],
    "credits": [
        f"Piece vectors derive from {pieces.SOURCE} (Apache-2.0); distilled from FacebookAI/roberta-base (MIT).",
        "The authors and annotators of each corpus are credited in models/README.md.",
    ],
}


class Workshop:
    def __init__(self, corpora_folder: Path, geonames: Path, folder: Path, bridge: Bridge, with_dev: bool) -> None:
        self.corpora, self.geonames, self.folder, self.bridge = corpora_folder, geonames, folder, bridge
        self.with_dev = with_dev
        self.sizes = [size for _, size in bridge.schema["tagger"]]
        self.teacher_labels = folder / "teacher-labels.jsonl"
        folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def held_out(self) -> Workshop:
        """The same, without the development slice."""
        return Workshop(self.corpora, self.geonames, self.folder, self.bridge, False) if self.with_dev else self

    def kept(self, name: str, make: Callable[[], T]) -> T:
        path = self.folder / f"{name}.pickle"
        if not path.exists():
            path.with_suffix(".part").write_bytes(pickle.dumps(make()))
            path.with_suffix(".part").rename(path)
        result: T = pickle.loads(path.read_bytes())
        return result

    @cached_property
    def world(self) -> World:
        return World(self.geonames)

    @cached_property
    def pieces(self) -> pieces.Pieces:
        prose = (doc["text"] for name in PROSE for doc in corpora.read_lines(self.corpora / f"{name}.jsonl.gz"))
        return self.kept("pieces", lambda: pieces.build(prose))

    def docs(self, name: str) -> list[Doc]:
        """A corpus's documents to train on."""
        return [doc for doc in corpora.load(self.corpora, name) if self.with_dev or not doc["dev"]]

    def dev_file(self, name: str) -> Path:
        path = self.folder / "dev" / f"{name}.jsonl"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            corpora.write_lines(path, (doc for doc in corpora.load(self.corpora, f"train/{name}") if doc["dev"]))
        return path

    def pack(self, name: str, network: Network, of: Gate, head: Head, ranker: Doc) -> Path:
        parts, model = self.folder / "parts" / name, self.folder / f"{name}.model"
        parts.mkdir(parents=True, exist_ok=True)
        export.write_tagger(parts, network, of, self.bridge.schema, head)
        for part, value in (("pieces", self.pieces.names), ("about", ABOUT), ("ranker", ranker)):
            export.write_json(parts / f"{part}.json", value)
        self.bridge.pack(parts, model)
        return model

    @cached_property
    def blank_model(self) -> Path:
        """An untrained model, since the Rust code needs its vocabulary to compute features."""
        network = Network(self.pieces.vectors, self.sizes, Shape(), 0.0)
        shut = Gate(
            np.zeros((len(network.rows.all()), 3), np.int8), gate.first_rows(len(self.pieces.names), self.sizes)
        )
        return self.pack("blank", network, shut, ({}, 0.0), PLAIN_RANKER)

    def gold(self, *ingredients: str) -> list[Text]:
        found: list[Text] = []
        for name in (name for ingredient in ingredients for name in GOLD_INGREDIENTS[ingredient]):
            docs = self.docs(name)
            ids = sorted({toponym["geonameid"] for doc in docs for toponym in doc["toponyms"]} - {None})
            found += texts.from_gold(name, docs, self.bridge.kinds(self.blank_model, ids))
        return found

    def _texts(self, ingredient: str) -> Iterable[Text]:
        rng = random.Random(ingredient)
        match ingredient:
            case "teacher":
                return texts.from_teacher(self.corpora, self.teacher_labels)
            case "teacher_recased":
                return augment.recased(self._texts("teacher"), rng)
            case "gold_recased":
                others = [text for text in self.gold("reports", "tweets", "outside") if rng.random() < 0.35]
                return augment.recased(self.gold("geowebnews", "lgl") * 2 + self.gold("geowebnews") * 2 + others, rng)
            case "swapped_names":
                others = [text for text in self.gold("reports", "tweets") if rng.random() < 0.4]
                return augment.swapped_names(
                    self.gold("geowebnews") * 4 + self.gold("lgl") * 2 + others, self.world, rng
                )
            case "swapped_heads":
                return augment.swapped_heads(
                    self.docs("train/geowebnews") * 3, self.gold("geowebnews") * 3, self.world, rng
                )
            case "field":
                entities = (
                    entity
                    for doc in self.docs("ner/worldwide") + self.docs("ner/wikigold")
                    for entity in doc["entities"]
                )
                people = sorted({entity["text"] for entity in entities if entity["type"] in ("Person", "PER")})
                return field.messages(self.world, people, 20_000, rng)
            case _:
                return self.gold(ingredient)

    def table(self, ingredient: str) -> Table:
        has_gold = ingredient not in ("teacher", "teacher_recased", "outside", "field", "ensemble", "similar")
        path = self.folder / f"{ingredient}{'+dev' * (self.with_dev and has_gold)}.npz"
        if not path.exists():
            self._table(ingredient).save(path)
        return Table.load(path)

    def _table(self, ingredient: str) -> Table:
        if ingredient == "similar":
            gold = Table.join([self.held_out.table(name) for name in GOLD_INGREDIENTS if name != "outside"])
            return relabel.keep_similar(self.table("outside"), gold, self.bridge.schema)
        if ingredient == "ensemble":
            members = [self.held_out.tagger(replace(student.TRIAL, seed=seed)) for seed in range(3)]
            return relabel.by_ensemble(self.table("teacher"), members, self.gate)
        return table.build(list(self._texts(ingredient)), self.bridge, self.blank_model)

    @cached_property
    def gate(self) -> Gate:
        def train() -> Gate:
            return gate.train(
                Table.join([self.held_out.table(name) for name in GATE_INGREDIENTS]), self.pieces.vectors, self.sizes
            )

        return self.kept("gate", train)

    def tagger(self, recipe: Recipe) -> Network:
        """Recipes that differ only in their finish share their first phase."""

        def phase(of: Workshop, is_finish: bool) -> dict[str, torch.Tensor]:
            tables, runs, offset = [of.table(ingredient) for ingredient in recipe.mixture], {}, 0
            for ingredient, part in zip(recipe.mixture, tables, strict=True):
                is_target = part.labelled & (self.gate.is_open(part) | (part.inside > 0.5))
                runs[ingredient] = Runs(is_target, part.to_start, offset)
                offset += len(is_target)
            torch.manual_seed(recipe.seed + is_finish)
            return dict(student.train(network, Table.join(tables), runs, recipe, is_finish).state_dict())

        torch.manual_seed(recipe.seed)
        network = Network(self.pieces.vectors, self.sizes, recipe.shape, recipe.dropout)
        network.load_state_dict(self.kept(f"start-{recipe.name(False)}", lambda: phase(self.held_out, False)))
        name = f"tagger-{recipe.name(True)}{'+dev' * self.with_dev}"
        network.load_state_dict(self.kept(name, lambda: phase(self, True)))
        network.eval()
        return network

    def contests(self, model: Path, held_out: bool) -> list[Contest]:
        """The ranker's data: from the documents to train on, or else from the development slice."""
        found: list[Contest] = []
        rng = random.Random(held_out)
        for name, weight in contests.CORPORA.items():
            docs = corpora.read_lines(self.dev_file(name)) if held_out else self.docs(f"train/{name}")
            docs = [doc for doc in docs if doc.get("geocoded", True) and doc["toponyms"]]
            found += contests.gather(name, docs, weight, self.bridge, model)
            found += contests.gather(name, list(contests.with_homes(docs, rng)), weight / 2, self.bridge, model)
        made_up = list(bulletins.write(self.world, 800 if held_out else 5000, rng))
        found += contests.gather("bulletins", made_up, 0.25, self.bridge, model)
        # The corpora seldom name a district or a hospital on its own, and then mostly one that the gazetteer lacks.
        made_up = list(bulletins.write_lone_names(self.world, 400 if held_out else 3000, rng))
        return [*found, *contests.gather("lone names", made_up, 0.5, self.bridge, model)]
