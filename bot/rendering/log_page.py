"""A log as a page to read, with switches that hide all but the story. It has no script."""

from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from html import escape
from importlib.resources import files
from typing import get_args

from bot.rendering.log_kinds import Clues, Kind, entries, passages
from bot.rendering.markup import literal
from bot.rendering.renderer import Renderer
from bot.storage.logs import Line
from rulesets.core.language.catalogues import Language, texts
from rulesets.core.replies.text import Text

_COLOURS = 8
"""How many speakers the stylesheet has colours for."""
_META = (
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)


def page(
    title: str,
    lines: Sequence[Line],
    zone: tzinfo,
    language: Language,
    render: Renderer | None = None,
    clues: Clues | None = None,
) -> bytes:
    """The log as one self-contained HTML page, with everybody's text escaped."""
    style = files("bot.rendering").joinpath("log_page.css").read_text(encoding="utf-8")
    rows = [
        f'<!doctype html><html lang="{language}">{_META}',
        f"<title>{escape(title)}</title><style>{style}</style>",
        f"<h1>{escape(title)}</h1>",
        *_switches(render or Renderer(texts("bot", language))),
        "<main>",
        *_body(lines, zone, clues or Clues()),
        "</main></html>\n",
    ]
    return "\n".join(rows).encode()


def _switches(render: Renderer) -> Iterator[str]:
    """The checkboxes are siblings of `main`, so that even an old browser's CSS can follow them."""
    yield f'<p class="show">{escape(render.plain(Text("log_page.show")))}</p>'
    for kind in get_args(Kind):
        label = escape(render.plain(Text(f"log_page.{kind}")))
        yield f'<input type="checkbox" id="{kind}" checked><label for="{kind}">{label}</label>'


def _body(lines: Sequence[Line], zone: tzinfo, clues: Clues) -> Iterator[str]:
    speakers = dict.fromkeys(line.user for line in lines if line.user)
    colours = {user: f"c{place % _COLOURS}" for place, user in enumerate(speakers)}
    day = None
    for line, own in entries(lines, clues):
        when = datetime.fromtimestamp(line.at, zone)
        if when.date() != day:
            day = when.date()
            yield f"<h2>{day}</h2>"
        classes = " ".join([colours.get(line.user, "bot"), *own])
        heading = f"<b>{escape(literal(line.name))}</b> <time>{when:%H:%M}</time>"
        yield f'<div class="{classes}">{heading}{_paragraphs(line.text, own)}</div>'


def _paragraphs(text: str, own: list[Kind]) -> str:
    """Talk is split where it goes out of character, so that those rows can be hidden alone."""
    text = "\n".join(map(literal, text.splitlines()))
    runs = [(text, False)] if "command" in own else passages(text)
    return "".join(
        f'<p class="aside">{escape(run)}</p>' if is_aside else f"<p>{escape(run)}</p>"
        for run, is_aside in runs
    )
