"""Gives texts home areas, so that the networks learn what a local name is worth."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .geonames import World
from .texts import Text

WITH_A_HOME = 0.35
# Of those. A home that has nothing to do with the text teaches that most local names in it are accidents.
ELSEWHERE = 0.25
RADII_KM = (15, 25, 50, 50, 100, 200, 300)


def with_homes(texts: Iterable[Text], world: World, rng: random.Random) -> Iterator[Text]:
    for text in texts:
        if text.home or rng.random() > WITH_A_HOME or not text.points and rng.random() > ELSEWHERE:
            yield text
            continue
        town = rng.choice((world.any_town(rng), rng.choice(world.towns_of[rng.choice(("US", "US", "GB"))])))
        lat, lon = rng.choice(text.points) if text.points and rng.random() > ELSEWHERE else (town.lat, town.lon)
        yield replace(text, home=(lat, lon, rng.choice(RADII_KM)))
