"""Measures what each idea is worth on the development slice, and prints the model card's tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from . import crossvalidation, development
from .contests import Contest
from .network import Shape
from .ranker import Settings
from .student import MIXTURE, TRIAL, Recipe
from .table import Array
from .workshop import PLAIN_RANKER, Workshop

RANKER_GROUPS = {
    "name similarity": ("name",),
    "candidate attributes": ("population", "kind"),
    "context words": ("wording",),
    "other mentions' areas": ("qualifier", "containment"),
    "other mentions' distances": ("proximity",),
    "other mentions at all": ("qualifier", "containment", "proximity"),
}


def _without(*ingredients: str) -> Recipe:
    return replace(TRIAL, mixture={name: shares for name, shares in MIXTURE.items() if name not in ingredients})


def _swapping(old: str, new: str) -> Recipe:
    return replace(TRIAL, mixture={new if name == old else name: shares for name, shares in MIXTURE.items()})


def tagger_trials() -> Iterator[tuple[str, Recipe]]:
    for seed in range(3):
        yield f"The recipe, seed {seed}", replace(TRIAL, seed=seed)
    yield "Without averaging checkpoints", replace(TRIAL, averages_checkpoints=False)
    yield "With quantisation in the finish", replace(TRIAL, quantises_in_finish=True)
    yield "With an ensemble as the teacher", _swapping("teacher", "ensemble")
    for seed in range(3):
        gold_alone = _without("teacher", "teacher_recased", "gold_recased", "swapped_names", "field")
        yield f"Gold alone, seed {seed}", replace(gold_alone, seed=seed)
    yield "With only the similar outside sentences", _swapping("outside", "similar")
    yield "With swapped heads", replace(TRIAL, mixture={**MIXTURE, "swapped_heads": (0.03, 0.04)})
    yield "Without the teacher", _without("teacher", "teacher_recased")
    yield "Without swapped names", _without("swapped_names")
    yield "Without learned transitions", replace(TRIAL, learns_transitions=False)
    yield "Without the echo", replace(TRIAL, shape=Shape(echo_layers=()))


def report_tagger(shop: Workshop) -> None:
    print("| Tagger | Mean F1 | Two-label | News | Lower case | Capitals |\n|---|--:|--:|--:|--:|--:|")
    for label, recipe in tagger_trials():
        network, tried = shop.tagger(recipe), []
        # Recipes differ in how eager they are, so each gets the bias that suits it.
        for caution in (0.0, 0.5, 1.0):
            model = shop.pack(f"trial{caution}", network, shop.gate, ({}, caution), PLAIN_RANKER)
            tried.append((development.tagging(shop, model), model))
        scores, model = max(tried, key=lambda trial: development.overall(trial[0]))
        cases = [development.recased_news(shop, model, recase) for recase in (bytes, bytes.lower, bytes.upper)]
        figures = (development.overall(scores), scores["two_label"], *cases)
        print(f"| {label} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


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
