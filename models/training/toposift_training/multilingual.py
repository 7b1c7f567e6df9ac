"""What the network for the other languages learns from."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from . import augment, field, homes, languages, pieces, projection
from .course import Course
from .native_names import NativeFiller, NativeNames
from .network import Shape
from .student import Recipe
from .texts import Text

SHAPE = Shape(taps=((-1, 0, 1), (-2, 0, 2), (-4, 0, 4), (-1, 0, 1)), echo_layers=(), hidden=128)
_GOLD_SHARE = 0.68 / sum(languages.GOLD.values())
# Each ingredient's share of the tokens: at first, and in the finish.
FIRST_MIXTURE = {
    **{name: (weight * _GOLD_SHARE,) * 2 for name, weight in languages.GOLD.items()},
    "swapped_names": (0.14, 0.08),
    "recased": (0.05, 0.04),
    "english": (0.08, 0.03),
    "field": (0.05, 0.05),
}
# This one labels the parallel text, for the one that ships.
FIRST = Recipe(FIRST_MIXTURE, SHAPE, steps=3000, dropout=0.15)
RECIPE = replace(FIRST, mixture={**FIRST_MIXTURE, "projected": (0.10, 0.10), "creole": (0.01, 0.01)}, steps=12_000)
CASED = ("es", "fr", "id", "pt", "ru", "tr")


class Multilingual(Course):
    name = "multilingual"
    gold_ingredients, gate_recall = tuple(languages.GOLD), 0.998
    gate_ingredients = tuple(FIRST_MIXTURE)
    without_gold = ("english", "field", "projected", "creole")

    def unlabelled(self) -> Iterator[tuple[str, list[str]]]:
        """Each set's language, and its lines."""
        for path in sorted((self.shop.languages / "text").glob("*.txt.gz")):
            yield path.name[:2], languages.lines(self.shop.languages, path.name.removesuffix(".txt.gz"))

    def make_pieces(self) -> pieces.Pieces:
        gold = [text.data.decode() for name in languages.GOLD for text in self.gold(name, True)]
        return pieces.multilingual(gold + [line for _, lines in self.unlabelled() for line in lines], self.shop.bridge)

    @cached_property
    def names(self) -> NativeNames:
        return NativeNames(self.shop.world)

    def gold(self, name: str, with_dev: bool) -> list[Text]:
        docs = languages.load(self.shop.languages, name)
        return [languages.text_of(name, doc) for doc in docs if with_dev or not doc["dev"]]

    def texts(self, ingredient: str, with_dev: bool, rng: random.Random) -> Iterable[Text]:
        return homes.with_homes(self._texts(ingredient, with_dev, rng), self.shop.world, rng)

    def _texts(self, ingredient: str, with_dev: bool, rng: random.Random) -> Iterator[Text]:
        shop = self.shop
        match ingredient:
            case "swapped_names":
                for name in languages.GOLD:
                    yield from self.names.swapped(name[:2], self.gold(name, with_dev) * 2, rng)
            case "recased":
                for name in (name for name in languages.GOLD if name[:2] in CASED):
                    yield from augment.recased((text for text in self.gold(name, with_dev) if rng.random() < 0.5), rng)
            case "english":
                # Messages mix English in. These sets, like the other languages', mark no adjectives.
                english = shop.english.gold(False, "tweets", "outside")
                yield from (text for text in english if not augment.has_adjectives(text))
            case "field":
                people = shop.english.people()
                for language in field.LANGUAGES:
                    yield from field.messages(language, NativeFiller(self.names, language, people, rng), 1500)
            case "projected":
                first = shop.pack("first", multilingual=self.network(FIRST))
                for language, found in projection.from_parallel_text(shop.languages, shop.bridge, first):
                    yield from found
                    yield from self.names.swapped(language, found * 2, rng)
                    yield from augment.recased(rng.sample(found, len(found) // 4), rng)
            case "creole":
                yield from projection.creole(languages.lines(shop.languages, "ht-messages"), shop.world)
            case _:
                yield from self.gold(ingredient, with_dev)
