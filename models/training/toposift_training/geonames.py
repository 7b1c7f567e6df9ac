"""Real places for made-up training text."""

from __future__ import annotations

import random
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable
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
    def __init__(self, folder: Path, villages: Iterable[Path] = ()) -> None:
        self._villages_of: dict[str, list[Place]] = defaultdict(list)
        self._village_cells: dict[tuple[int, int], list[Place]] = defaultdict(list)
        for village in (village for dump in villages for village in _read(dump)):
            self._villages_of[village.country].append(village)
            self._village_cells[int(village.lat * 2), int(village.lon * 2)].append(village)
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
        return rng.choice(self._cells.get((int(place.lat), int(place.lon)), [place]))

    def village(self, rng: random.Random) -> Place:
        """From the stacked dumps, if there are any."""
        return rng.choice(rng.choice(list(self._villages_of.values()))) if self._villages_of else self.any_town(rng)

    def town_in(self, country: str, rng: random.Random) -> Place:
        has_villages = country in self._villages_of and rng.random() < 0.3
        return rng.choice((self._villages_of if has_villages else self.towns_of)[country])

    def local_place(self, place: Place, rng: random.Random) -> Place:
        """A village beside a village, or a town beside a town."""
        villages = self._village_cells.get((int(place.lat * 2), int(place.lon * 2)))
        return rng.choice(villages) if villages and place.population == 0 else self.neighbour(place, rng)
