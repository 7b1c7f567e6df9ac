"""The spaCy component. spaCy imports this module through an entry point, and `import toposift` never does.

After `nlp.add_pipe("toposift")`, the mentions are in `doc.spans["toposift"]`, `doc._.toposift` is the `Result`, and
`span._.toposift` is a span's `Mention`.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from . import Geoparser, Mention, Result

__all__ = ["Component", "make_component"]

# In `Doc.user_data`. The result is kept there as JSON, since spaCy saves documents and sends them between processes.
KEY = "toposift"


class Component:
    """Finds places itself or, given `labels`, resolves the entities that have those labels."""

    def __init__(self, geoparser: Geoparser, labels: list[str] | None, spans_key: str) -> None:
        # spaCy would take an attribute called `labels` for those that the component gives.
        self.geoparser, self.entity_labels, self.spans_key = geoparser, labels, spans_key

    def __call__(self, doc: Doc) -> Doc:
        if self.entity_labels is None:
            result = self.geoparser.parse(doc.text)
        else:
            entities = [
                (entity.start_char, entity.end_char) for entity in doc.ents if entity.label_ in self.entity_labels
            ]
            result = self.geoparser.resolve(doc.text, entities)
        doc.user_data[KEY] = json.dumps(result.to_dict())
        spans = (_span_of(doc, mention) for mention in result.mentions)
        doc.spans[self.spans_key] = [span for span in spans if span is not None]
        return doc


def _geonameid(mention: Mention) -> str:
    return str(mention.place.geonameid or "") if mention.place else ""


def _span_of(doc: Doc, mention: Mention) -> Span | None:
    label, geonameid = mention.usage.upper(), _geonameid(mention)
    return doc.char_span(mention.start, mention.end, label, geonameid, alignment_mode="expand")


# Each span of a document asks for the same result.
_decoded: Callable[[str], Result] = lru_cache(maxsize=1)(lambda line: Result(line))


def _result_of(doc: Doc) -> Result | None:
    return _decoded(doc.user_data[KEY]) if KEY in doc.user_data else None


def _mention_of(span: Span) -> Mention | None:
    """One token can hold two names, as a hashtag can. Their spans then differ only in their ids."""
    result, fitting = _result_of(span.doc), []
    start, end = span.start_char, span.end_char
    for mention in result.mentions if result else ():
        if start <= mention.start and mention.end <= end:
            tokens = _span_of(span.doc, mention)
            if tokens is not None and (tokens.start, tokens.end) == (span.start, span.end):
                fitting.append(mention)
    return min(fitting, key=lambda mention: _geonameid(mention) != span.kb_id_, default=None)


Doc.set_extension("toposift", getter=_result_of, force=True)
Span.set_extension("toposift", getter=_mention_of, force=True)


@Language.factory("toposift", default_config={"settings": {}, "labels": None, "spans_key": "toposift"})
def make_component(
    nlp: Language, name: str, settings: dict[str, Any], labels: list[str] | None, spans_key: str
) -> Component:
    """`settings` are the arguments of `Geoparser`."""
    return Component(Geoparser(**settings), labels, spans_key)
