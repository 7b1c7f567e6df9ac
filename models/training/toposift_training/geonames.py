"""Real places for made-up training text."""

from __future__ import annotations

import random
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path


@dataclass(frozen=True)
class Place:
    geonameid: int
    name: str
    lat: float
    lon: float
    code: str
    country: str
    admin1: str
    admin2: str
    population: int
    alternates: str


def _read(archive: Path) -> list[Place]:
    rows = (line.split("\t") for line in zipfile.ZipFile(archive).read(f"{archive.stem}.txt").decode().splitlines())
    return [
        Place(int(f[0]), f[1], float(f[4]), float(f[5]), f[7], f[8], f[10], f[11], int(f[14] or 0), f[3])
        for f in rows
        if len(f) > 14 and len(f[1]) > 2 and not set(f[1]) & set("(/,0123456789")
    ]


class World:
    def __init__(self, folder: Path) -> None:
        self.towns = _read(folder / "cities500.zip")
        areas = _read(folder / "adminAreas.zip")
        self.countries = {area.country: area for area in areas if area.code.startswith("PCL")}
        self.admin1 = {(area.country, area.admin1): area for area in areas if area.code == "ADM1"}
        self.admin2 = {(area.country, area.admin1, area.admin2): area for area in areas if area.code == "ADM2"}
        self._divisions = [
            area
            for area in areas + _read(folder / "adminAreasNoPoint.zip")
            if area.code in ("ADM1", "ADM2") and area.country in self.countries
        ]
        counts = Counter((area.country, area.code) for area in self._divisions)
        self._even_divisions = list(accumulate(counts[area.country, area.code] ** -0.5 for area in self._divisions))
        demonyms = (folder / "demonyms.tsv").read_text(encoding="utf-8").splitlines()[1:]
        self.demonyms = sorted({row.split("\t")[0] for row in demonyms})
        self.towns_of: dict[str, list[Place]] = defaultdict(list)
        self._cells: dict[tuple[int, int], list[Place]] = defaultdict(list)
        for town in self.towns:
            self.towns_of[town.country].append(town)
            self._cells[int(town.lat), int(town.lon)].append(town)
        # The square root evens out the countries, so that Europe's many listed villages do not crowd out the rest.
        self._even = list(accumulate(len(self.towns_of[town.country]) ** -0.5 for town in self.towns))
        self._peopled = list(accumulate(town.population for town in self.towns))
        self._famous = list(accumulate(town.population**1.2 for town in self.towns))

    def well_known_words(self) -> set[str]:
        """Words whose presence makes it likely that a sentence names a place."""
        places = [*self.countries.values(), *self.admin1.values(), *(t for t in self.towns if t.population > 30_000)]
        return {place.name.split()[-1] for place in places} | {*self.demonyms, "US", "UK", "EU", "Britain", "America"}

    def any_town(self, rng: random.Random) -> Place:
        return rng.choices(self.towns, cum_weights=self._even)[0]

    def division(self, rng: random.Random) -> Place:
        return rng.choices(self._divisions, cum_weights=self._even_divisions)[0]

    def town_by_population(self, rng: random.Random) -> Place:
        return rng.choices(self.towns, cum_weights=self._peopled)[0]

    def city(self, rng: random.Random) -> Place:
        return rng.choices(self.towns, cum_weights=self._famous)[0]

    def neighbour(self, place: Place, rng: random.Random) -> Place:
        return rng.choice(self._cells[int(place.lat), int(place.lon)])
