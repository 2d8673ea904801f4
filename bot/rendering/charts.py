"""Draws a bar chart of shares."""

from collections.abc import Callable

from bot.rendering import marks
from bot.rendering.canvas import DIM, FAINT, INK, MARGIN, SMALL, WIDTH, Canvas, Point
from rulesets.core.replies.pictures import Bar, Chart
from rulesets.core.replies.text import Part

_LEFT = 116
_RIGHT = WIDTH - MARGIN - 8
_HEIGHT = 300
_GRID_STEPS = (0.001, 0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25)
_LABEL_STEPS = (1, 2, 5, 10, 20, 50)


def draw(canvas: Canvas, chart: Chart, say: Callable[[Part], str]) -> None:
    """Adds the chart at the canvas's bottom."""
    canvas.paragraph(say(chart.up), DIM, SMALL, most_lines=1)
    base = canvas.bottom + 20 + _HEIGHT
    expected = [bar.expected or chart.expected or 0 for bar in chart.bars]
    scale = _grid(canvas, base, max([bar.share for bar in chart.bars] + expected))
    width = (_RIGHT - _LEFT) / len(chart.bars)
    is_judged = "good" in chart.legend or any(bar.good < 1 for bar in chart.bars)
    line: list[Point] = []
    for index, (bar, share) in enumerate(zip(chart.bars, expected, strict=True)):
        left = _LEFT + index * width
        _bar(canvas, bar, (left + 0.1 * width, left + 0.9 * width), base, scale, is_judged)
        line += [(left, base - share * scale), (left + width, base - share * scale)]
    if any(expected):
        canvas.line(line, marks.colour(canvas, "expected"), 4)
    _labels(canvas, chart.bars, base, width)
    canvas.bottom = base + 46
    if across := say(chart.across):
        canvas.label((_LEFT + _RIGHT) / 2, canvas.bottom + 20, across, DIM)
        canvas.bottom += 40


def _grid(canvas: Canvas, base: int, tallest: float) -> float:
    """Rules lines at round shares, up to the tallest. Returns the height of a whole share."""
    step = next(step for step in _GRID_STEPS if tallest <= 5 * step)
    lines = int(tallest / step - 1e-9) + 1
    for line in range(lines + 1):
        y = base - line * _HEIGHT / lines
        canvas.line([(_LEFT, y), (_RIGHT, y)], FAINT, 2)
        canvas.label(_LEFT - 10, y, f"{line * step * 100:.4g}%", INK, "rm")
    return _HEIGHT / (lines * step)


def _bar(
    canvas: Canvas, bar: Bar, sides: tuple[float, float], base: int, scale: float, is_judged: bool
) -> None:
    if not bar.share:
        return
    left, right = sides
    height = bar.share * scale
    if bar.good < 1:
        canvas.box((left, base - height, right, base), marks.colour(canvas, "bad"))
    if bar.good:
        colour = marks.colour(canvas, "good" if is_judged else "bar")
        canvas.box((left, base - height * bar.good, right, base), colour)


def _labels(canvas: Canvas, bars: list[Bar], base: int, width: float) -> None:
    """Labels as many bars as there is room for. Where it must skip some, it ticks the others."""
    widest = max(canvas.measure(bar.label, SMALL) for bar in bars) + 10
    every = next((step for step in _LABEL_STEPS if step * width >= widest), len(bars))
    for index in range(0, len(bars), every):
        label = bars[index].label
        x = _LEFT + (index + 0.5) * width
        if every > 1:
            canvas.line([(x, base), (x, base + 8)], INK, 2)
        half = canvas.measure(label, SMALL) / 2
        canvas.label(min(max(x, half), WIDTH - half - 4), base + 27, label, INK)
