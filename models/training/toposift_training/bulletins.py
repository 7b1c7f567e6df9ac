"""Made-up bulletins with known places, for what news seldom shows the ranker: bare lists, qualifiers and homes."""

from __future__ import annotations

import difflib
import random
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from .corpora import Doc
from .geonames import Place, World

# Those that stand twice are written twice as often.
_KINDS = ["qualified", "home", "famous", "respelt"] * 2 + ["list", "region", "peers", "counties", "unlisted"]
_NOUNS = {
    "ADM1": ("Province", "Province", "State", "Region", "Governorate", "Department", "District", "County", "Division"),
    "ADM2": ("District", "District", "District", "Province", "County", "Municipality", "Department", "Region"),
}
_FACILITIES = ("General Hospital", "Medical College", "Airport", "Central Station", "Stadium", "University", "Market")
Parts = list[str | Place | tuple[str, Place]]


def _document(number: int, parts: Parts, home: object, rng: random.Random) -> Doc:
    recase = rng.choice((bytes, bytes, bytes, bytes.upper, bytes.lower))
    data, toponyms = b"", []
    for part in parts:
        words, place = (part, None) if isinstance(part, str) else (part.name, part) if isinstance(part, Place) else part
        start = len(data)
        data += recase(words.encode())
        if place:
            known = {"geonameid": place.geonameid, "lat": place.lat, "lon": place.lon}
            toponyms.append({"start": start, "end": len(data), **known})
    return {"id": str(number), "text": data.decode(), "toponyms": toponyms, **({"home": home} if home else {})}


def _listed(places: list[Place], rng: random.Random) -> Parts:
    separator = rng.choice((", ", ", ", "...", "; "))
    joints = [""] + [separator] * (len(places) - 2) + [rng.choice((" and ", separator))]
    return [part for joint, place in zip(joints, places, strict=False) for part in (joint, place)]


