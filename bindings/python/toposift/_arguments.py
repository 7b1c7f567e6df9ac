"""Arguments go in as Python users write them, and come out as the native engine takes them."""

import math
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path] | None
Places = Path | Iterable[Path | Mapping[str, Any]] | None
Where = str | Sequence[float]
# A float is only allowed for NaN.
Text = str | float | None


def is_missing(value: object) -> bool:
    """Whether it stands for an empty cell. pandas' own two markers are told without importing it."""
    if isinstance(value, Real):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def text(value: object, record_id: object) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    raise TypeError(f"the text of record {record_id} is {type(value).__name__}, not str")


def at_least(least: int, name: str, value: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {type(value).__name__}, not int") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    # No list is longer, and it fits a 32-bit machine.
    return min(number, 2**31 - 1)


def one_or_many(value: Any) -> list[Any]:
    if value is None:
        return []
    is_one = isinstance(value, str | bytes | os.PathLike | Mapping) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)


def string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} takes str, not {type(value).__name__}")
    # Raises a ValueError for a surrogate.
    value.encode()
    return value


def path(name: str, value: object) -> str:
    """Absolute, so that a pickled geoparser finds it from another folder."""
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} takes paths, not {type(value).__name__}")
    # `abspath` would take "link/.." for ".".
    return os.fspath(value) if os.path.isabs(value) else os.path.join(os.getcwd(), value)


def where(name: str, value: Where | None) -> str | None:
    if value is None or isinstance(value, str):
        return None if value is None else string(name, value)
    try:
        numbers = [float(number) for number in value]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) not in (2, 3) or not all(map(math.isfinite, numbers)):
        raise ValueError(f"{name} takes a name, (lat, lon) or (lat, lon, km), not {value!r}")
    return ",".join(map(repr, numbers))


def label(name: str, value: object) -> str:
    """pandas reads a column of whole numbers with a gap in it as floats."""
    return string(name, str(int(value) if isinstance(value, float) and value.is_integer() else value))


def own_place(number: int, row: Mapping[str, Any]) -> dict[str, object]:
    given = {key: value for key, value in row.items() if not is_missing(value)}
    try:
        # As in a file of places, one cell may hold several.
        aliases = [part for cell in one_or_many(given.get("aliases")) for part in string("aliases", cell).split(";")]
        return {
            "name": string("name", given["name"]),
            "lat": float(given["lat"]),
            "lon": float(given["lon"]),
            "aliases": [alias.strip() for alias in aliases if alias.strip()],
            "kind": label("kind", given.get("kind", "")),
            "code": label("code", given.get("code", "")),
            "radius_km": float(given["radius_km"]) if "radius_km" in given else None,
        }
    except KeyError as key:
        raise ValueError(f"places[{number}] has no {key}") from None
    except (TypeError, ValueError) as cause:
        raise ValueError(f"places[{number}]: {cause}") from None


def refuse_table(name: str, value: object, advice: str) -> None:
    """A data frame would pass for the list of its columns' names."""
    if hasattr(value, "columns"):
        raise TypeError(f"{name} is a whole table; {advice}")
