"""Towns' names as each language writes them, to swap into its texts and templates."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .field import Filler
from .geonames import Place, World
from .texts import Text, rewrite

_CYRILLIC, _DEVANAGARI = "[А-Я][а-я]{3,}", "[\u0900-\u0963]{3,}"
# What a plain name looks like in each language that is not written in Latin letters.
SPELLINGS = {
    "ar": "[\u0621-\u064a]{3,}",
    "bn": "[\u0981-\u09df]{3,}",
    "hi": _DEVANAGARI,
    "ja": "[\u30a1-\u30fc]{3,}|[\u4e00-\u9fff]{2,3}",
    "ne": _DEVANAGARI,
    "ru": _CYRILLIC,
    "th": "[\u0e01-\u0e4e]{3,12}",
    "uk": "[А-ЩЮЯІЄ][а-щьюяіїє]{3,}",
    "zh": "[\u4e00-\u9fff]{2,5}",
}
COUNTRIES = {
    "ar": "EG SA IQ SY YE JO LB LY MA DZ SD",
    "bn": "BD",
    "es": "MX ES CO PE AR CL EC VE GT BO",
    "fr": "FR HT SN ML CD CM MG CA",
    "hi": "IN",
    "ht": "HT",
    "id": "ID",
    "ja": "JP",
    "ne": "NP",
    "pt": "BR PT MZ AO",
    "ru": "RU KZ BY",
    "sw": "TZ KE UG CD",
    "th": "TH",
    "tl": "PH",
    "tr": "TR",
    "uk": "UA",
    "zh": "CN TW",
}
# What is attached to a name inside its span, and stays when the name is swapped: before it, and after it.
_ATTACHED = {
    "ar": ("[وب](?=ال)", ""),
    "bn": ("", "ের|তে|কে"),
    "ja": ("", "[市町村県区]"),
    "ne": ("", "मा|को|का|ले|बाट|लाई"),
    "th": (r"จังหวัด|อำเภอ|ตำบล|ประเทศ|เมือง|กรุง|[จอต]\.", ""),
    "tr": ("", "['’][a-zçğıöşü]+"),
    "zh": ("", "[市县省镇区]"),
}
_LATIN = r"[A-ZÀ-Ýİ][a-zà-ÿçğış]{2,}|[a-z]{4,}"


def locative(language: str, name: str) -> str:
    """Right for most Russian and Ukrainian names, and near enough for the rest."""
    ending = "е" if language == "ru" else "і"
    return name if name[-1] in "оеиіыуюйь" else re.sub("[ая]$", "", name) + ending


class NativeNames:
    def __init__(self, world: World) -> None:
        self.world = world
        self._named: dict[tuple[str, bool], list[tuple[str, Place]]] = defaultdict(list)
        patterns = {language: re.compile(spelling) for language, spelling in SPELLINGS.items()}
        for town in world.towns:
            for name in (name for name in town.alternates.split(",") if not name.isascii()):
                for language in (language for language, pattern in patterns.items() if pattern.fullmatch(name)):
                    self._named[language, town.country in COUNTRIES[language]].append((name, town))

    def town(self, language: str, rng: random.Random) -> tuple[str, Place]:
        """Mostly from where the language is spoken. Some are changed, to stand for villages that no pack has."""
        is_native = rng.random() < 0.65
        if language in SPELLINGS:
            name, town = rng.choice(self._named[language, is_native])
            other = rng.choice(self._named[language, is_native])[0]
        else:
            town = (
                self.world.town_in(rng.choice(COUNTRIES[language].split()), rng) if is_native else self.world.city(rng)
            )
            name, other = town.name, self.world.neighbour(town, rng).name.lower()
        if rng.random() < 0.2:
            name = name[: len(name) // 2 + 1] + other[len(other) // 2 :]
        return name, town

    def swapped(self, language: str, texts: Iterable[Text], rng: random.Random) -> Iterator[Text]:
        """With each plain name replaced by a town's."""
        before, after = _ATTACHED.get(language, ("", ""))
        name_pattern = SPELLINGS.get(language, _LATIN).replace(",}", ",}?").replace("2}", "2}?").replace("5}", "5}?")
        parts = re.compile(f"({before or '(?!)'})?({name_pattern})({after or '(?!)'})?")
        for text in texts:
            edits, points = [], []
            for mark in text.marks:
                if found := parts.fullmatch(text.data[mark.start : mark.end].decode()):
                    name, town = self.town(language, rng)
                    if language in ("ru", "uk") and found[2][-1] in "еі":
                        name = locative(language, name)
                    name = name.lower() if found[2].islower() else name
                    edits.append((mark.start, mark.end, f"{found[1] or ''}{name}{found[3] or ''}".encode()))
                    points.append((town.lat, town.lon))
            if edits:
                yield replace(rewrite(text, edits), points=points)


class NativeFiller(Filler):
    """Fills one language's templates. `{town:in}` is in the locative, and `{town:+x}` has the suffix x in its span."""

    def __init__(self, names: NativeNames, language: str, people: list[str], rng: random.Random) -> None:
        super().__init__(names.world, people, {}, rng)
        self.names, self.language = names, language

    def fill(self, slot: str, variant: str) -> str:
        if slot != "town":
            return super().fill(slot, variant)
        name, town = self.names.town(self.language, self.rng)
        self.towns.append(town)
        return locative(self.language, name) if variant == "in" else name + variant.removeprefix("+")