class Writer:
    def __init__(self, world: World, rng: random.Random) -> None:
        self.world, self.rng = world, rng
        areas = [*world.countries.values(), *world.admin1.values()]
        namesakes = Counter(place.name for place in world.towns + areas)
        famous = {place.name for place in areas + [town for town in world.towns if town.population > 300_000]}
        self.ambiguous = [town for town in world.towns if namesakes[town.name] > 1]
        self.overshadowed = [town for town in self.ambiguous if town.name in famous]
        self.countries = [country for country in world.countries.values() if country.population > 300_000]

    def _town(self) -> Place:
        return self.rng.choice(self.overshadowed if self.rng.random() < 0.4 else self.ambiguous)

    def _home(self, town: Place) -> object:
        near = self.world.neighbour(town, self.rng)
        return (
            town.country if self.rng.random() < 0.25 else [near.lat, near.lon, self.rng.choice((30, 50, 50, 100, 200))]
        )

    def _famous(self) -> Place:
        return self.rng.choice(self.countries) if self.rng.random() < 0.5 else self.world.city(self.rng)

    def _respelt(self) -> tuple[str, Place]:
        """A town under another romanisation, or with a slip of the finger."""
        rng, town = self.rng, self.world.town_by_population(self.rng)
        others = [name for name in town.alternates.split(",") if name.isascii() and name.istitle()]
        if rng.random() < 0.6 and (alike := difflib.get_close_matches(town.name, others, n=4, cutoff=0.6)):
            return rng.choice(alike), town
        at = rng.randrange(1, len(town.name))
        slip = rng.choice(("", town.name[at] * 2, rng.choice("aeiou")))
        return town.name[:at] + slip + town.name[at + 1 :] if len(town.name) > 6 else town.name, town

    def _unlisted(self) -> tuple[str, Place]:
        """A village that the gazetteer lacks, whatever it has of like name."""
        town = self.world.any_town(self.rng)
        other = self.world.neighbour(town, self.rng)
        return town.name[:4].strip() + other.name[-4:].strip().lower(), replace(town, geonameid=0)

    def division(self) -> Parts:
        """A province or a district with a common noun, as reports name them, and often with nothing else."""
        rng, area = self.rng, self.world.division(self.rng)
        country = self.world.countries[area.country]
        *rest, last = area.name.split()
        name, noun = (" ".join(rest), last) if rest and last in _NOUNS[area.code] else (area.name, "")
        noun = noun or rng.choice(_NOUNS[area.code])
        wordings: list[Parts] = [
            [(f"{name} {noun}", area)],
            [(f"{name} {noun}", area)],
            [(f"{name} {noun.lower()}", area)],
            [(name, area), f" {noun.lower()}"],
            [f"the {noun.lower()} of ", (name, area)],
        ]
        contexts: list[Parts] = [[], [], [], [" in ", country], [". Aid is coming from ", self._famous()]]
        return ["Homes were lost in ", *rng.choice(wordings), *rng.choice(contexts)]

    def town(self) -> Parts:
        """Without a common noun, a name means the town before the district around it. English often drops accents."""
        town = self.world.town_by_population(self.rng)
        plain = "".join(each for each in unicodedata.normalize("NFD", town.name) if not unicodedata.combining(each))
        return [self.rng.choice(("Homes were lost in ", "The road to ")), (plain, town)]

    def facility(self) -> Parts:
        """A place that the gazetteer lacks, in the town that it is named after."""
        town = self.rng.choice((self.world.city, self.world.town_by_population))(self.rng)
        country = self.world.countries.get(town.country)
        context: Parts = [" in ", country] if country and self.rng.random() < 0.3 else []
        return ["People were taken to ", (f"{town.name} {self.rng.choice(_FACILITIES)}", town), *context]

    def bulletin(self) -> tuple[Parts, object]:
        rng, world, town = self.rng, self.world, self._town()
        state, country = world.admin1.get((town.country, town.admin1)), world.countries.get(town.country)
        around = list({place.name: place for place in [world.neighbour(town, rng) for _ in range(3)] + [town]}.values())
        rng.shuffle(around)
        far = self._famous()
        # Next to its small namesake, a famous name really is ambiguous.
        aside: Parts = [". Aid is coming from ", far] if rng.random() < 0.4 and far.name != town.name else []
        kind = rng.choice(_KINDS)
        if kind in ("respelt", "unlisted"):
            return [
                "Families in ",
                self._respelt() if kind == "respelt" else self._unlisted(),
                " need help",
                *aside,
            ], None
        if kind == "qualified" and (outer := rng.choice((state, state, country))):
            return ["Damage near ", town, rng.choice((", ", ", ", " ", " in ")), outer, *aside], None
        if kind == "home":
            return ["Affected: ", *_listed(rng.choice(([town], around)), rng), *aside], self._home(town)
        if kind == "list" and len(around) > 2:
            return ["Roads are shut at ", *_listed(around, rng)], None
        if kind == "region" and state:
            return ["Storms crossed ", state, ". Power is out in ", *_listed(around, rng), *aside], None
        if kind == "peers" and state:
            states = [other for other in world.admin1.values() if other.country == state.country]
            peers = rng.choice((states, self.countries))
            return ["Warnings cover ", *_listed(rng.sample(peers, min(len(peers), rng.randint(2, 5))), rng)], None
        counties = {world.admin2.get((place.country, place.admin1, place.admin2)) for place in around}
        if kind == "counties" and state and town.country == "US" and None not in counties:
            names = [(county.name.removesuffix(" County"), county) for county in counties if county]
            listed: Parts = [part for name in sorted(names, key=lambda name: name[0]) for part in (", ", name)]
            return ["The watch covers ", *listed[1:], " counties in ", state], None
        second: Parts = [" by way of ", self._famous()] if rng.random() < 0.5 else []
        return ["Supplies were flown to ", far, *second], self._home(
            world.any_town(rng)
        ) if rng.random() < 0.4 else None


def write(world: World, count: int, rng: random.Random) -> Iterator[Doc]:
    writer = Writer(world, rng)
    for number in range(count):
        yield _document(number, *writer.bulletin(), rng)


def write_lone_names(world: World, count: int, rng: random.Random) -> Iterator[Doc]:
    writer = Writer(world, rng)
    for number in range(count):
        write_one = rng.choices((writer.division, writer.facility, writer.town), weights=(6, 1, 1))[0]
        yield _document(number, write_one(), None, rng)
