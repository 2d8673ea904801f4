"""Turns a reply into messages: who gets which text, files and buttons."""

import io
import zipfile
from dataclasses import replace

from msgspec import Struct

from bot.context import EngineContext
from bot.engine.fitting import first_lines, fit, fits
from bot.messages import Attachment, Button, Form, FormField, Limits, Message
from bot.rendering.markup import Styled
from bot.rendering.renderer import Renderer
from rulesets.core.combat.board import Board, Control
from rulesets.core.replies.pictures import Chart, Track
from rulesets.core.replies.reply import File, Offer, Page, Questions
from rulesets.core.replies.text import Paste, Text

_DEFAULT_LIMITS = Limits()
_WITHOUT_CATALOGUE = Renderer({})


class SavedOffer(Struct):
    """An Offer as the journal keeps it: what its button does, without the label."""

    command: str
    group: str
    each: bool
    amends_roll: bool
    sheet: int = 0
    reusable: bool = False
    hidden: bool = False
    revision: int | None = None
    """For one that lapses with the next change, the table's revision before its command."""
    turn: tuple[int, int | None] | None = None
    """For one that lapses with the turn, the round and whose turn it was."""


class SavedReply(Struct):
    """A reply as the journal keeps it, for its buttons and for those whose DMs were closed."""

    game: str = ""
    texts: list[tuple[str | None, str]] = []
    offers: list[SavedOffer] = []
    form: tuple[str, dict[str, str]] | None = None
    """Its form's command, and the text that each field began with."""


class Composition:
    """The messages are ready at once. Their files, which may be slow, are made by `attach`."""

    def __init__(self, limits: Limits = _DEFAULT_LIMITS) -> None:
        self._limits = limits
        self.messages: list[Message] = []
        self.form: Form | None = None
        self._form_command = ""
        self._offers: list[SavedOffer] = []
        self._pending_files: list[tuple[list[Message], list[File], Renderer]] = []

    @property
    def slow(self) -> bool:
        """Whether `attach` has work to do, which should run off the event loop."""
        return bool(self._pending_files)

    def said(self, game: str) -> SavedReply:
        """The messages' texts and offers as a SavedReply, for the journal."""
        texts: list[tuple[str | None, str]] = [(each.to, each.text) for each in self.messages]
        saved = SavedReply(game, texts, self._offers)
        if self.form:
            saved.form = self._form_command, {field.name: field.text for field in self.form.fields}
        return saved

    def attach(self) -> None:
        """Makes the pending files and adds them to their messages. Call it once."""
        for messages, files, render in self._pending_files:
            made = [make_file(file, self._limits, render) for file in files]
            for message in messages:
                message.files = message.files + made

    def add_reply(self, ctx: EngineContext, render: Renderer) -> None:
        """Adds the messages for `ctx.reply`: the board, or the public and private pages."""
        reply = ctx.reply
        if reply.shows_board and (board := ctx.game.board(ctx)):
            self.messages.append(board_message(render, board, self._limits))
            self._pending_files.append((self.messages[:], reply.public.files, render))
            return
        if reply.unannounced:
            reply.private.take_all(reply.public)
        else:
            self._add_public(ctx, render)
        self._add_page(ctx, render, reply.for_table, [None])
        self._add_page(ctx, render, reply.private, [*ctx.readers])
        self._add_page(ctx, render, reply.for_gms, [*ctx.table.gms])
        if reply.form:
            self._add_form(ctx, render, reply.form)

    def _add_public(self, ctx: EngineContext, render: Renderer) -> None:
        if not ctx.reply.hidden:
            self._add_page(ctx, render, ctx.reply.public, [None])
        elif not ctx.reply.odds:
            self._add_page(ctx, render, Page([Text("reply.hidden", who=ctx.caller.name)]), [None])
        if not self.messages:
            self.messages.append(_pointer(ctx, render))

    def _add_form(self, ctx: EngineContext, render: Renderer, form: Questions) -> None:
        """A field whose text is too long for the front end starts empty."""
        fields = []
        for blank in form.blanks:
            text = blank.text if isinstance(blank.text, str) else render.plain(blank.text)
            fitting = len(text.encode("utf-16-le")) // 2 <= self._limits.form_text
            label = render.plain(Text(f"field.{blank.name}"))
            fields.append(FormField(blank.name, label, text if fitting else "", blank.long))
        self.form = Form(f"f:{ctx.event}", render.plain(form.title), fields)
        self._form_command = form.command

    def send_privately(self, ctx: EngineContext) -> None:
        """Readdresses the messages to the caller, and tells the channel only that."""
        for message in self.messages:
            message.to = ctx.caller.id
        if not ctx.reply.unannounced:
            self.messages.insert(0, _pointer(ctx, ctx.renderer))

    def _add_page(
        self, ctx: EngineContext, render: Renderer, page: Page, readers: list[str | None]
    ) -> None:
        """Renders the page for each reader, of whom None is the channel."""
        if not page.lines:
            return
        takes_footnotes = page is ctx.reply.page
        page = self._with_long_pastes_as_files(render, page)
        lines = page.lines + ctx.reply.footnotes if takes_footnotes else page.lines
        ids = [self._save_offer(ctx, offer) for offer in page.offers]
        last_messages = []
        for reader in readers:
            own = render.for_gm() if reader in ctx.table.gms else render
            texts, overflow = fit(own, lines, self._limits.message)
            if not texts:
                continue
            labels = [own.plain(offer.label)[: self._limits.label] for offer in page.offers]
            buttons = list(map(Button, ids, labels))
            self.messages += [Message(reader, text) for text in texts[:-1]]
            last = Message(reader, texts[-1], overflow, buttons, "menu" if page.menu else "reply")
            last_messages.append(last)
            self.messages.append(last)
        if page.files:
            only_gms = all(reader in ctx.table.gms for reader in readers)
            shared = render.for_gm() if only_gms else render
            self._pending_files.append((last_messages, page.files, shared))

    def _with_long_pastes_as_files(self, render: Renderer, page: Page) -> Page:
        """A copy of the page in which each Paste too long for a message is a file."""
        page = replace(page, lines=list(page.lines), files=list(page.files))
        for place, line in enumerate(page.lines):
            if isinstance(line, Paste) and not fits(render(line), self._limits.message):
                page.lines[place] = line.title
                page.files.insert(0, File(line.file_name, line.text.encode()))
        return page

    def _save_offer(self, ctx: EngineContext, offer: Offer) -> str:
        """Keeps what the button does with the reply, and returns the button's id."""
        number = len(self._offers)
        group = offer.group or str(number)
        saved = SavedOffer(
            offer.command, group, offer.each, offer.amends_roll, offer.sheet, offer.reusable
        )
        saved.hidden = offer.hidden
        saved.revision = ctx.recent.revision if offer.fleeting else None
        saved.turn = (ctx.state.round, ctx.state.turn) if offer.of_this_turn else None
        self._offers.append(saved)
        return f"o:{number}:{ctx.event}"


