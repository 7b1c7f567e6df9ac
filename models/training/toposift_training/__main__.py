"""Trains the model, or measures what each idea in it is worth. Each finished step is kept, and is not run again."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import mean

import torch

from . import ablation, calibration, corpora, development, english, multilingual, ranker
from .bridge import Bridge
from .ranker import Settings
from .workshop import PLAIN_HEAD, Head, Workshop

# How much of the other corpora's conventions, and how much caution, the output layer may take on.
ENGLISH_HEADS: list[Head] = [
    ({"humset": humset, "lgl": others, "geocorpora": others / 2, "idrisi": others / 2, "semeval": others / 2}, caution)
    for humset, others, caution in product((0.0, 0.2), (0.0, 0.1), (-0.2, 0.1, 0.4))
]
# Points of F1 that the development slice cannot tell apart.
TIE = 0.3
MULTILINGUAL_HEADS: list[Head] = [({}, caution) for caution in (-0.2, 0.0, 0.2)]


def best_head(
    heads: list[Head], score: Callable[[Head], dict[str, float]], overall: Callable[[dict[str, float]], float]
) -> Head:
    def merit(head: Head) -> float:
        scores = score(head)
        print(head, f"{overall(scores):.1f}", {name: round(score, 1) for name, score in scores.items()}, flush=True)
        return overall(scores)

    merits = [merit(head) for head in heads]
    # A place that is missed costs a user more than one too many, so a tie goes to the least cautious.
    tied = [at for at, each in enumerate(merits) if each > max(merits) - TIE]
    return heads[min(tied, key=lambda at: (heads[at][1], -merits[at]))]


def train(shop: Workshop, out: Path) -> None:
    """All choices are made without the development slice in training. Only then does it join the finish."""
    courses = ((shop.english, english.RECIPE), (shop.multilingual, multilingual.RECIPE))
    first, second = (course.network(recipe) for course, recipe in courses)
    heads = (
        best_head(
            ENGLISH_HEADS,
            lambda head: development.tagging(shop, shop.pack("trial", first, second, (head, PLAIN_HEAD))),
            development.overall,
        ),
        best_head(
            MULTILINGUAL_HEADS,
            lambda head: development.multilingual(shop, shop.pack("trial", first, second, (PLAIN_HEAD, head))),
            lambda scores: mean(scores.values()),
        ),
    )
    print("chosen:", heads, flush=True)

    names, settings = [name for name, _ in shop.bridge.schema["ranker"]], Settings()
    model = shop.pack("held-out", first, second, heads)
    contests = shop.contests(model, held_out=False)
    trees = ranker.stored(ranker.train(contests, names, settings), settings, calibration.IDENTITY)
    model = shop.pack("held-out", first, second, heads, trees)
    news = [doc for name in ("geowebnews", "lgl") for doc in corpora.read_lines(shop.dev_file(name))]
    fitted = calibration.fit(news, shop.bridge, model)

    booster = ranker.train(contests + shop.contests(model, held_out=True), names, settings)
    first, second = (course.network(recipe, with_dev=True) for course, recipe in courses)
    shutil.copyfile(shop.pack("final", first, second, heads, ranker.stored(booster, settings, fitted)), out)
    print(f"wrote {out}; calibration {fitted}")


def retrain_ranker(shop: Workshop, model: Path) -> None:
    """Keeps the model's tagger, and its calibration, since no held-out text is left to fit another."""
    names, settings = [name for name, _ in shop.bridge.schema["ranker"]], Settings()
    booster = ranker.train(shop.contests(model, held_out=False) + shop.contests(model, held_out=True), names, settings)
    shop.bridge.rerank(model, ranker.stored(booster, settings, shop.bridge.ranker(model)["calibration"]), model)


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/training/train", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with train/, ner/ and text/")
    parser.add_argument("languages", type=Path, help="a folder with the other languages' train/ and text/")
    parser.add_argument("geonames", type=Path, help="the folder that the world pack is built from")
    parser.add_argument(
        "stacked", type=Path, nargs="*", help="dumps of villages (.zip) and extracts (.osm.pbf) to stack"
    )
    parser.add_argument("--work", type=Path, default=Path("target/training"), help="where finished steps are kept")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "world.model")
    parser.add_argument("--ranker-only", action="store_true", help="replace just the ranker of the model at --out")
    parser.add_argument(
        "--ablate", choices=("english", "multilingual", "ranker"), help="print a table of the model card instead"
    )
    parser.add_argument("--binaries", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    # The matrices are too small for more threads to pay.
    torch.set_num_threads(1)
    arguments.work.mkdir(parents=True, exist_ok=True)
    folders = (arguments.corpora, arguments.languages, arguments.geonames)
    shop = Workshop(*folders, arguments.stacked, arguments.work, Bridge(arguments.binaries))
    match arguments.ablate:
        case "english":
            ablation.report_english(shop)
        case "multilingual":
            ablation.report_multilingual(shop)
        case "ranker":
            ablation.report_ranker(shop, arguments.out)
        case _:
            (retrain_ranker if arguments.ranker_only else train)(shop, arguments.out)


if __name__ == "__main__":
    main()
