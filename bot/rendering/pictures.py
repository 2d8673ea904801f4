"""Charts and tracks as PNG, sized for a phone: a caption, the drawing, then a legend."""

import io
from collections.abc import Callable
from typing import get_args

from PIL import Image

from bot.rendering import charts, marks, tracks
from bot.rendering.canvas import DIM, FAINT, INK, LARGE, MARGIN, MEDIUM, SMALL, WIDTH, Canvas
from rulesets.core.replies.pictures import Caption, Chart, Mark, Picture
from rulesets.core.replies.text import Part

_COLOURS = 128
_LEGEND_LINE = 50
_SWATCH = 56


def draw(picture: Picture, say: Callable[[Part], str] = str) -> bytes:
    """The picture as a PNG file. `say` words its parts."""
    canvas = Canvas()
    _caption(canvas, picture.caption, say)
    if isinstance(picture, Chart):
        charts.draw(canvas, picture, say)
    else:
        tracks.draw(canvas, picture)
    used = [mark for mark in get_args(Mark) if mark in canvas.marks and mark in picture.legend]
    _legend(canvas, {mark: say(picture.legend[mark]) for mark in used})
    file = io.BytesIO()
    canvas.paint().quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()


def _caption(canvas: Canvas, caption: Caption, say: Callable[[Part], str]) -> None:
    canvas.paragraph(say(caption.title), DIM, SMALL, most_lines=1)
    canvas.paragraph(say(caption.subject), INK, MEDIUM, most_lines=4)
    canvas.paragraph(say(caption.figure), INK, LARGE, most_lines=2)
    canvas.paragraph(" · ".join(map(say, caption.notes)), DIM, SMALL, most_lines=4)
    canvas.bottom += 12


def _legend(canvas: Canvas, names: dict[Mark, str]) -> None:
    """Each mark with its name, flowing from left to right."""
    if not names:
        return
    top = canvas.bottom + 12
    canvas.line([(MARGIN, top), (WIDTH - MARGIN, top)], FAINT, 2)
    x = MARGIN
    y = top + 12 + _LEGEND_LINE // 2
    for mark, name in names.items():
        if x > MARGIN and x + _SWATCH + canvas.measure(name, SMALL) > WIDTH - MARGIN:
            x = MARGIN
            y += _LEGEND_LINE
        marks.draw(canvas, mark, x + 22, y)
        x = canvas.write(x + _SWATCH, y, name, INK, SMALL) + 28
    canvas.bottom = y + _LEGEND_LINE // 2
