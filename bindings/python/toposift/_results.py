"""A parsed text and its mentions."""

import json
from typing import Any

from ._places import Alternative, Place
from ._view import Json, View

# Every feature has them all, so that a table has the same columns whatever was found.
POINT_PROPERTIES = ("lat", "lon", "radius_km", "point_source")
ENTRY_PROPERTIES = ("name", "geonameid", "feature_code", "country", "admin1", "admin2", "code", "osm_id")
MENTION_PROPERTIES = ("start", "end", "kind", "usage", "confidence", "local_confidence")
SHOWN_CHARACTERS = 60
SHOWN_MENTIONS = 8


class Evidence(View):
    """What one kind of evidence said for a mention's place."""

    __slots__ = ()

    @property
    def reason(self) -> str:
        """The kind of evidence."""
        return self._fields["reason"]

    @property
    def weight(self) -> float:
        """The log-odds that it gave the place over the runner-up."""
        return self._fields["weight"]

    def __repr__(self) -> str:
        return f"<Evidence {self.reason} {self.weight:+.2f}>"


class Mention(View):
    """A place that a text mentions. To Shapely and GeoPandas it is a feature."""

    __slots__ = ("_is_anchor", "_record_id")

    def __init__(self, fields: Json, record_id: str, is_anchor: bool) -> None:
        self._fields, self._record_id, self._is_anchor = fields, record_id, is_anchor

    @property
    def kind(self) -> str:
        """One of "name", "offset", "coordinate", "junction" or "address"."""
        return self._fields["kind"]

    @property
    def text(self) -> str:
        """Its words, as they stand in the text."""
        return self._fields["text"]

    @property
    def start(self) -> int:
        """Where it starts, as an index into the Python string."""
        return self._fields["char_start"]

    @property
    def end(self) -> int:
        """Where it ends, so that `text[start:end]` is its words."""
        return self._fields["char_end"]

    @property
    def usage(self) -> str:
        """It is "literal" if something is at the place, else "associative"."""
        return self._fields["usage"]

    @property
    def type(self) -> str:
        """The finer type behind its usage, such as "metonymy"."""
        return self._fields["type"]

    @property
    def confidence(self) -> float:
        """That it is a toponym, and any place is right to within 161 km."""
        return self._fields["confidence"]

    @property
    def local_confidence(self) -> float | None:
        """That its place is right within its radius."""
        return self._fields["local_confidence"]

    @property
    def match(self) -> str | None:
        """How its text fits its place: "exact", "fuzzy" or "partial"."""
        return self._fields["match"]

    @property
    def place(self) -> Place | None:
        """None if the gazetteer lacks the name, no candidate is likely enough, or it is a homonym."""
        place = self._fields["place"]
        return Place(place) if place else None

    @property
    def is_anchor(self) -> bool:
        """Whether the offset before it starts from it, as from Chico in "12 km NNE of Chico". Nothing need be there."""
        return self._is_anchor

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        """The runners-up, likeliest first, if `Geoparser(alternatives=...)` asked for any."""
        return tuple(map(Alternative, self._fields.get("alternatives", ())))

    @property
    def explanation(self) -> tuple[Evidence, ...]:
        """Why its place won, with `Geoparser(explain=True)`."""
        return tuple(map(Evidence, self._fields.get("explanation", ())))

    @property
    def __geo_interface__(self) -> Json:
        place = self.place
        properties: Json = {"id": self._record_id, "mention": self.text}
        properties |= {name: getattr(self, name) for name in MENTION_PROPERTIES}
        properties |= {name: getattr(place, name, None) for name in POINT_PROPERTIES + ENTRY_PROPERTIES}
        for area in place.areas if place else ():
            # The country has a property already.
            if area.level > 0:
                properties |= {f"adm{area.level}_name": area.name, f"adm{area.level}_pcode": area.code}
        return {"type": "Feature", "geometry": place and place.__geo_interface__, "properties": properties}

    def __reduce__(self) -> tuple[Any, ...]:
        return Mention, (self._fields, self._record_id, self._is_anchor)

    def __repr__(self) -> str:
        where = self.place or "no place"
        return f"<Mention {self.text!r} [{self.start}:{self.end}] {self.usage} {self.confidence:.2f}: {where}>"


class Result(View):
    """A text with all that was found in it. To GeoPandas it is the collection of the mentions that a map draws."""

    __slots__ = ("_decoded", "_line", "_mentions")

    def __init__(self, line: str) -> None:
        self._line = line
        self._decoded: Json | None = None
        self._mentions: tuple[Mention, ...] | None = None

    @property
    def id(self) -> str:
        """The one that you gave it, as a string."""
        return self._fields["id"]

    @property
    def text(self) -> str:
        """The text that was parsed, with U+FFFD for each surrogate."""
        return self._fields["text"]

    @property
    def _fields(self) -> Json:  # type: ignore[override]
        """Decoded when first read, so that a result which is only kept or pickled stays one string."""
        if self._decoded is None:
            self._decoded = self.to_dict()
        return self._decoded

    @property
    def mentions(self) -> tuple[Mention, ...]:
        """In order of their starts. From `Geoparser.resolve`, in the order of its spans."""
        if self._mentions is None:
            mentions, record_id, follows_offset = [], self.id, False
            for fields in self._fields["mentions"]:
                mentions.append(Mention(fields, record_id, follows_offset))
                follows_offset = fields["kind"] == "offset"
            self._mentions = tuple(mentions)
        return self._mentions

    @property
    def focus(self) -> Place | None:
        """The one place that the text is most about."""
        place = self._fields["focus"]
        return Place(place) if place else None

    def to_dict(self) -> Json:
        """A new dictionary, equal to the command line's JSON Lines record."""
        return json.loads(self._line)

    @property
    def __geo_interface__(self) -> Json:
        drawn = (each for each in self.mentions if each.place and each.usage == "literal" and not each.is_anchor)
        return {"type": "FeatureCollection", "features": [mention.__geo_interface__ for mention in drawn]}

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._line,)

    def __repr__(self) -> str:
        text = self.text if len(self.text) <= SHOWN_CHARACTERS else self.text[:SHOWN_CHARACTERS] + "…"
        words = [repr(mention.text) for mention in self.mentions[:SHOWN_MENTIONS]]
        if len(self.mentions) > SHOWN_MENTIONS:
            words.append(f"and {len(self.mentions) - SHOWN_MENTIONS:,} more")
        return f"<Result {text!r}: {', '.join(words) or 'no mentions'}>"

    def _repr_html_(self) -> str:
        from ._notebook import marked_up

        return marked_up(self)