def _pointer(ctx: EngineContext, render: Renderer) -> Message:
    return Message(None, render(Text("reply.private", who=ctx.caller.name)), kind="pointer")


def control_id(control: Control) -> str:
    """The id of a board's button. It changes with the stamp, so that old buttons go stale."""
    return f"b:{control.stamp}:{control.command}"


def board_message(render: Renderer, board: Board, limits: Limits = _DEFAULT_LIMITS) -> Message:
    """A board is always one message. A crowded one loses its bars, and then its last lines."""
    text = Styled("\n".join(map(render, board.lines)))
    if not fits(text, limits.message):
        lines = [render.briefly()(line) for line in board.lines]
        text = Styled("\n".join(lines))
        if not fits(text, limits.message):
            text = first_lines(lines, "…", limits.message)
    buttons = [Button(control_id(each), render.plain(each.label)) for each in board.controls]
    return Message(None, text, buttons=buttons, kind="board", round=board.round)


def make_file(
    file: File, limits: Limits = _DEFAULT_LIMITS, render: Renderer = _WITHOUT_CATALOGUE
) -> Attachment:
    """Draws or produces the file's content. Any but a picture is zipped if over the limit."""
    if isinstance(file.content, Chart | Track):
        from bot.rendering.pictures import draw

        return Attachment(file.name, draw(file.content, render.plain))
    data = file.content if isinstance(file.content, bytes) else file.content()
    if len(data) <= limits.file:
        return Attachment(file.name, data)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(file.name, data)
    return Attachment(f"{file.name}.zip", packed.getvalue())
