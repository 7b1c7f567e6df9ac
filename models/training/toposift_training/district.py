"""Made-up messages of one district, from model-written templates: most name its own places, and a few name far ones."""

from __future__ import annotations

import random
from collections.abc import Iterator

from .contests import km
from .corpora import Doc
from .geonames import Place, World

# The shares of messages that name a place outside the district, and of local places that the gazetteer is made to lack.
OUTSIDE, HIDDEN = 0.12, 0.6

_LABELS = ("{}", "Well 4, {}", "Clinic / {} / bed 12", "{} north side", "Lot 7, {}, {town}", "{}, {town}")
_SENTENCES = (
    "We have no signal in {} since noon.",
    "The ford at {} is too deep to cross.",
    "Two buses are stuck near {}.",
    "They walked from {} to {town} and need beds.",
    "{} has had no deliveries.",
    "Six families from {} slept at the depot.",
    "Caller from {} about a well",
)
_FROM_OUTSIDE = (
    "A pump is on its way from {}.",
    "Nurses from {} are now in {town}.",
    "Three patients were flown to {}.",
    "We have cousins in {} who keep calling.",
    "Load 6 from {}",
)


def _point(place: Place) -> Doc:
    return {"geonameid": place.geonameid, "lat": place.lat, "lon": place.lon}


def _outsider(world: World, centre: Place, rng: random.Random) -> tuple[Place, str]:
    """With what must follow its name. A small far place is seldom named without its country."""
    kind = rng.random()
    if kind < 0.25:
        return world.countries.get(world.city(rng).country, centre), ""
    if kind < 0.4:
        return world.city(rng), ""
    if kind < 0.5:
        town = world.town_by_population(rng)
        return town, f", {world.countries.get(town.country, town).name}"
    # As trade and travel do, mentions grow with a town's size and fall with its distance.
    towns = world.towns_of[centre.country]
    towns = rng.sample(towns, min(len(towns), 3000))
    pulls = [(town.population + 1) / (30 + km(_point(town), _point(centre))) ** 2 for town in towns]
    town = rng.choices(towns, pulls)[0]
    return (world.admin1.get((town.country, town.admin1), town) if kind > 0.95 else town), ""


def messages(world: World, count: int, rng: random.Random) -> Iterator[Doc]:
    for _ in range(count):
        centre, radius = world.any_town(rng), rng.choice((10, 20, 30, 50, 50, 100, 200))
        around = (world.neighbour(centre, rng) for _ in range(30))
        local = [centre, *(town for town in around if km(_point(town), _point(centre)) < radius)]
        if rng.random() < OUTSIDE:
            place, qualifier = _outsider(world, centre, rng)
            template, hidden = rng.choice(_FROM_OUTSIDE * 2 + _SENTENCES + _LABELS[:2]), []
        else:
            place, qualifier, template = rng.choice(local), "", rng.choice(_LABELS + _SENTENCES)
            hidden = [place.geonameid] * (rng.random() < HIDDEN)
        town = max(local, key=lambda town: town.population)
        recase = rng.choice((bytes, bytes, bytes.upper))
        before, after = template.split("{}")
        text, toponyms = before.encode(), []
        parts: list[Place | str] = [place, qualifier, *after.partition("{town}")]
        for part in parts:
            named = town if part == "{town}" else part
            words = (named.name if isinstance(named, Place) else named).encode()
            if isinstance(named, Place):
                toponyms.append({"start": len(text), "end": len(text) + len(words), **_point(named)})
            text += words
        home = [centre.lat, centre.lon, radius]
        yield {"text": recase(text).decode(), "toponyms": toponyms, "home": home, "hidden": hidden}
