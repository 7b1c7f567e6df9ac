"""Trains the model, or measures what each idea in it is worth. Each finished step is kept, and is not run again."""

from __future__ import annotations

import argparse
import shutil
from itertools import product
from pathlib import Path

import torch

from . import ablation, calibration, corpora, development, ranker
from .bridge import Bridge
from .ranker import Settings
from .student import Recipe
from .workshop import PLAIN_RANKER, Head, Workshop

# How much of the other corpora's conventions, and how much caution, the output layer may take on.
HEADS: list[Head] = [
    ({"humset": humset, "lgl": others, "geocorpora": others / 2, "idrisi": others / 2, "semeval": others / 2}, caution)
    for humset, others, caution in product((0.0, 0.2), (0.0, 0.1), (-0.2, 0.1, 0.4))
]


def teach(shop: Workshop) -> None:
    from . import teacher

    weights, unfinished = shop.folder / "teacher.pt", shop.teacher_labels.with_suffix(".part")
    if not weights.exists():
        teacher.fine_tune(shop.corpora, weights)
    teacher.label(shop.corpora, weights, shop.world.well_known_words(), unfinished)
    unfinished.rename(shop.teacher_labels)


def train(shop: Workshop, out: Path) -> None:
    """All choices are made without the development slice in training. Only then does it join the finish."""
    recipe, settings, held_out = Recipe(), Settings(), shop.held_out
    names, network = [name for name, _ in shop.bridge.schema["ranker"]], held_out.tagger(recipe)

    def merit(head: Head) -> float:
        scores = development.tagging(shop, shop.pack("trial", network, shop.gate, head, PLAIN_RANKER))
        print(head, {name: round(score, 1) for name, score in scores.items()}, flush=True)
        return development.overall(scores)

    head = max(HEADS, key=merit)
    print("chosen:", head, flush=True)
    model = shop.pack("held-out", network, shop.gate, head, PLAIN_RANKER)
    contests = held_out.contests(model, held_out=False)
    trees = ranker.stored(ranker.train(contests, names, settings), settings, calibration.IDENTITY)
    model = shop.pack("held-out", network, shop.gate, head, trees)
    news = [doc for name in ("geowebnews", "lgl") for doc in corpora.read_lines(shop.dev_file(name))]
    fitted = calibration.fit(news, shop.bridge, model)

    booster = ranker.train(contests + held_out.contests(model, held_out=True), names, settings)
    final = shop.pack("final", shop.tagger(recipe), shop.gate, head, ranker.stored(booster, settings, fitted))
    shutil.copyfile(final, out)
    print(f"wrote {out}; calibration {fitted}")


def retrain_ranker(shop: Workshop, model: Path) -> None:
    """Keeps the model's tagger, and its calibration, since no held-out text is left to fit another."""
    names, settings = [name for name, _ in shop.bridge.schema["ranker"]], Settings()
    booster = ranker.train(shop.contests(model, held_out=False) + shop.contests(model, held_out=True), names, settings)
    shop.bridge.rerank(model, ranker.stored(booster, settings, shop.bridge.ranker(model)["calibration"]), model)


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/training/train", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with train/, ner/ and text/")
    parser.add_argument("geonames", type=Path, help="the folder that the world pack is built from")
    parser.add_argument("--work", type=Path, default=Path("target/training"), help="where finished steps are kept")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "english.model")
    parser.add_argument("--ranker-only", action="store_true", help="replace just the ranker of the model at --out")
    parser.add_argument("--ablate", choices=("tagger", "ranker"), help="print a table of the model card instead")
    parser.add_argument("--binaries", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    # The matrices are too small for more threads to pay.
    torch.set_num_threads(1)
    shop = Workshop(arguments.corpora, arguments.geonames, arguments.work, Bridge(arguments.binaries), with_dev=True)
    if arguments.ablate == "ranker":
        return ablation.report_ranker(shop.held_out, arguments.out)
    if arguments.ranker_only:
        return retrain_ranker(shop.held_out, arguments.out)
    if not shop.teacher_labels.exists():
        teach(shop)
    return ablation.report_tagger(shop.held_out) if arguments.ablate else train(shop, arguments.out)


if __name__ == "__main__":
    main()
