"""Fills the templates of field text with real places and people's names."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from pathlib import Path

from .geonames import World
from .texts import Mark, Text, one_type

# Everyday words, codes and given names that a gazetteer also has.
_WORDS = "Nice Split Mobile Best Good Hope Deal Reading Normal Early Fair Rush Bath Wells Sale Battle Mission Post Save"
_CODES = "OK MD RN MS PA ETA HQ EOC ICU ER AM PM ID IN OR CO LA HI NA TBD SOS GPS UTC RSVP MIN MAX AIR SAR BP HR PO"
_STATE_CODES = (
    "AL AK AZ AR CA CO FL GA IA IL KS KY LA MA MD MI MN MO MS MT NC ND NE NJ NM NV NY OH OK PA SC TN TX VA WA WI"
)
_STATE_SHORTS = (
    "Ala. Ariz. Ark. Calif. Colo. Fla. Ga. Ill. Kan. Ky. Mich. Minn. Miss. Mo. Neb. Okla. Pa. Tenn. Va. Wis."
)
_STORMS = (
    "Florence Irma Maria Katrina Harvey Dorian Ida Helene Milton Vera Dora Erin Alma Odette Yolanda Freddy Ana Olga"
)
_COMPASS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW"
_STREETS = "Road Street Avenue Lane Drive Rd St"
_SITES = ("High School", "General Hospital", "Camp", "Airport", "Community Centre", "Transit Centre", "Stadium")
_KINDS = {"country": 1, "state": 2, "abbr": 2, "county": 3, "town": 5, "tag": 5, "street": 9, "site": 9}
_CHOICE = re.compile(r"\(((?:[^()]|\([a-z ]+\))*\|(?:[^()]|\([a-z ]+\))*)\)")


class Filler:
    def __init__(self, world: World, people: list[str], rng: random.Random) -> None:
        self.world, self.rng = world, rng
        self.people = [person for person in people if person.istitle() and person.count(" ") == 1]
        parts = {part for person in self.people for part in person.split()}
        # The hard cases: people who are called what a town is.
        self.place_like = sorted(parts & {town.name for town in world.towns if town.population > 10_000})
        self.states, self.counties = list(world.admin1.values()), list(world.admin2.values())

    def _town(self) -> str:
        draw = self.rng.random()
        if draw < 0.25:
            return self.rng.choice(self.world.towns_of[self.rng.choice(("US", "US", "GB", "AU", "CA"))]).name
        name = (self.world.city if draw < 0.6 else self.world.any_town)(self.rng).name
        # A village that the gazetteer lacks.
        return name[:4] + self.world.any_town(self.rng).name[-5:].lower().strip() if draw > 0.92 else name

    def _name_part(self, which: int) -> str:
        return (
            self.rng.choice(self.place_like) if self.rng.random() < 0.5 else self.rng.choice(self.people).split()[which]
        )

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
            case "adj":
                return pick(self.world.demonyms)
            case "person":
                return pick((f"{self._name_part(0)} {self._name_part(1)}", self._name_part(1)))
            case "given":
                return self._name_part(0)
            case "storm":
                return pick((pick(_STORMS.split()), self._name_part(0)))
            case "n":
                return str(self.rng.randint(1, 99))
            case _:
                return pick({"code": _CODES, "dir": _COMPASS, "word": _WORDS}[slot].split())

    def text(self, template: str) -> Text:
        data, marks = b"", []
        chosen = _CHOICE.sub(lambda choice: self.rng.choice(choice[1].split("|")), template)
        for literal, slot, variant in re.findall(r"([^{]*)(?:\{(\w+):?(\w*)\})?", chosen):
            data += literal.encode()
            start = len(data)
            data += self.fill(slot, variant).encode() if slot else b""
            if slot in _KINDS or slot == "adj":
                types = one_type(variant) if any(one_type(variant)) else one_type("literal")
                marks.append(
                    Mark(
                        start,
                        len(data),
                        one_type("literal", "coercion") if slot == "site" else types,
                        kind=_KINDS.get(slot, -1),
                    )
                )
        return Text(data, marks)


def messages(world: World, people: list[str], count: int, rng: random.Random) -> Iterator[Text]:
    """Messages of one to three templates, some in small letters and some in capitals."""
    lines = Path(__file__).with_name("field_templates.txt").read_text(encoding="utf-8").splitlines()
    templates, filler = [line for line in lines if not line.startswith("#")], Filler(world, people, rng)
    for _ in range(count):
        chosen = rng.sample(templates, rng.choice((1, 1, 1, 2, 3)))
        text = filler.text(rng.choice((". ", "\n")).join(chosen))
        text.data = rng.choice((text.data, text.data, text.data.lower(), text.data.upper()))
        yield text
