"""Fills the templates of field text with real places, people's names, and words from the corpora."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import augment
from .geonames import Place, World
from .homes import RADII_KM
from .texts import Mark, Text, one_type

TEMPLATES = Path(__file__).with_name("templates")
LANGUAGES = sorted(path.stem for path in TEMPLATES.glob("*.txt") if path.stem != "en")
_STATE_CODES = (
    "AL AK AZ AR CA CO FL GA IA IL KS KY LA MA MD MI MN MO MS MT NC ND NE NJ NM NV NY OH OK PA SC TN TX VA WA WI"
)
_STATE_SHORTS = (
    "Ala. Ariz. Ark. Calif. Colo. Fla. Ga. Ill. Kan. Ky. Mich. Minn. Miss. Mo. Neb. Okla. Pa. Tenn. Va. Wis."
)
_COMPASS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW"
_STREETS = "Road Street Avenue Lane Drive Rd St"
_SITES = ("High School", "General Hospital", "Camp", "Airport", "Community Centre", "Market", "Stadium", "Bridge")
_KINDS = {"country": 1, "state": 2, "abbr": 2, "county": 3, "town": 5, "tag": 5, "street": 9, "site": 9}
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_SLOT = re.compile(r"([^{]*)(?:\{(\w+):?([^}]*)\})?")
_PLAIN_WORDS = re.compile(rb"(?:^|(?<=[.,:;!?] ))[A-Za-z][a-z]*(?: [a-z]+){1,6}\b")
_VERBS = rb"(?:is|was|has|had|will|remains)"
# After a place, and after a noun for one.
_PREDICATE = re.compile(rb" (" + _VERBS + rb"(?: [a-z]+){1,5})\b")
_PLACE_NOUN = re.compile(
    rb"\b(?:city|town|village|area|island|road|bridge|airport|region|district)(?= " + _VERBS + rb" )"
)
_CODE = re.compile(rb"(?<=[a-z] )[A-Z]{2,4}(?= [a-z])")
_LINKS = {"the", "a", "an", "of", "in", "at", "to", "for", "from", "on", "by", "with", "and", "or", "near"}


def _without_last_links(words: bytes) -> str:
    kept = words.decode().split()
    while kept and kept[-1].lower() in _LINKS:
        kept.pop()
    return " ".join(kept)


def phrases(texts: Iterable[Text]) -> dict[str, list[str]]:
    """Runs of words that hold no name, for the slots `clause`, `predicate` and `code`."""
    found: dict[str, list[str]] = {"clause": [], "predicate": [], "code": []}
    for text in texts:
        data = bytearray(text.data)
        for mark in text.marks:
            data[mark.start : mark.end] = b"_" * (mark.end - mark.start)
        subjects = [mark.end for mark in text.marks if text.data[mark.start - 2 : mark.start] in (b"", b". ", b", ")]
        said = (_PREDICATE.match(data, at) for at in subjects + [noun.end() for noun in _PLACE_NOUN.finditer(data)])
        found["predicate"] += [_without_last_links(each[1]) for each in said if each]
        found["clause"] += map(_without_last_links, _PLAIN_WORDS.findall(data))
        found["code"] += [code.decode() for code in _CODE.findall(data)]
    return {slot: sorted(set(values) - {""}) for slot, values in found.items()}


class Filler:
    def __init__(self, world: World, people: list[str], phrases: dict[str, list[str]], rng: random.Random) -> None:
        self.world, self.phrases, self.rng = world, phrases, rng
        self.people = [person for person in people if person.istitle() and person.count(" ") == 1]
        parts = {part for person in self.people for part in person.split()}
        # The hard cases: people who are called what a town is, and the towns that are called so.
        self.namesakes = [town for town in world.towns if town.population > 5000 and town.name in parts]
        self.states, self.counties = list(world.admin1.values()), list(world.admin2.values())
        # The towns whose names the current message has, for places or for people.
        self.towns: list[Place] = []

    def _town(self) -> str:
        draw, world, rng = self.rng.random(), self.world, self.rng
        if self.towns and rng.random() < 0.5:
            town = world.local_place(self.towns[0], rng)
        elif draw < 0.25:
            town = world.town_in(rng.choice(("US", "US", "GB", "AU", "CA")), rng)
        elif draw < 0.32:
            town = rng.choice(self.namesakes)
        else:
            town = rng.choice((world.city, world.city, world.any_town, world.any_town, world.village))(rng)
        self.towns.append(town)
        # A village that the gazetteer lacks.
        return town.name[:4] + world.any_town(rng).name[-5:].lower().strip() if draw > 0.94 else town.name

    def _name_part(self, which: int) -> str:
        if self.rng.random() < 0.5:
            return self.rng.choice(self.people).split()[which]
        self.towns.append(self.rng.choice(self.namesakes))
        return self.towns[-1].name

    def fill(self, slot: str, variant: str) -> str:
        pick = self.rng.choice
        match slot:
            case "town":
                return self._town()
            case "tag":
                return re.sub(
                    r"\W", "", pick((self.world.city(self.rng), pick(list(self.world.countries.values())))).name
                )
            case "state":
                return pick(
                    [s for s in self.states if s.country == "US"] if self.rng.random() < 0.5 else self.states
                ).name
            case "country":
                return pick(list(self.world.countries.values())).name
            case "abbr":
                return pick(pick((_STATE_CODES, _STATE_SHORTS)).split())
            case "county":
                return pick(self.counties).name.removesuffix(" County") + (" County" if variant else "")
            case "street":
                return f"{self._name_part(1)} {pick(_STREETS.split())}"
            case "site":
                return f"{self._town()} {pick(_SITES)}"
            case "person":
                return f"{self._name_part(0)} {self._name_part(1)}" if self.rng.random() < 0.6 else self._name_part(1)
            case "given":
                return self._name_part(0)
            case "n":
                return str(self.rng.randint(1, 99))
            case "dir":
                return pick(_COMPASS.split())
            case _:
                return pick(self.phrases[slot])

    def text(self, template: str) -> Text:
        data, marks, self.towns = "", [], []
        for literal, slot, variant in _SLOT.findall(
            _CHOICE.sub(lambda it: self.rng.choice(it[1].split("|")), template)
        ):
            data += literal
            start, value = len(data.encode()), self.fill(slot, variant) if slot else ""
            if slot == "clause":
                value = value.capitalize() if data[-2:] in ("", ". ") or data[-1] == "\n" else value.lower()
            data += value
            if slot in _KINDS:
                types = one_type("literal", "coercion") if slot == "site" else one_type("literal")
                marks.append(Mark(start, len(data.encode()), types, kind=_KINDS[slot]))
        text = Text(data.encode(), marks, is_stacked=any(town.population == 0 for town in self.towns[:1]))
        if self.towns and self.rng.random() < 0.4:
            text.home = (self.towns[0].lat, self.towns[0].lon, self.rng.choice(RADII_KM))
        return text


def messages(language: str, filler: Filler, count: int) -> Iterator[Text]:
    """Messages of one to three templates, some in small letters and some in capitals."""
    lines = (TEMPLATES / f"{language}.txt").read_text(encoding="utf-8").splitlines()
    templates, rng = [line for line in lines if not line.startswith("#")], filler.rng
    for _ in range(count):
        text = filler.text(rng.choice((". ", "\n")).join(rng.sample(templates, rng.choice((1, 1, 1, 2, 3)))))
        yield from augment.recased([text], rng) if rng.random() < 0.45 else [text]
