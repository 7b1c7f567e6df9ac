"""Measures what each idea is worth on the development slice, and prints the model card's tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from . import crossvalidation, development, english, multilingual
from .contests import Contest
from .network import Shape
from .ranker import Settings
from .student import Recipe
from .table import Array
from .workshop import PLAIN_HEAD, Head, Workshop

TRIAL_STEPS, SEEDS = 5000, 3
TRIAL_HEAD: Head = ({"humset": 0.2, "lgl": 0.1, "geocorpora": 0.05, "idrisi": 0.05, "semeval": 0.05}, 0.2)
TRIAL_SHARES = {
    "teacher_recased": (0.11, 0.08),
    "gold_recased": (0.09, 0.14),
    "swapped_names": (0.04, 0.04),
    "sentences": (0.02, 0.03),
    "field": (0.04, 0.05),
}
FIVE_LAYERS = ((-1, 0, 1), (-2, 0, 2), (-4, 0, 4), (-2, 0, 2), (-1, 0, 1))
RANKER_GROUPS = {
    "name similarity": ("name",),
    "candidate attributes": ("population", "kind"),
    "context words": ("wording",),
    "other mentions' areas": ("qualifier", "containment"),
    "other mentions' distances": ("proximity",),
    "other mentions at all": ("qualifier", "containment", "proximity"),
}


def _without(recipe: Recipe, *ingredients: str) -> Recipe:
    return replace(recipe, mixture={name: shares for name, shares in recipe.mixture.items() if name not in ingredients})


def english_trials() -> Iterator[tuple[str, Recipe]]:
    trial = _without(Recipe(english.MIXTURE | TRIAL_SHARES, Shape(), TRIAL_STEPS), "namesakes")
    yield "Width 64, three layers", replace(trial, shape=Shape())
    yield "Width 80, three layers", replace(trial, shape=Shape(width=80))
    yield "Width 48, three layers", replace(trial, shape=Shape(width=48))
    yield "Width 64, two layers", replace(trial, shape=Shape(taps=((-1, 0, 1), (-2, -1, 0, 1)), echo_layers=(1,)))
    yield (
        "Width 64, three layers, without the teacher",
        _without(replace(trial, shape=Shape()), "teacher", "teacher_recased"),
    )


def report_english(shop: Workshop) -> None:
    print("| Network | Mean F1 with each seed | News in lower case |\n|---|--:|--:|")
    for label, recipe in english_trials():
        means, in_lower_case = [], []
        for seed in range(SEEDS):
            model = shop.pack("trial", shop.english.network(replace(recipe, seed=seed)), heads=(TRIAL_HEAD, PLAIN_HEAD))
            means.append(f"{development.overall(development.tagging(shop, model)):.1f}")
            in_lower_case.append(development.recased_news(shop, model, bytes.lower))
        print(f"| {label} | {', '.join(means)} | {np.mean(in_lower_case):.1f} |", flush=True)


def multilingual_trials() -> Iterator[tuple[str, Recipe]]:
    recipe, short = multilingual.RECIPE, replace(multilingual.RECIPE, steps=4000)
    yield "As shipped", recipe
    yield "Width 80, five layers", replace(recipe, shape=replace(recipe.shape, width=80, taps=FIVE_LAYERS))
    yield "A third of the steps", short
    yield "That, without the hidden layer on the pieces' vectors", replace(short, shape=replace(short.shape, hidden=0))


def report_multilingual(shop: Workshop) -> None:
    print("| Network | Mean F1 over the languages |\n|---|--:|")
    for label, recipe in multilingual_trials():
        scores = development.multilingual(shop, shop.pack("trial", multilingual=shop.multilingual.network(recipe)))
        print(f"| {label} | {np.mean(list(scores.values())):.1f} |", flush=True)


def _ranker_trials(contests: list[Contest], features: list[tuple[str, str]]) -> Iterator[tuple[str, Array]]:
    names = [name for name, _ in features]
    yield "The shortlist's score alone", crossvalidation.scores(contests, names, Settings(trees=0))
    members = [crossvalidation.scores(contests, names, Settings())]
    yield "With the trees, as shipped", members[0]
    for others in (Settings(trees=120, leaves=12, depth=4, seed=1), Settings(trees=150, leaves=48, depth=8, seed=2)):
        members.append(crossvalidation.scores(contests, names, others))
    yield "A soft vote of three forests", np.mean(members, axis=0)
    yield "Stacking them", crossvalidation.stacked(contests, np.array(members))
    # The shortlist's score has all the groups in it, so these start without it.
    alone = Settings(trees=120, learning_rate=0.15, start=(0.0, 0.0), without=("score_lead",))
    yield "Trees alone", crossvalidation.scores(contests, names, alone)
    for group, reasons in RANKER_GROUPS.items():
        without = (*alone.without, *(name for name, reason in features if reason in reasons))
        yield f"Trees alone, without {group}", crossvalidation.scores(contests, names, replace(alone, without=without))


def report_ranker(shop: Workshop, model: Path) -> None:
    contests, features = shop.contests(model, False) + shop.contests(model, True), shop.bridge.schema["ranker"]
    print("| Ranker | GeoWebNews | LGL | GeoCorpora | WikToR |\n|---|--:|--:|--:|--:|")
    for label, scores in _ranker_trials(contests, features):
        sources = ("geowebnews", "lgl", "geocorpora", "wiktor")
        figures = (crossvalidation.figures(contests, [name for name, _ in features], scores, of) for of in sources)
        print(f"| {label} | {' | '.join(f'{placed:.1f} / {right:.1f}' for placed, right in figures)} |", flush=True)
