"""What the English network learns from."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator

from . import augment, corpora, field, homes, pieces, texts
from .course import Course
from .network import Shape
from .student import Recipe
from .texts import Text

GOLD_INGREDIENTS = {
    "geowebnews": ["train/geowebnews"],
    "lgl": ["train/lgl"],
    "reports": ["train/humset", "train/semeval2019"],
    "tweets": ["train/geocorpora", "train/idrisi-r", "train/harvey2017", "train/humaid1000", "train/covid1000"],
    "outside": [name for name in corpora.GOLD if name.startswith("ner/")],
}
PROSE = ("text/bbc-news", "text/abc-rural-science", "text/wmt-news", "text/factbook", "ner/worldwide", "train/wiktor")
UNLABELLED = (*PROSE, "text/crisislex", "text/situation-reports", "text/disaster-messages", "text/floodlist-uk")

# Each ingredient's share of the tokens: at first, and in the finish.
GOLD_MIXTURE = {
    "geowebnews": (0.04, 0.12),
    "lgl": (0.07, 0.10),
    "reports": (0.09, 0.11),
    "tweets": (0.14, 0.15),
    "outside": (0.26, 0.12),
    "gold_recased": (0.16, 0.17),
    "swapped_names": (0.12, 0.10),
    "sentences": (0.05, 0.06),
    "field": (0.07, 0.07),
}
MIXTURE = {
    "teacher": (0.32, 0.14),
    "teacher_recased": (0.143, 0.104),
    "geowebnews": (0.02, 0.10),
    "lgl": (0.04, 0.09),
    "reports": (0.07, 0.11),
    "tweets": (0.10, 0.14),
    "outside": (0.15, 0.08),
    "gold_recased": (0.117, 0.182),
    # More made-up text than this teaches the network to see places too readily.
    "swapped_names": (0.012, 0.012),
    "sentences": (0.006, 0.009),
    "field": (0.02, 0.025),
    "namesakes": (0.05, 0.05),
}
RECIPE = Recipe(MIXTURE, Shape(width=48, hidden=128), steps=12_000, dropout=0.15)


class English(Course):
    name = "english"
    gold_ingredients, gate_recall = tuple(GOLD_INGREDIENTS), 0.99
    gate_ingredients = tuple(GOLD_MIXTURE)
    without_gold = ("outside", "namesakes", "field", "teacher", "teacher_recased")

    def make_pieces(self) -> pieces.Pieces:
        return pieces.english(text.data.decode() for text in self.unlabelled(PROSE))

    def unlabelled(self, names: Iterable[str]) -> Iterator[Text]:
        for name in names:
            for doc in corpora.read_lines(self.shop.corpora / f"{name}.jsonl.gz"):
                yield Text(doc["text"].encode(), [])

    def docs(self, name: str, with_dev: bool) -> list[corpora.Doc]:
        return [doc for doc in corpora.load(self.shop.corpora, name) if with_dev or not doc["dev"]]

    def gold(self, with_dev: bool, *ingredients: str) -> list[Text]:
        found: list[Text] = []
        for name in (name for ingredient in ingredients for name in GOLD_INGREDIENTS[ingredient]):
            docs = self.docs(name, with_dev)
            ids = sorted({toponym["geonameid"] for doc in docs for toponym in doc["toponyms"]} - {None})
            found += texts.from_gold(name, docs, self.shop.bridge.kinds(self.shop.blank_model, ids))
        return found

    def taught(self) -> Iterator[Text]:
        from . import teacher

        shop = self.shop
        weights, labels = shop.folder / "teacher.pt", shop.folder / "teacher-labels.jsonl"
        if not labels.exists():
            if not weights.exists():
                teacher.fine_tune(shop.corpora, weights)
            teacher.label(shop.corpora, weights, shop.world.well_known_words(), labels.with_suffix(".part"))
            labels.with_suffix(".part").rename(labels)
        return texts.from_teacher(shop.corpora, labels)

    def people(self) -> list[str]:
        docs = self.docs("ner/worldwide", False) + self.docs("ner/wikigold", False)
        return sorted({each["text"] for doc in docs for each in doc["entities"] if each["type"] in ("Person", "PER")})

    def namesakes(self, rng: random.Random) -> Iterator[Text]:
        """The outside corpora, with people who are called what a town is."""
        known = {word for person in self.people() for word in person.split()}
        towns = [town for town in self.shop.world.towns if town.population > 5000 and town.name in known]
        # A large town's name is the likelier to be mistaken.
        names = [town.name for town in towns for _ in range(1 + 4 * (town.population > 100_000))]
        for name in GOLD_INGREDIENTS["outside"]:
            docs = self.docs(name, False)
            for doc, text in zip(docs, texts.from_gold(name, docs, {}), strict=True):
                people = sorted((it["start"], it["end"]) for it in doc["entities"] if it["type"].lower()[:3] == "per")
                if people:
                    yield augment.people_named_as_towns(text, people, names, rng)

    def texts(self, ingredient: str, with_dev: bool, rng: random.Random) -> Iterable[Text]:
        return homes.with_homes(self._texts(ingredient, with_dev, rng), self.shop.world, rng)

    def _texts(self, ingredient: str, with_dev: bool, rng: random.Random) -> Iterable[Text]:
        def some(share: float, *ingredients: str) -> list[Text]:
            return [text for text in self.gold(with_dev, *ingredients) if rng.random() < share]

        world = self.shop.world
        match ingredient:
            case "teacher":
                return self.taught()
            case "teacher_recased":
                return augment.recased(self.taught(), rng)
            case "gold_recased":
                news = some(1, "geowebnews") * 4 + some(1, "lgl") * 2
                return augment.recased(news + some(0.7, "reports", "tweets", "outside"), rng)
            case "swapped_names":
                news = some(1, "geowebnews") * 6 + some(1, "lgl") * 3
                swapped = augment.swapped_names(news + some(1, "reports", "tweets") + some(0.3, "outside"), world, rng)
                return augment.swapped_storms(swapped, self.people(), rng)
            case "sentences":
                short = list(augment.sentences(some(1, "geowebnews") * 3 + some(1, "lgl", "reports", "tweets"), rng))
                renamed = list(augment.swapped_names(short, world, rng))
                return short + renamed + list(augment.recased(rng.sample(renamed, len(renamed) // 2), rng))
            case "namesakes":
                short = list(augment.sentences([*self.namesakes(rng), *self.namesakes(rng)], rng))
                return [*self.namesakes(rng), *short, *augment.recased(rng.sample(short, len(short) // 3), rng)]
            case "field":
                phrases = field.phrases(self.gold(False, "tweets", "geowebnews", "lgl", "reports"))
                return field.messages("en", field.Filler(world, self.people(), phrases, rng), 40_000)
            case _:
                return self.gold(with_dev, ingredient)
