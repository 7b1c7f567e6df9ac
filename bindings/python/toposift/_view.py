"""What all results share: each is a read-only view of an object in the command line's JSON."""

import json
from typing import Any

Json = dict[str, Any]


class View:
    __slots__ = ("_fields",)

    def __init_subclass__(cls) -> None:
        # Pickles name a class by its module, and must outlive a change of the package's private ones.
        if cls.__module__.startswith("toposift._"):
            cls.__module__ = "toposift"

    def __init__(self, fields: Json) -> None:
        self._fields = fields

    def to_dict(self) -> Json:
        """A new dictionary, equal to the object in the command line's JSON."""
        return json.loads(json.dumps(self._fields))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and isinstance(other, View) and self._fields == other._fields

    def __hash__(self) -> int:
        return hash(json.dumps(self._fields, sort_keys=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._fields,)
