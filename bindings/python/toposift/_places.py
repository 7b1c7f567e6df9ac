"""A place, and the answers that hold one."""

from ._view import Json, View


class Area(View):
    """A country, a district or another administrative area, from a pack with boundaries."""

    __slots__ = ()

    @property
    def level(self) -> int:
        """0 for a country, 1 for its provinces, and so on. An area from OpenStreetMap has its `admin_level`."""
        return self._fields["level"]

    @property
    def name(self) -> str:
        """Its main name."""
        return self._fields["name"]

    @property
    def code(self) -> str:
        """Its P-code, or the code that its source has in place of one."""
        return self._fields["code"]

    def __repr__(self) -> str:
        return f"<Area {self.level}: {self.name} ({self.code})>"


class Place(View):
    """A gazetteer entry, or a bare point that a text spells out. To Shapely and GeoPandas it is a point."""

    __slots__ = ()

    @property
    def geonameid(self) -> int | None:
        """None for points, your own places and other sources' features."""
        return self._fields["geonameid"]

    @property
    def name(self) -> str:
        """Its main name. It is empty for an offset or a coordinate."""
        return self._fields["name"]

    @property
    def lat(self) -> float:
        """Degrees north, in WGS 84."""
        return self._fields["lat"]

    @property
    def lon(self) -> float:
        """Degrees east, in WGS 84."""
        return self._fields["lon"]

    @property
    def radius_km(self) -> float:
        """About how far from the point the thing meant may be."""
        return self._fields["radius_km"]

    @property
    def point_source(self) -> str:
        """One of "own", "parent" or "approximate"."""
        return self._fields["point_source"]

    @property
    def feature_code(self) -> str:
        """GeoNames' code, or the kind of an own place. May be empty."""
        return self._fields["feature_code"]

    @property
    def country(self) -> str | None:
        """The ISO 3166-1 alpha-2 code of its country."""
        return self._fields["country"]

    @property
    def admin1(self) -> str | None:
        """The name of its first-level division, such as a state."""
        return self._fields["admin1"]

    @property
    def admin2(self) -> str | None:
        """The name of its second-level division, such as a county."""
        return self._fields["admin2"]

    @property
    def population(self) -> int:
        """Zero if unknown."""
        return self._fields["population"]

    @property
    def code(self) -> str | None:
        """The code that you gave an own place, or the P-code of an area."""
        return self._fields.get("code")

    @property
    def osm_id(self) -> str | None:
        """Its object in OpenStreetMap, such as "way/5670"."""
        return self._fields.get("osm_id")

    @property
    def cross_street(self) -> str | None:
        """For a junction, the name of the other street."""
        return self._fields.get("cross_street")

    @property
    def house_number(self) -> str | None:
        """For an address, its number."""
        return self._fields.get("house_number")

    @property
    def areas(self) -> tuple[Area, ...]:
        """The administrative areas that it lies in, widest first. Only a pack with boundaries gives any."""
        return tuple(map(Area, self._fields.get("areas", ())))

    @property
    def __geo_interface__(self) -> Json:
        return {"type": "Point", "coordinates": (self.lon, self.lat)}

    def __str__(self) -> str:
        name = " ".join(filter(None, [self.house_number, self.name, self.cross_street and f"& {self.cross_street}"]))
        words = ", ".join(dict.fromkeys(filter(None, [name, self.admin1, self.country])))
        return f"{words} ({self.lat:.4f}, {self.lon:.4f})".lstrip()

    def __repr__(self) -> str:
        return f"<Place {self}>"


class _WithPlace(View):
    __slots__ = ()

    @property
    def place(self) -> Place:
        """The place."""
        return Place(self._fields["place"])

    @property
    def __geo_interface__(self) -> Json:
        properties = self.to_dict()
        place = properties.pop("place")
        return {"type": "Feature", "geometry": self.place.__geo_interface__, "properties": properties | place}


class Alternative(_WithPlace):
    """A place that a mention could also mean."""

    __slots__ = ()

    @property
    def probability(self) -> float:
        """That it is the one meant."""
        return self._fields["probability"]

    def __repr__(self) -> str:
        return f"<Alternative {self.probability:.2f}: {self.place}>"


class Candidate(_WithPlace):
    """A place that `Geoparser.lookup` found for a name."""

    __slots__ = ()

    @property
    def match(self) -> str:
        """How the name fits it: "exact", "fuzzy" or "partial"."""
        return self._fields["match"]

    def __repr__(self) -> str:
        return f"<Candidate {self.match}: {self.place}>"


class Neighbour(_WithPlace):
    """A place that `Geoparser.near` found for a point."""

    __slots__ = ()

    @property
    def distance_km(self) -> float:
        """From the point to the place."""
        return self._fields["distance_km"]

    @property
    def bearing(self) -> float | None:
        """From the point to the place, in degrees. None if it is there."""
        return self._fields["bearing"]

    @property
    def direction(self) -> str | None:
        """The bearing as a point of the compass, such as "NNE"."""
        return self._fields["direction"]

    def __repr__(self) -> str:
        way = f" {self.direction}" if self.direction else ""
        return f"<Neighbour {self.distance_km:.1f} km{way}: {self.place}>"
