"""Calls the Rust code, which alone computes features."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .corpora import Doc, write_lines

TOKEN_COLUMNS = ("text", "start", "end", "index", "echo", "flags")


@dataclass(frozen=True)
class Bridge:
    binaries: Path

    def _run(self, *arguments: object, program: str = "toposift-training-bridge") -> bytes:
        command = [str(self.binaries / program), *map(str, arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    @contextmanager
    def _file_of(self, values: Iterable[Any]) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            write_lines(path := Path(folder, "values.jsonl"), values)
            yield path

    @cached_property
    def schema(self) -> Doc:
        return dict(json.loads(self._run("schema")))

    def pack(self, parts: Path, model: Path) -> None:
        self._run("pack", parts, model)

    def ranker(self, model: Path) -> Doc:
        return dict(json.loads(self._run("ranker", model)))

    def rerank(self, model: Path, ranker: Doc, out: Path) -> None:
        with self._file_of([ranker]) as path:
            self._run("rerank", model, path, out)

    def fold(self, words: list[str]) -> list[str | None]:
        with self._file_of([words]) as path:
            return list(json.loads(self._run("fold", path)))

    def build_pack(self, sources: list[Path], out: Path) -> None:
        self._run("build", *sources, "--output", out, program="toposift-gazetteer")

    def tokens(self, part: str, model: Path, texts: Iterable[Doc], packs: list[Path]) -> NDArray[np.int32]:
        """A row for each token: TOKEN_COLUMNS, and then the features that `part` reads. A text may have a `home`."""
        with self._file_of(texts) as path:
            flags = ["--multilingual"] if part == "multilingual" else []
            self._run("tokens", *flags, model, path, out := path.with_suffix(".bin"), *packs)
            return np.fromfile(out, "<i4").reshape(-1, len(TOKEN_COLUMNS) + len(self.schema[part]))

    def kinds(self, model: Path, geonameids: list[int]) -> dict[int, int | None]:
        with self._file_of([geonameids]) as path:
            return dict(zip(geonameids, json.loads(self._run("kinds", model, path)), strict=True))

    def mentions(self, model: Path, texts: Iterable[Doc], packs: Iterable[str] = ()) -> list[list[Doc]]:
        """Each text may have `spans` to resolve, `hidden` ids, and a `home`: [lat, lon, km] or a country code."""
        with self._file_of(texts) as path:
            return [json.loads(line) for line in self._run("mentions", model, path, *packs).splitlines()]

    def evaluate(self, model: Path, *arguments: object) -> Doc:
        return dict(json.loads(self._run("eval", "--model", model, "--json", *arguments, program="toposift")))
