"""Measures what each idea is worth on the development slice, and prints the model card's tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .network import Shape
from .student import MIXTURE, TRIAL, Recipe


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
