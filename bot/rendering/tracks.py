"""Draws a track. The road runs down the page, so that each name has a line to itself."""

from bot.rendering import marks
from bot.rendering.canvas import DIM, FAINT, INK, MARGIN, MEDIUM, PAPER, SMALL, WIDTH, Canvas
from rulesets.core.replies.pictures import Mark, Stop, Token, Track, Way

_ROAD = 100
"""How far from the left the road runs."""
_BESIDE = 156
"""How far from the left the tokens stand."""
_LINE = 56
_EMPTY_LINE = 38
_TALLEST = 4_000
_WIDEST_NOTE = 260
_SIDES: tuple[Mark, ...] = ("first_side", "second_side")
_LEVELS: tuple[Mark, ...] = ("clear", "level_1", "level_2", "level_3")


def draw(canvas: Canvas, track: Track) -> None:
    """Adds the track at the canvas's bottom. One that is too long ends in an ellipsis."""
    for stop in track.stops:
        if canvas.bottom + _height(stop) > _TALLEST:
            canvas.paragraph("……", INK, MEDIUM, most_lines=1)
            break
        _stop(canvas, stop, canvas.bottom)
        canvas.bottom += _height(stop)


def _height(stop: Stop) -> int:
    occupants = sum(1 + len(token.riders) for token in stop.tokens) + len(stop.things)
    heading = _LINE if stop.heading else 0
    return heading + _LINE * len(stop.all_ways()) + (_LINE * occupants or _EMPTY_LINE)


def _stop(canvas: Canvas, stop: Stop, top: int) -> None:
    bottom = top + _height(stop)
    if stop.heading:
        canvas.box((0, top + 4, WIDTH, top + _LINE - 4), FAINT)
        canvas.write(MARGIN, top + _LINE // 2, stop.heading, INK, SMALL)
        top += _LINE
    if stop.unseen:
        for y in range(top, bottom, 19):
            canvas.line([(_ROAD, y), (_ROAD, y + 8)], FAINT, 10)
    else:
        canvas.line([(_ROAD, top), (_ROAD, bottom)], FAINT, 10)
    _ways(canvas, stop.all_ways(), top)
    top += _LINE * len(stop.all_ways())
    y = top + min(_LINE, bottom - top) // 2
    marks.draw(canvas, "unseen" if stop.unseen else "stop", _ROAD, y)
    canvas.label(_ROAD - 24, y, stop.label, INK, "rm")
    _occupants(canvas, stop, y)


def _occupants(canvas: Canvas, stop: Stop, y: int) -> None:
    for token in stop.tokens:
        _token(canvas, token, _BESIDE, y)
        below = y + 24
        for rider in token.riders:
            y += _LINE
            elbow = [(_BESIDE, below), (_BESIDE, y), (_BESIDE + 28, y)]
            canvas.line(elbow, marks.colour(canvas, "rider"), 3)
            _token(canvas, rider, _BESIDE + 52, y)
        y += _LINE
    for thing in stop.things:
        marks.draw(canvas, "thing", _BESIDE, y)
        canvas.write(_BESIDE + 34, y, thing, DIM, SMALL)
        y += _LINE


def _ways(canvas: Canvas, ways: list[Way], top: int) -> None:
    """One obstacle sits on the road. At a fork the road swings out, and its ways are numbered."""
    is_fork = len(ways) > 1
    x = _BESIDE if is_fork else _ROAD
    if is_fork:
        bottom = top + _LINE * len(ways)
        canvas.line([(_ROAD, top), (_ROAD, bottom)], PAPER, 10)
        loop = [(_ROAD, top - 4), (x, top + 16), (x, bottom - 16), (_ROAD, bottom + 4)]
        canvas.line(loop, marks.colour(canvas, "fork"), 10)
    for index, way in enumerate(ways):
        y = top + index * _LINE + _LINE // 2
        level = _LEVELS[way.obstacle]
        marks.draw(canvas, _shape_of(way), x, y, level)
        label = f"{index + 1}) {way.label}" if is_fork else way.label
        canvas.write(x + 36, y, label, marks.colour(canvas, level), SMALL)


def _shape_of(way: Way) -> Mark:
    if way.blocks:
        return "block"
    return "obstacle" if way.obstacle else "clear"


def _token(canvas: Canvas, token: Token, x: int, y: int) -> None:
    marks.draw(canvas, _SIDES[token.side], x, y, "down" if token.is_down else None)
    canvas.label(x, y, str(token.number), "white")
    x += 34
    colour = INK
    if token.is_current:
        marks.draw(canvas, "current", x + 12, y)
        colour = marks.colour(canvas, "current")
        x += 34
    note_room = min(_WIDEST_NOTE, canvas.measure(token.note, SMALL) + 18) if token.note else 0
    end = canvas.write(x, y, token.name, colour, MEDIUM, spare=note_room)
    canvas.write(end + 16, y, token.note, DIM, SMALL)
