"""What a command has to say, and to whom."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct

from rulesets.core.replies.outcomes import Outcome
from rulesets.core.replies.pictures import Picture
from rulesets.core.replies.text import DotCommand, Part, Secret, Subject, Text, dot_command


class Step(Struct):
    """A choice of a menu in two parts: what is done, and to whom."""

    key: str
    """The same for all choices that do the same thing."""
    what: Part
    whom: Part


class Offer(Struct):
    """A button. Pressing it is typing its command, with the presser's own rights."""

    label: Part
    command: str
    group: str = ""
    """Offers of one reply that share a group are used up together. By default each is alone."""
    each: bool = False
    """Everyone may use it once, instead of only the first to press."""
    amends_roll: bool = False
    """It lapses when its sheet rolls again."""
    sheet: int = 0
    """With `amends_roll`, the id of that sheet."""
    reusable: bool = False
    """Its command refuses a second use by itself, so the button works again after an undo."""
    step: Step | None = None
    """In a menu, where it belongs if the menu asks first what, and then whom."""
    fleeting: bool = False
    """It lapses with the next change at the table."""
    of_this_turn: bool = False
    """It lapses with the present turn."""
    hidden: bool = False
    """Its command rolls in secret."""


class File(Struct):
    """An attachment. One that is slow to make is made after the commit, off the event loop."""

    name: str
    content: bytes | Picture | Callable[[], bytes]


@dataclass
class Page:
    """The part of a reply that one audience gets."""

    lines: list[Part] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    menu: bool = False
    """Its offers are choices, of which one is to be picked."""

    def take_all(self, other: "Page") -> None:
        """Moves all that the other page holds to the top of this one."""
        self.lines[:0] = other.lines
        self.files[:0] = other.files
        self.offers[:0] = other.offers
        other.lines, other.files, other.offers = [], [], []


class Blank(Struct):
    """A field of a form. `name` is also its key in the catalogue's `field` section."""

    name: str
    text: Part = ""
    long: bool = False


class Questions(Struct):
    """A form. Sending it back runs `command` again, with the answers in the context."""

    title: Part
    command: str
    blanks: list[Blank]


class Tally(Struct):
    """A roll as scripts see it."""

    total: int | None
    reason: str = ""
    outcome: Outcome | None = None


class Chances(Struct):
    mean: Fraction | None
    chance: Fraction | None


Work: TypeAlias = Callable[[], None]


@dataclass
class Reply:
    """All that a command says: a public page, a private page, and its results for scripts."""

    public: Page = field(default_factory=Page)
    private: Page = field(default_factory=Page)
    """For the caller and, if the roll is hidden, the GMs."""
    for_gms: Page = field(default_factory=Page)
    """For the GMs alone, whoever the caller is."""
    for_table: Page = field(default_factory=Page)
    """What everyone is told although the reply is hidden or unannounced."""
    footnotes: list[Part] = field(default_factory=list)
    hidden: bool = False
    screened: bool = False
    """It is hidden only for naming someone out of sight, so what befalls a player is still told."""
    also_shown: list[str] = field(default_factory=list)
    """If the reply is about an earlier hidden roll, those who were shown that roll."""
    secret: bool = False
    """What was typed holds an NPC's numbers, so the history and the log leave it out."""
    befell_an_npc: bool = False
    """It is a step of the history even if nothing changed, which would tell of an immunity."""
    rolls: list[Tally] = field(default_factory=list)
    consequent_rolls: list[Tally] = field(default_factory=list)
    odds: Chances | None = None
    shows_board: bool = False
    slow_work: Work | None = None
    """Finishes the reply in another thread, while other tables play on."""

    unannounced: bool = False
    """It touches someone off stage: it is for the GMs, and the table is told nothing at all."""
    form: Questions | None = None
    lost_to_sight: set[int] = field(default_factory=set)
    """The ids of sheets that count as out of sight to the end of this reply."""
    _is_for_gms: bool = False

    @property
    def page(self) -> Page:
        """Where the command's lines go: to everyone, unless the roll is hidden."""
        if self._is_for_gms:
            return self.for_gms
        return self.private if self.hidden else self.public

    def page_about(self, sheet: Subject) -> Page:
        """Where a sheet's numbers go: an NPC's are sent in private."""
        return self.private if sheet.npc and not self._is_for_gms else self.page

    def say_of(self, sheet: Subject, key: str, /, **values: Part) -> None:
        """Adds a line of the sheet's numbers, with its name as `who`."""
        self.page_about(sheet).lines.append(Secret(sheet, Text(key, who=sheet.name, **values)))

    def tell_controller(self, sheet: Subject, key: str, /, **values: Part) -> None:
        """Like `say_of`, but what is said of an NPC reaches the GMs even if a player caused it."""
        page = self.for_gms if sheet.npc else self.page
        page.lines.append(Text(key, who=sheet.name, **values))

    def go_backstage(self) -> None:
        """Makes the whole reply, or its refusal, a secret of the GMs."""
        self.hidden = True
        self.unannounced = True

    @contextmanager
    def to_the_gms(self) -> Iterator[None]:
        """What is said and offered inside goes to the GMs alone."""
        before, self._is_for_gms = self._is_for_gms, True
        try:
            yield
        finally:
            self._is_for_gms = before

    def screen(self) -> None:
        """Hides the reply because it names someone out of sight."""
        self.screened |= not self.hidden
        self.hidden = True

    @contextmanager
    def in_the_open(self) -> Iterator[None]:
        """What happens inside is told as in an open reply, however secret the rest is."""
        before = self.public, self.footnotes, self.hidden, self.unannounced, self._is_for_gms
        if self.hidden:
            self.public, self.footnotes = self.for_table, []
        self.hidden = self.unannounced = self._is_for_gms = False
        try:
            yield
        finally:
            if self.footnotes is not before[1]:
                self.for_table.lines += self.footnotes
            self.public, self.footnotes, self.hidden, self.unannounced, self._is_for_gms = before

    def open_form(self, form: Questions) -> None:
        """Gives the caller a form, and a button for it where a form cannot be opened at once."""
        self.form = form
        self.private.lines.append(form.title)
        self.private.offers.append(Offer(Text("button.form"), form.command, reusable=True))

    def offer(self, label: Part, command: str) -> None:
        """Adds a button that types the command for whoever presses it first."""
        self.page.offers.append(Offer(label, command))

    def suggest(self, key: str, command: str, sheet: Subject, label: Part = "") -> None:
        """Says what a sheet should do next, in the line and as a button as secret as this reply."""
        typed = f"{command} @{sheet.name}"
        self.page.lines.append(Text(key, who=sheet.name, command=dot_command(typed)))
        offer = Offer(label or DotCommand(typed), f"{command} {sheet.ref}", hidden=self.hidden)
        self.page.offers.append(offer)

    @contextmanager
    def held_back(self) -> Iterator[list[Part]]:
        """Collects the lines added inside, so that the caller can put its own line first."""
        said: list[Part] = []
        start = len(self.page.lines)
        yield said
        said += self.page.lines[start:]
        del self.page.lines[start:]
