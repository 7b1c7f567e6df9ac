"""The folder where training keeps each finished step, so that a run can be taken up again."""

from __future__ import annotations

import pickle
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from . import augment, bulletins, contests, corpora, export, languages, pieces, routing
from .bridge import Bridge
from .contests import Contest
from .corpora import Doc
from .english import English
from .geonames import World
from .multilingual import Multilingual
from .native_names import SPELLINGS
from .network import Network
from .texts import Text

T = TypeVar("T")
# How much of each corpus's addition joins the shared output layer, and a bias toward "no name".
Head = tuple[dict[str, float], float]
PLAIN_HEAD: Head = ({}, 0.0)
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
    "scope": "news, reports, tweets and field messages in English and 17 other languages",
    "sources": [
        *(name.split("/")[1] for name in (*corpora.GOLD, "train/idrisi-d", "train/wiktor")),
        *languages.GOLD,
        "ntrex",
        "ht-messages",
    ],
    "credits": [
        f"Piece vectors derive from {pieces.BERT} and {pieces.ALIGNED} (Apache-2.0).",
        f"They also derive from {pieces.ROBERTA} and {pieces.XLM} (MIT).",
        "The authors and annotators of each corpus are credited in models/README.md.",
    ],
}


@dataclass
class Workshop:
    corpora: Path
    languages: Path
    geonames: Path
    # Dumps of villages, and extracts of OpenStreetMap.
    stacked: list[Path]
    folder: Path
    bridge: Bridge

    def kept(self, name: str, make: Callable[[], T]) -> T:
        path = self.folder / f"{name}.pickle"
        if not path.exists():
            path.with_suffix(".part").write_bytes(pickle.dumps(make()))
            path.with_suffix(".part").rename(path)
        result: T = pickle.loads(path.read_bytes())
        return result

    @cached_property
    def world(self) -> World:
        return World(self.geonames, [path for path in self.stacked if path.suffix == ".zip"])

    @cached_property
    def english(self) -> English:
        return English(self)

    @cached_property
    def multilingual(self) -> Multilingual:
        return Multilingual(self)

    @cached_property
    def stacked_packs(self) -> list[Path]:
        packs = []
        for name, suffix in (("villages", ".zip"), ("streets", ".pbf")):
            if sources := [path for path in self.stacked if path.suffix == suffix]:
                packs.append(self.folder / f"{name}.pack")
                if not packs[-1].exists():
                    self.bridge.build_pack(sources, packs[-1])
        return packs

    def dev_file(self, name: str) -> Path:
        path = self.folder / "dev" / f"{name}.jsonl"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            is_foreign = name in languages.GOLD
            docs = languages.load(self.languages, name) if is_foreign else corpora.load(self.corpora, f"train/{name}")
            corpora.write_lines(path, (doc for doc in docs if doc["dev"]))
        return path

    @cached_property
    def routing(self) -> Doc:
        def train() -> Doc:
            rng = random.Random(0)
            by_language: dict[str, list[Text]] = defaultdict(list)
            for name in languages.GOLD:
                by_language[name[:2]] += self.multilingual.gold(name, False)
            for language, lines in self.multilingual.unlabelled():
                by_language[language] += [Text(line.encode(), []) for line in lines]
            latin = [texts for language, texts in by_language.items() if language not in SPELLINGS]
            others = [self.english.describe(texts + list(augment.recased(texts[::4], rng)), rng) for texts in latin]
            english = [self.english.table(name) for name in self.english.gate_ingredients]
            return routing.train(english, others, self.english.layout)

        return self.kept("routing", train)

    def pack(
        self,
        name: str,
        english: Network | None = None,
        multilingual: Network | None = None,
        heads: tuple[Head, Head] = (PLAIN_HEAD, PLAIN_HEAD),
        ranker: Doc = PLAIN_RANKER,
    ) -> Path:
        """A part that is not given finds nothing."""
        parts, model = self.folder / "parts" / name, self.folder / f"{name}.model"
        for course, network, head in zip(
            (self.english, self.multilingual), (english, multilingual), heads, strict=True
        ):
            (parts / course.name).mkdir(parents=True, exist_ok=True)
            export.write_tagger(parts / course.name, *((network, course.gate) if network else course.blank), head)
            export.write_json(parts / course.name / "pieces.json", course.pieces.names)
        routes = self.routing if english or multilingual else {"pieces": [], "suffixes": []}
        for part, value in (("about", ABOUT), ("ranker", ranker), ("routing", routes)):
            export.write_json(parts / f"{part}.json", value)
        self.bridge.pack(parts, model)
        return model

    @cached_property
    def blank_model(self) -> Path:
        """An untrained model, since the Rust code needs its vocabularies to compute features."""
        return self.kept("blank", lambda: self.pack("blank"))

    def contests(self, model: Path, held_out: bool) -> list[Contest]:
        """The ranker's data: from the documents to train on, or else from the development slice."""
        found: list[Contest] = []
        rng = random.Random(held_out)
        for name, weight in contests.CORPORA.items():
            docs = corpora.read_lines(self.dev_file(name)) if held_out else self.english.docs(f"train/{name}", False)
            docs = [doc for doc in docs if doc.get("geocoded", True) and doc["toponyms"]]
            found += contests.gather(name, docs, weight, self.bridge, model)
            found += contests.gather(name, list(contests.with_homes(docs, rng)), weight / 2, self.bridge, model)
        made_up = list(bulletins.write(self.world, 800 if held_out else 5000, rng))
        found += contests.gather("bulletins", made_up, 0.25, self.bridge, model)
        # The corpora seldom name a district or a hospital on its own, and then mostly one that the gazetteer lacks.
        made_up = list(bulletins.write_lone_names(self.world, 400 if held_out else 3000, rng))
        return [*found, *contests.gather("lone names", made_up, 0.5, self.bridge, model)]
