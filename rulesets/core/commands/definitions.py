"""`.action`, `.trait` and `.aff def`: defining, listing, editing and deleting."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any, TypeAlias

from msgspec import UNSET

from rulesets.core.actions.definitions import (
    checked_name,
    define_action,
    define_trait,
    named,
    read_trait,
)
from rulesets.core.actions.offers import MOST_BUTTONS, action_buttons
from rulesets.core.actions.spelling import (
    action_command,
    definitions_of,
    spell_action,
    spell_trait,
    trait_command,
)
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import did_you_mean, name_key
from rulesets.core.model.clauses import MAX_DEFINITIONS, Afflict
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.replies.reply import Blank, Questions
from rulesets.core.replies.text import (
    Join,
    Mistyped,
    Part,
    Refusal,
    Text,
    dot_command,
    spaced,
)
from rulesets.core.syntax.command import Access, Args, command
from rulesets.core.syntax.slots import Suggestion
from rulesets.core.syntax.text_slots import TextSlot
from rulesets.core.syntax.who import Who, WhoArgs, WhoSlot, only, suggest_names


def _suggest_own(field: str, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
    sheets = WhoSlot().from_option(ctx, str(ctx.chosen.get("who") or ""))
    return suggest_names((name for sheet in sheets for name in getattr(sheet, field)), typed)


def _suggest_defined(ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
    return suggest_names(ctx.own_conditions(), typed)


_Clauses: TypeAlias = Annotated[str, TextSlot(continues=bool)]


class DefineArgs(Args):
    clauses: _Clauses
    who: Who[Sheet]


class DeleteActionArgs(Args):
    name: Annotated[str, TextSlot(partial(_suggest_own, "actions"))]
    who: Who[Sheet]


class DeleteTraitArgs(Args):
    name: Annotated[str, TextSlot(partial(_suggest_own, "own_traits"))]
    who: Who[Sheet]


class ConditionArgs(Args):
    clauses: _Clauses = ""


class UndefineArgs(Args):
    name: Annotated[str, TextSlot(_suggest_defined)]


@command("action add", "action", "action add")
def add_action(ctx: AnyContext, args: DefineArgs) -> None:
    _hide_npcs(ctx, args.who)
    for sheet in args.who:
        name = named(ctx, args.clauses, partial(define_action, ctx, sheet))
        ctx.reply.say_of(sheet, "do.defined", command=action_command(ctx, sheet, name))
        for clause in sheet.actions[name].clauses:
            if isinstance(clause, Afflict) and not _is_a_condition(ctx, clause.condition):
                near = ctx.game.lexicon.did_you_mean("condition", clause.condition)
                ctx.reply.page_about(sheet).lines.append(
                    Text("aff.label", name=clause.condition, hint=near)
                )


def _is_a_condition(ctx: AnyContext, name: str) -> bool:
    return name in ctx.game.sheet.CONDITIONS or bool(find_name(ctx.state.own_conditions, name))


@command("trait add", "trait", "trait add")
def add_trait(ctx: AnyContext, args: DefineArgs) -> None:
    _hide_npcs(ctx, args.who)
    for sheet in args.who:
        name = named(ctx, args.clauses, partial(define_trait, ctx, sheet))
        ctx.reply.say_of(sheet, "do.defined", command=trait_command(ctx, sheet, name))
        ctx.game.settle(ctx, sheet)


def _hide_npcs(ctx: AnyContext, sheets: list[Sheet]) -> None:
    """A refusal repeats the clause, which may hold an NPC's numbers."""
    if any(sheet.npc for sheet in sheets):
        ctx.reply.go_backstage()


@command("action list", "action$", "action list")
def list_actions(ctx: AnyContext, args: WhoArgs) -> None:
    _list_actions(ctx, args.who)


