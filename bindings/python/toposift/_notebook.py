"""A result goes in, and its text comes out as HTML with the mentions marked."""

from html import escape

from ._results import Mention, Result

# The classes keep Jupyter from setting what stands between two dollar signs as mathematics.
OPENING = '<div class="tex2jax_ignore mathjax_ignore" dir="auto" style="white-space: pre-wrap; line-height: 1.8">'
COLOURS = {"literal": "#ffe08a", "associative": "#dde3ea"}


def marked(mention: Mention) -> str:
    place = mention.place
    about = f"{place or 'no place'}; {mention.usage}, {mention.confidence:.2f}"
    style = f"background: {COLOURS[mention.usage]}; color: #000; border-radius: 0.3em; padding: 0.1em 0.25em"
    country = f"<sup> {escape(place.country)}</sup>" if place and place.country else ""
    return f'<mark title="{escape(about)}" style="{style}">{escape(mention.text)}{country}</mark>'


def marked_up(result: Result) -> str:
    """A mention that starts inside another, such as an offset's anchor, gets no mark of its own."""
    parts, shown = [OPENING], 0
    for mention in sorted(result.mentions, key=lambda mention: mention.start):
        if mention.start >= shown:
            parts += [escape(result.text[shown : mention.start]), marked(mention)]
            shown = mention.end
    return "".join([*parts, escape(result.text[shown:]), "</div>"])
