"""Texts go in one by one, and come out with their ids, in batches that keep some threads busy."""

import os
from collections.abc import Iterable, Iterator

from . import _arguments

Record = tuple[str, str]

# For each thread. Either is some tens of milliseconds of work, beside which starting a thread costs little.
BATCH_CHARACTERS = 256 * 1024
BATCH_RECORDS = 2048


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def records(texts: Iterator[_arguments.Text], ids: Iterator[object] | None) -> Iterator[Record]:
    end = object()
    for position, text in enumerate(texts):
        record_id = position if ids is None else next(ids, end)
        if record_id is end:
            raise ValueError(f"there are more texts than the {position} ids")
        yield str(record_id), _arguments.text(text, record_id)
    if ids is not None and next(ids, end) is not end:
        raise ValueError("there are more ids than texts")


def batches(records: Iterable[Record], threads: int) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    try:
        for record in records:
            batch.append(record)
            characters += len(record[1])
            if characters >= threads * BATCH_CHARACTERS or len(batch) >= threads * BATCH_RECORDS:
                yield batch
                batch, characters = [], 0
    except Exception:
        # The texts before a faulty one still get their results, as they do on one thread.
        yield batch
        raise
    yield batch
