"""A page of fixed width that grows downwards, with text that is made to fit it."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from noto_cjk_sans_jp_regular import FONT_PATH
from PIL import Image, ImageDraw, ImageFont

from rulesets.core.replies.pictures import Mark

WIDTH = 800
MARGIN = 24
SMALL = 28
"""The least size of type. A phone shows a picture at under half its width."""
MEDIUM = 36
LARGE = 54

PAPER = "#2b2d31"
INK = "#f2f3f5"
DIM = "#b5b9c2"
FAINT = "#4a4d55"

Point: TypeAlias = tuple[float, float]
Box: TypeAlias = tuple[float, float, float, float]

_LONGEST = 400
"""More characters than any paragraph has room for."""
_LAST_FIGURES = re.compile(r" ?[A-Za-z≤≥]{0,2}[0-9][0-9/]{0,7}$")
_SURELY_DRAWN = re.compile("[ -~\u4e00-\u9fa5]")
_NO_CHARACTER = "\U0010ffff"
_UNBROKEN = re.compile(r"[(（]?(?:[!-~]{1,16}|.)[，。、：；）]* ?")
"""A short word or one character, with the punctuation that must stay on its line."""


class Canvas:
    """Collects strokes until `paint`, when the height is known.

    It opens the one face for itself, so none of that large file stays in memory after a drawing.
    """

    def __init__(self) -> None:
        self.bottom = 16
        """Where the next thing goes. Whoever draws moves it down."""
        self.marks: set[Mark] = set()
        """Those that have been drawn."""
        self._strokes: list[Callable[[ImageDraw.ImageDraw], object]] = []
        self._fonts: dict[int, ImageFont.FreeTypeFont] = {}

    def paint(self) -> Image.Image:
        image = Image.new("RGB", (WIDTH, self.bottom + 16), PAPER)
        pen = ImageDraw.Draw(image)
        for stroke in self._strokes:
            stroke(pen)
        return image

    def line(self, points: Sequence[Point], colour: str, width: int) -> None:
        self._strokes.append(lambda pen: pen.line(points, colour, width, "curve"))

    def box(self, box: Box, colour: str) -> None:
        self._strokes.append(lambda pen: pen.rectangle(box, colour))

    def disc(self, x: float, y: float, radius: int, colour: str) -> None:
        self._strokes.append(lambda pen: pen.circle((x, y), radius, colour))

    def polygon(self, points: Sequence[Point], colour: str) -> None:
        self._strokes.append(lambda pen: pen.polygon(points, colour))

    def label(self, x: float, y: float, text: str, colour: str, anchor: str = "mm") -> None:
        """Small type, placed by one of Pillow's anchors and never cut."""
        font = self._font(SMALL)
        self._strokes.append(lambda pen: pen.text((x, y - 1), text, colour, font, anchor))

    def measure(self, text: str, size: int) -> int:
        return int(self._font(size).getlength(text))

    def write(self, x: int, y: int, text: str, colour: str, size: int, spare: int = 0) -> int:
        """Writes one line, cut to leave `spare` room on its right. Returns where it ends."""
        line = self._cut(self._drawable(text), size, WIDTH - MARGIN - spare - x)
        font = self._font(size)
        self._strokes.append(lambda pen: pen.text((x, y - 1), line, colour, font, "lm"))
        return x + self.measure(line, size)

    def paragraph(self, text: str, colour: str, size: int, most_lines: int) -> None:
        """Writes wrapped text at the bottom. The last line takes whatever is left."""
        lines: list[str] = []
        for piece in _UNBROKEN.findall(self._drawable(text)):
            fits = lines and self.measure((lines[-1] + piece).rstrip(), size) <= WIDTH - 2 * MARGIN
            if fits or len(lines) == most_lines:
                lines[-1] += piece
            else:
                lines.append(piece)
        height = size * 7 // 5
        for line in lines:
            self.write(MARGIN, self.bottom + height // 2, line, colour, size)
            self.bottom += height

    def _cut(self, text: str, size: int, room: int) -> str:
        """The text, cut short if need be. Figures at its end stay, as in `Cultist 12`."""
        if self.measure(text, size) <= room:
            return text
        figures = _LAST_FIGURES.search(text)
        tail = figures[0] if figures else ""
        head = ""
        for character in text:
            if self.measure(f"{head}{character}…{tail}", size) > room:
                break
            head += character
        return f"{head}…{tail}"

    def _drawable(self, text: str) -> str:
        """The text on one line, less what the face lacks, such as emoji, unless that is all."""
        if len(text) > _LONGEST:
            text = f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 3 :]}"
        line = " ".join(text.split())
        return " ".join("".join(filter(self._has, line)).split()) or line

    def _has(self, character: str) -> bool:
        if _SURELY_DRAWN.match(character):
            return True
        font = self._font(SMALL)
        return bytes(font.getmask(character)) != bytes(font.getmask(_NO_CHARACTER))

    def _font(self, size: int) -> ImageFont.FreeTypeFont:
        """One face for Latin and for both Chinese scripts."""
        if size not in self._fonts:
            basic = ImageFont.Layout.BASIC
            self._fonts[size] = ImageFont.truetype(str(FONT_PATH), size, layout_engine=basic)
        return self._fonts[size]
