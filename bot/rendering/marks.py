"""The shapes and colours of pictures, the same in a drawing as in its legend."""

from collections.abc import Callable

from bot.rendering.canvas import DIM, INK, PAPER, Canvas
from rulesets.core.replies.pictures import Mark

GREY = "#7d828c"
COLOURS: dict[Mark, str] = {
    "bar": "#4f9df7",
    "good": "#57c785",
    "bad": GREY,
    "expected": "#f2b84b",
    "first_side": "#3580dc",
    "second_side": "#dc4b4b",
    "current": "#6fe0e6",
    "down": GREY,
    "rider": GREY,
    "stop": INK,
    "unseen": GREY,
    "thing": DIM,
    "fork": GREY,
    "clear": "#57c785",
    "obstacle": INK,
    "block": INK,
    "level_1": "#f2dc5b",
    "level_2": "#f2913b",
    "level_3": "#dd85f2",
}


def draw(canvas: Canvas, mark: Mark, x: int, y: int, tint: Mark | None = None) -> None:
    """Draws the mark around a point, in its own colour or in that of `tint`."""
    _SHAPES.get(mark, _swatch)(canvas, x, y, colour(canvas, tint or mark))
    canvas.marks.add(mark)


def colour(canvas: Canvas, mark: Mark) -> str:
    """The mark's colour. Asking for it puts the mark in the legend."""
    canvas.marks.add(mark)
    return COLOURS[mark]


def _swatch(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.box((x - 13, y - 13, x + 13, y + 13), colour)


def _rule(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.line([(x - 22, y), (x + 22, y)], colour, 4)


def _circle(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.disc(x, y, 22, colour)


def _square(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.box((x - 21, y - 21, x + 21, y + 21), colour)


def _pointer(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.polygon([(x - 11, y - 14), (x - 11, y + 14), (x + 13, y)], colour)


def _elbow(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.line([(x - 8, y - 18), (x - 8, y + 4), (x + 18, y + 4)], colour, 3)


def _dot(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.disc(x, y, 10, colour)


def _ring(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.disc(x, y, 12, colour)
    canvas.disc(x, y, 7, PAPER)


def _parking(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.box((x - 18, y - 18, x + 18, y + 18), colour)
    canvas.label(x, y, "P", PAPER)


def _bend(canvas: Canvas, x: int, y: int, colour: str) -> None:
    points = [(x - 12, y - 20), (x + 10, y - 9), (x + 10, y + 9), (x - 12, y + 20)]
    canvas.line(points, colour, 7)


def _arrow(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.polygon([(x - 14, y - 11), (x + 14, y - 11), (x, y + 14)], colour)


def _warning(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.polygon([(x, y - 21), (x - 22, y + 17), (x + 22, y + 17)], colour)
    canvas.label(x, y + 1, "!", PAPER)


def _wall(canvas: Canvas, x: int, y: int, colour: str) -> None:
    canvas.box((x - 22, y - 8, x + 22, y + 8), colour)


_SHAPES: dict[Mark, Callable[[Canvas, int, int, str], None]] = {
    "expected": _rule,
    "first_side": _circle,
    "second_side": _square,
    "current": _pointer,
    "rider": _elbow,
    "stop": _dot,
    "unseen": _ring,
    "thing": _parking,
    "fork": _bend,
    "clear": _arrow,
    "obstacle": _warning,
    "block": _wall,
}
