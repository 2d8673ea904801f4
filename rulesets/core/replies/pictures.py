"""Pictures as data.

A `str` is plain text, already in the table's language. Any other `Part` is worded when the picture
is drawn, with NPCs' numbers veiled unless only GMs get it. A board's picture takes only `str`.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from rulesets.core.replies.text import Part

Mark: TypeAlias = Literal[
    "bar",
    "good",
    "bad",
    "expected",
    "first_side",
    "second_side",
    "current",
    "down",
    "rider",
    "stop",
    "unseen",
    "thing",
    "fork",
    "clear",
    "obstacle",
    "block",
    "level_1",
    "level_2",
    "level_3",
]
"""A shape or a colour that a legend can name. The first four are a chart's, the rest a track's."""


class Caption(Struct, frozen=True):
    """What a picture says of itself, from the top down. Empty parts take no room."""

    title: Part = ""
    subject: Part = ""
    figure: Part = ""
    """The number that matters, in large type."""
    notes: tuple[Part, ...] = ()


class Bar(Struct):
    label: str
    share: float
    good: float = 1.0
    """How much of the bar meets the target."""
    expected: float | None = None
    """In place of the chart's, the share at which the line crosses this bar."""


class Chart(Struct):
    bars: list[Bar]
    expected: float | None = None
    """A share to draw a line at."""
    caption: Caption = Caption()
    legend: dict[Mark, Part] = {}
    """Bars are split into `good` and `bad` if it names `good`, or if any bar falls short."""
    across: Part = ""
    """What the bars' labels are."""
    up: Part = ""
    """What their heights are."""


class Token(Struct):
    number: int
    side: int
    name: str = ""
    note: str = ""
    riders: "list[Token]" = []
    is_current: bool = False
    is_down: bool = False


class Way(Struct):
    """One way into a stop."""

    label: str
    obstacle: int = 0
    """0 for none, or how hard it is, from 1 to 3."""
    blocks: bool = False


class Stop(Struct):
    """A place on a track. An obstacle lies on the way into it."""

    label: str
    tokens: list[Token]
    obstacle: int = 0
    """0 for none, or how hard it is, from 1 to 3."""
    blocks: bool = False
    ways: list[Way] = []
    """In place of `obstacle`, what lies on the way into it. Several are a fork."""
    things: list[str] = []
    unseen: bool = False
    heading: str = ""
    """If given, another road begins here."""

    def all_ways(self) -> list[Way]:
        return self.ways or ([Way("", self.obstacle, self.blocks)] if self.obstacle else [])


class Track(Struct):
    stops: list[Stop]
    title: str = ""
    subject: str = ""
    figure: str = ""
    legend: dict[str, str] = {}
    """A name for each `Mark`. Only those that the track has are listed."""

    @property
    def caption(self) -> Caption:
        return Caption(self.title, self.subject, self.figure)


Picture: TypeAlias = Chart | Track
