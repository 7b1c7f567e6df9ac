"""The text that builds are checked and measured on."""

import gzip
import json
import zlib
from pathlib import Path

from .profile import ROOT, Failure

REPOSITORY = "the repository"
FORMAT = 'JSON Lines with "text", gzipped or not'


def read(path: Path) -> list[str]:
    texts = []
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                try:
                    texts += [json.loads(line)["text"] + ""] if line.strip() else []
                except (ValueError, LookupError, TypeError):
                    raise Failure(f'{path}:{number}: expected a JSON object with a string in "text"') from None
    except (UnicodeError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Failure(f"{path}: {error}") from error
    if not any(text.split() for text in texts):
        raise Failure(f"{path}: has no text")
    return texts


def sample() -> list[str]:
    return (ROOT / "src/bench/sample.txt").read_text(encoding="utf-8").split("\n\n")


def of_repository() -> list[str]:
    """Short texts, and then all of them as one, which takes several blocks and batches."""
    texts = sample() + [text for path in sorted(ROOT.glob("tests/data/*cases.jsonl")) for text in read(path)]
    return [*texts, "\n\n".join(texts)]


def as_json_lines(texts: list[str]) -> bytes:
    return "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
