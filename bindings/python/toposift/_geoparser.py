"""The geoparser: its settings, its methods, and how it crosses into other processes."""

import json
import os
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from . import _arguments, _batches
from ._arguments import Path, Paths, Places, Text, Where
from ._native import Engine
from ._places import Area, Candidate, Neighbour
from ._results import Result

# The first engine of a process fills some tables once. A child that was forked halfway would wait for them for ever.
_building = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_building.acquire, after_in_parent=_building.release, after_in_child=_building.release)

# A pool's worker unpickles the same geoparser for each task. This is the last one's token, with its engine.
_last_unpickled: tuple[bytes, Engine] | None = None
_default: "Geoparser | None" = None


def _build(settings: Mapping[str, object]) -> Engine:
    with _building:
        return Engine(settings)


class Geoparser:
    """A gazetteer and a model, ready for use from any thread. The settings are the command line's flags.

    Args:
        gazetteers: Packs to stack on the world pack. A later one wins a duplicate id.
        places: Your own places: files of them, or mappings with `name`, `lat`, `lon` and, if you like, `aliases`,
            `kind`, `code` and `radius_km`.
        near: The home area: a name, `(lat, lon)` or `(lat, lon, km)`.
        country: The home area as countries, by name or ISO code, in place of `near`.
        within: `parse` and `resolve` give only places inside this area or, if True, inside the home area.
        ignore: Files of names that are never places, one a line.
        names: The language in which places are named, such as "fr".
        world: Whether the built-in world pack is used.
        model: A model in place of the built-in one.
        alternatives: How many runners-up each mention lists.
        explain: Whether each mention says why its place won.

    Raises:
        OSError: A file cannot be read.
        ValueError: A file is damaged, or a setting makes no sense. A bad row in a file of places is only a warning.
    """

    __module__ = "toposift"

    def __init__(
        self,
        *,
        gazetteers: Paths = None,
        places: Places = None,
        near: Where | None = None,
        country: str | Iterable[str] | None = None,
        within: Where | bool | None = None,
        ignore: Paths = None,
        names: str | None = None,
        world: bool = True,
        model: Path | None = None,
        alternatives: int = 0,
        explain: bool = False,
    ) -> None:
        _arguments.refuse_table("places", places, 'give its rows, as .to_dict("records") does')
        lists = _arguments.one_or_many(places)
        countries = [_arguments.string("country", each) for each in _arguments.one_or_many(country)]
        self._settings: dict[str, object] = {
            "gazetteers": [_arguments.path("gazetteers", each) for each in _arguments.one_or_many(gazetteers)],
            "world": bool(world),
            "place_files": [_arguments.path("places", each) for each in lists if not isinstance(each, Mapping)],
            "own_places": [_arguments.own_place(at, row) for at, row in enumerate(lists) if isinstance(row, Mapping)],
            "ignore": [_arguments.path("ignore", each) for each in _arguments.one_or_many(ignore)],
            "names": None if names is None else _arguments.string("names", names),
            "model": None if model is None else _arguments.path("model", model),
            "near": _arguments.where("near", near),
            "countries": [part for each in countries for part in each.split(",")],
            "within": None if isinstance(within, bool) else _arguments.where("within", within),
            "within_home": within is True,
            "alternatives": _arguments.at_least(0, "alternatives", alternatives),
            "explain": bool(explain),
        }
        self._token = os.urandom(16)
        self._built: Engine | None = _build(self._settings)
        for warning in self._engine.warnings:
            warnings.warn(warning, stacklevel=2)

    def parse(self, text: Text, *, id: object = "0") -> Result:
        """Finds the places in a text. None and NaN count as an empty one."""
        return Result(self._engine.parse(str(id), _arguments.text(text, id)))

    def parse_many(
        self, texts: Iterable[Text], *, ids: Iterable[object] | None = None, threads: int = 1
    ) -> Iterator[Result]:
        """Gives a result for each text, in order, as they are asked for.

        Args:
            texts: Any iterable, such as a pandas column or an open file.
            ids: One for each text. Without them, a result's id is its position from 0.
            threads: How many parse at once; 0 means one for each core. One thread reads no text before its result is
                asked for. More read a batch ahead.
        """
        if isinstance(texts, str | bytes):
            raise TypeError("parse_many takes many texts; for one, use parse")
        if isinstance(texts, Mapping) or isinstance(ids, str | bytes):
            raise TypeError("texts and ids each take a list or the like; give a mapping's values() and keys()")
        _arguments.refuse_table("texts", texts, "give the column that has the text")
        threads = _arguments.at_least(0, "threads", threads) or _batches.cores()
        records, engine = _batches.records(iter(texts), None if ids is None else iter(ids)), self._engine
        if threads == 1:
            return (Result(engine.parse(*record)) for record in records)
        batches = _batches.batches(records, threads)
        return (Result(line) for batch in batches for line in engine.parse_batch(batch, threads))

    def resolve(self, text: Text, spans: Iterable[tuple[int, int]], *, id: object = "0") -> Result:
        """Finds places for the spans of another tagger, each a start and an end in the string.

        The result has one mention for each span, in their order. The text's other names still serve as context.
        """
        pairs = [(start, end) for start, end in spans]
        if any(abs(offset) >= 2**63 for pair in pairs for offset in pair if isinstance(offset, int)):
            raise ValueError("a span lies outside the text")
        return Result(self._engine.resolve(str(id), _arguments.text(text, id), pairs))

    def lookup(self, name: str, *, count: int = 10, towns: bool = False) -> list[Candidate]:
        """The places that a name such as "Paris, Texas" could mean: those at home, and then the likeliest.

        With `towns`, only cities, towns and villages that people still live in.
        """
        found = self._engine.lookup(name, _arguments.at_least(1, "count", count), bool(towns))
        return list(map(Candidate, json.loads(found)))

    def near(self, lat: float, lon: float, *, count: int = 10, towns: bool = False) -> list[Neighbour]:
        """The places nearest to a point, nearest first. `towns` is as for `lookup`."""
        found = self._engine.near(lat, lon, _arguments.at_least(1, "count", count), bool(towns))
        return list(map(Neighbour, json.loads(found)))

    def areas_at(self, lat: float, lon: float) -> list[Area]:
        """The administrative areas that hold a point, widest first. Only a pack with boundaries gives any."""
        return list(map(Area, json.loads(self._engine.areas_at(lat, lon))))

    def __getstate__(self) -> dict[str, Any]:
        """Files are pickled by their paths, and opened again."""
        return vars(self) | {"_built": None}

    @property
    def _engine(self) -> Engine:
        """An unpickled one is built at its first use, since a pool loses a task that raises while it is unpickled."""
        global _last_unpickled
        if self._built is None:
            last = _last_unpickled
            if last is None or last[0] != self._token:
                last = _last_unpickled = self._token, _build(self._settings)
            self._built = last[1]
        return self._built

    def __repr__(self) -> str:
        settings: dict[str, Any] = self._settings
        files = [*settings["gazetteers"], *settings["place_files"]]
        parts = ["the world pack"] * settings["world"] + [os.path.basename(file) for file in files]
        parts += [f"{len(settings['own_places']):,} own places"] * bool(settings["own_places"])
        home = settings["near"] or ", ".join(settings["countries"])
        return f"<Geoparser of {', '.join(parts)}{f'; near {home}' if home else ''}>"


def parse(text: Text, *, id: object = "0") -> Result:
    """Finds the places in a text, with the built-in world gazetteer. For other settings, make a `Geoparser`."""
    global _default
    if _default is None:
        _default = Geoparser()
    return _default.parse(text, id=id)