def _list_actions(ctx: AnyContext, sheets: list[Sheet]) -> None:
    for sheet in sheets:
        lines = definitions_of(ctx, sheet)
        ctx.reply.say_of(sheet, "do.listed" if lines else "do.none")
        page = ctx.reply.page_about(sheet)
        page.lines.extend(map(sheet.secret, lines))
        page.offers += action_buttons(ctx, sheet, MOST_BUTTONS // len(sheets))


@command("trait list", "trait$", "trait list")
def list_traits(ctx: AnyContext, args: WhoArgs) -> None:
    for sheet in args.who:
        lines = [trait_command(ctx, sheet, name) for name in sheet.own_traits]
        ctx.reply.say_of(sheet, "st.shown", values="" if lines else Text("none"))
        ctx.reply.page_about(sheet).lines.extend(map(sheet.secret, lines))


@command("action delete", "action del")
def delete_action(ctx: AnyContext, args: DeleteActionArgs) -> None:
    _hide_npcs(ctx, args.who)
    for sheet in args.who:
        ctx.reply.say_of(sheet, "st.deleted", names=_remove(sheet.actions, args.name))


@command("trait delete", "trait del")
def delete_trait(ctx: AnyContext, args: DeleteTraitArgs) -> None:
    _hide_npcs(ctx, args.who)
    for sheet in args.who:
        ctx.reply.say_of(sheet, "st.deleted", names=_remove(sheet.own_traits, args.name))
        ctx.game.settle(ctx, sheet)


def _remove(definitions: dict[str, Any], typed: str) -> str:
    name = find_name(definitions, typed)
    if not name:
        raise Mistyped("st.unknown", name=typed, hint=did_you_mean(typed, definitions))
    del definitions[name]
    return name


@command("action edit", "action edit", "trait edit")
def edit(ctx: AnyContext, args: WhoArgs) -> None:
    """A form with an action or a trait to a line. Only the lines that were changed count."""
    sheet = only(args.who)
    _hide_npcs(ctx, [sheet])
    if not ctx.answers:
        actions = [spell_action(ctx, name, each) for name, each in sheet.actions.items()]
        traits = [spell_trait(ctx, name, each) for name, each in sheet.own_traits.items()]
        blanks = [
            Blank("actions", _lines(actions), long=True),
            Blank("traits", _lines(traits), long=True),
        ]
        title = Text("form.actions", who=sheet.name)
        ctx.reply.open_form(Questions(title, f"action edit {ctx.seats.ref(sheet)}", blanks))
        return
    _revise(ctx, "actions", sheet.actions, partial(define_action, ctx, sheet))
    _revise(ctx, "traits", sheet.own_traits, partial(define_trait, ctx, sheet))
    ctx.game.settle(ctx, sheet)
    _list_actions(ctx, [sheet])


def _lines(parts: list[Part]) -> Part:
    return Join(parts, "line")


def _revise(
    ctx: AnyContext, field: str, definitions: dict[str, Any], define: Callable[[str, str], str]
) -> None:
    answer = ctx.answers[field]
    before = answer.before.splitlines()
    after = [line.strip() for line in answer.after.splitlines() if line.strip()]
    changed = {named(ctx, line, define) for line in after if line not in before}
    for line in set(before) - set(after):
        for name in set(definitions) - changed:
            if line.startswith(f"{name}:" if " " in name else f"{name} "):
                del definitions[name]


@command("condition define", "aff def", access=Access.HOST)
def define_condition(ctx: AnyContext, args: ConditionArgs) -> None:
    """Defines one of the table's own conditions, also for those who have it. Alone, lists them."""
    defined = ctx.state.own_conditions
    names = [named(ctx, args.clauses, partial(_define_condition, ctx))] if args.clauses else defined
    for name in names:
        is_secret = defined[name].private and not ctx.private
        page = ctx.reply.private if is_secret else ctx.reply.page
        page.lines.append(dot_command(spaced("aff def", spell_trait(ctx, name, defined[name]))))
    if not names:
        ctx.say("trait.no_conditions")


def _define_condition(ctx: AnyContext, name: str, clauses: str) -> str:
    defined = ctx.state.own_conditions
    if ctx.game.lexicon.words("condition").get(name):
        raise Refusal("trait.games_own", name=name)
    trait = read_trait(ctx, None, clauses)
    name = find_name(defined, name) or checked_name(name)
    trait.private = ctx.private
    defined[name] = trait
    if len(defined) > MAX_DEFINITIONS:
        raise Refusal("trait.too_many", limit=MAX_DEFINITIONS)
    _renew_instances(ctx, name)
    return name


@command("condition undefine", "aff undef", access=Access.HOST)
def undefine_condition(ctx: AnyContext, args: UndefineArgs) -> None:
    """Whoever has the condition keeps it, as a plain label."""
    defined = dict(ctx.state.own_conditions)
    name = _remove(ctx.state.own_conditions, args.name)
    if defined[name].private and not ctx.private:
        ctx.reply.go_backstage()
    _renew_instances(ctx, name)
    ctx.say("trait.undefined", name=name)


def _renew_instances(ctx: AnyContext, name: str) -> None:
    for sheet in ctx.state.sheets + ctx.state.backstage:
        instances = [each for each in sheet.conditions if name_key(each.id) == name_key(name)]
        for condition in instances:
            condition.id = name
            condition.trait = ctx.state.own_conditions.get(name, UNSET)
        if instances and not ctx.state.is_off_stage(sheet):
            ctx.game.settle(ctx, sheet)
