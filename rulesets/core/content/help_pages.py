"""What `.help` shows: its first screen, and the page of a theme, a command or a subject."""

from collections.abc import Sequence

from rulesets.core.content.manual import OWN_THEME, Entry, manual_of
from rulesets.core.context import AnyContext
from rulesets.core.language.command_words import CORE, chinese_path
from rulesets.core.replies.reply import Offer
from rulesets.core.replies.text import DotCommand, First, Join, Part, Text, dot_command, listed
from rulesets.core.syntax.command import Command, dot_name
from rulesets.core.syntax.formula_slots import Tagged
from rulesets.core.syntax.slots import Choice, FlagSlot

_MOST_FEATURED = 8
_MOST_LISTED = 12
"""A head with more commands than this has a page of its own, and a line on any other."""
_MOST_BUTTONS = 20


def show_overview(ctx: AnyContext) -> None:
    """Each theme on a line, with its chief commands, and a button to its page."""
    themes = manual_of(ctx.commands).themes
    lines = {theme: _theme_line(ctx, theme, commands) for theme, commands in themes.items()}
    ctx.say(
        "help.overview",
        game=Text(f"game.{ctx.game.id}"),
        start=Text("help.start"),
        own=lines.pop(OWN_THEME, ""),
        shared=Join(list(lines.values()), "line"),
        topics=listed(Text(f"topic.{topic}") for topic in ctx.game.lexicon.ids("topic")),
    )
    for theme in themes:
        _lead_on(ctx, Text(f"theme.{theme}"), theme)


def _theme_line(ctx: AnyContext, theme: str, commands: Sequence[Command]) -> Part:
    """The commands that have a `gist` in the catalogues or, if none has, the first few."""
    gists = ctx.game.lexicon.ids("gist")
    featured = [command for command in commands if command.key in gists]
    section = "gist" if featured else "about"
    parts: list[Part] = [
        Text("help.gist", command=dot_command(dot_name(each)), gist=Text(f"{section}.{each.key}"))
        for each in (featured or commands)[:_MOST_FEATURED]
    ]
    return Text("help.theme", name=Text(f"theme.{theme}"), commands=Join(parts, "dot"))


def show_entries(ctx: AnyContext, entries: Sequence[Entry]) -> None:
    """The page of the first theme among the entries, or else what each of them says."""
    subjects = [entry for entry in entries if not entry.command]
    commands = [entry.command for entry in entries if entry.command]
    if subjects and subjects[0].kind == "theme":
        ctx.say("help.heading", name=Text(f"theme.{subjects[0].id}"))
        _show_by_head(ctx, manual_of(ctx.commands).themes[subjects[0].id])
        _lead_on(ctx, Text("button.help"), "")
        return
    ctx.reply.page.lines += [_subject_line(ctx, subject) for subject in subjects]
    if len(commands) == 1:
        _explain(ctx, commands[0])
    elif subjects:
        _show_by_head(ctx, commands)
    else:
        ctx.reply.page.lines += map(_brief, commands)
        _offer_commands(ctx, commands)


def show_matches(ctx: AnyContext, entries: Sequence[Entry]) -> None:
    """A line for each of the first entries of a search, and buttons to the commands among them."""
    shown = entries[:_MOST_LISTED]
    ctx.reply.page.lines += [_match_line(entry) for entry in shown]
    if len(entries) > len(shown):
        ctx.say("help.more", n=len(entries) - len(shown))
    _offer_commands(ctx, [entry.command for entry in shown if entry.command])


def _match_line(entry: Entry) -> Part:
    if entry.command:
        return _brief(entry.command)
    return Text("help.see", name=Text(f"{entry.kind}.{entry.id}"))


def _subject_line(ctx: AnyContext, entry: Entry) -> Part:
    abouts = {
        "topic": Text(f"explain.{entry.id}"),
        "condition": Text(f"effect.{entry.id}"),
        "rule": Text("help.rule", about=Text(f"about.{entry.id}"), rule=entry.id.replace("_", "-")),
    }
    about = abouts.get(entry.kind) or _about_value(ctx, entry.id)
    return Text("help.topic", name=Text(f"{entry.kind}.{entry.id}"), about=about)


def _about_value(ctx: AnyContext, key: str) -> Part:
    name = ctx.word(f"value.{key}")
    if roll := ctx.game.roll_command(ctx.game.sheet(0, "", None), key):
        head, _, rest = roll.partition(" ")
        typed = f"{head} {rest.replace(key, name)}"
        return Text("help.rolled_value", roll=dot_command(typed))
    return Text("help.value")


def _show_by_head(ctx: AnyContext, commands: Sequence[Command]) -> None:
    by_head: dict[str, list[Command]] = {}
    for command in commands:
        by_head.setdefault(dot_name(command).split()[0], []).append(command)
    for head, family in by_head.items():
        if len(family) > _MOST_LISTED:
            ctx.say("help.family", head=head, n=len(family))
        else:
            ctx.reply.page.lines += map(_brief, family)
        _lead_on(ctx, _label(head), f".{head}")


def _brief(command: Command) -> Part:
    example = First(Text(f"example.{command.key}"))
    return Text("help.brief", example=example, about=Text(f"about.{command.key}"))


def _explain(ctx: AnyContext, command: Command) -> None:
    about = Text(f"about.{command.key}")
    ctx.say("help.command", about=about, example=Text(f"example.{command.key}"))
    words: list[Part] = []
    for field in command.fields:
        if isinstance(field.slot, Choice):
            section = field.slot.section
            words += [Text(f"{section}.{known}") for known in field.slot.ids(ctx.game.lexicon)]
        elif isinstance(field.slot, FlagSlot | Tagged):
            words.append(Text(f"word.{field.name}"))
    if words:
        ctx.say("help.keywords", words=listed(words))
    package = ctx.game.package if command in ctx.commands.own else CORE
    if path := chinese_path(package, command.id, ctx.table.language):
        ctx.say("help.also", command=dot_command(" ".join(path)))


def _offer_commands(ctx: AnyContext, commands: Sequence[Command]) -> None:
    """Buttons to the commands' own pages, unless they are too many to take in."""
    if len(commands) <= _MOST_BUTTONS:
        for command in commands:
            _lead_on(ctx, _label(dot_name(command)), f"/{command.id}")


def _label(name: str) -> Part:
    return Text("button.help_on", command=DotCommand(name))


def _lead_on(ctx: AnyContext, label: Part, topic: str) -> None:
    ctx.reply.page.offers.append(Offer(label, f"help {topic}".strip(), reusable=True))
