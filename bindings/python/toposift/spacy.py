"""The spaCy component. spaCy imports this module through an entry point, and `import toposift` never does.

After `nlp.add_pipe("toposift")`, the mentions are in `doc.spans["toposift"]`, `doc._.toposift` is the `Result`, and
`span._.toposift` is a span's `Mention`.
"""

import json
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
        spans = []
        for mention in result.mentions:
            if (span := _span_of(doc, mention)) is not None:
                saved = (json.dumps(mention.to_dict()), result.id, mention.is_anchor)
                doc.user_data[_key_of(span)] = (saved, *doc.user_data.get(_key_of(span), ()))
                spans.append(span)
        doc.spans[self.spans_key] = spans
        return doc


def _geonameid(mention: Mention) -> str:
    return str(mention.place.geonameid or "") if mention.place else ""


def _span_of(doc: Doc, mention: Mention) -> Span | None:
    label, geonameid = mention.usage.upper(), _geonameid(mention)
    return doc.char_span(mention.start, mention.end, label, geonameid, alignment_mode="expand")


def _key_of(span: Span) -> tuple[str, str, int, int]:
    """Of its mentions, newest first. spaCy moves a key of this form along when it cuts or joins documents."""
    return ("._.", "toposift_mentions", span.start_char, span.end_char)


def _result_of(doc: Doc) -> Result | None:
    """A part that was cut from a document has the whole one's data."""
    result = Result(doc.user_data[KEY]) if KEY in doc.user_data else None
    return result if result is not None and len(result.text) == len(doc.text) else None


def _mention_of(span: Span) -> Mention | None:
    """One token can hold two names, and two components can read it differently. Their spans differ in their ids."""
    saved = span.doc.user_data.get(_key_of(span), ())
    mentions = [Mention(json.loads(fields), record_id, is_anchor) for fields, record_id, is_anchor in saved]
    return min(mentions, key=lambda mention: _geonameid(mention) != span.kb_id_, default=None)


Doc.set_extension("toposift", getter=_result_of, force=True)
Span.set_extension("toposift", getter=_mention_of, force=True)


@Language.factory("toposift", default_config={"settings": {}, "labels": None, "spans_key": "toposift"})
def make_component(
    nlp: Language, name: str, settings: dict[str, Any], labels: list[str] | None, spans_key: str
) -> Component:
    """`settings` are the arguments of `Geoparser`."""
    return Component(Geoparser(**settings), labels, spans_key)
