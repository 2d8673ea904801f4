"""Actions and traits in the table's language, as they can be typed back."""

from rulesets.core.context import AnyContext
from rulesets.core.language.damage_types import type_to_retype
from rulesets.core.model import clauses as kinds
from rulesets.core.model.clauses import Action, ActionClause, Guard, Trait, TraitClause
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Join, Part, Text, dot_command, spaced
from rulesets.core.syntax.rule_stems import names_a_guard


def spell_action(ctx: AnyContext, name: str, action: Action) -> Part:
    """The name and the clauses."""
    return spaced(_name(name), Join([_clause(ctx, each) for each in action.clauses], "clause"))


def spell_trait(ctx: AnyContext, name: str, trait: Trait) -> Part:
    """The name and the clauses."""
    return spaced(_name(name), _trait_clauses(ctx, trait))


def describe_trait(ctx: AnyContext, name: str, trait: Trait) -> Part:
    """As `spell_trait`, without a name such as 抗性 that the clauses only repeat."""
    is_repeated = names_a_guard(ctx, name) and all(isinstance(c, Guard) for c in trait.clauses)
    return _trait_clauses(ctx, trait) if is_repeated else spell_trait(ctx, name, trait)


def _trait_clauses(ctx: AnyContext, trait: Trait) -> Part:
    return Join([_trait_clause(ctx, each) for each in trait.clauses], "clause")


def definitions_of(ctx: AnyContext, sheet: Sheet) -> list[Part]:
    """The commands that would give a sheet its actions and traits."""
    actions = [action_command(ctx, sheet, name) for name in sheet.actions]
    return actions + [trait_command(ctx, sheet, name) for name in sheet.own_traits]


def action_command(ctx: AnyContext, sheet: Sheet, name: str) -> Part:
    return dot_command(spaced("action", spell_action(ctx, name, sheet.actions[name]), _who(sheet)))


def trait_command(ctx: AnyContext, sheet: Sheet, name: str) -> Part:
    return dot_command(spaced("trait", spell_trait(ctx, name, sheet.own_traits[name]), _who(sheet)))


def _who(sheet: Sheet) -> str:
    return f"@{sheet.name}" if sheet.npc else ""


def _name(name: str) -> str:
    return f"{name}:" if " " in name else name


def _word(word: str) -> Text:
    return Text(f"clause_word.{word}")


def _clause(ctx: AnyContext, clause: ActionClause) -> Part:
    critical = _word("critical") if getattr(clause, "critical", False) else ""
    return spaced(critical, *_words(ctx, clause))


def _words(ctx: AnyContext, clause: ActionClause) -> list[Part]:
    match clause:
        case kinds.Attack(text) | kinds.Save(text):
            return [_word(type(clause).__name__.lower()), text]
        case kinds.Harm(formula, words):
            return [_word("damage"), formula, _type(ctx, words)]
        case kinds.Mend(formula, words):
            return [_word("heal"), formula, words]
        case kinds.Afflict(condition, duration):
            return [_word("condition"), _condition(ctx, condition), duration]
        case kinds.Pay(amounts) | kinds.Gain(amounts):
            prices = [spaced(_value(ctx, key), amount) for key, amount in amounts.items()]
            return [_word("cost" if isinstance(clause, kinds.Pay) else "gain"), *prices]
        case kinds.Note(text):
            return [_word("note"), f"「{text}」" if set(text) & set(";；") else text]
    return [_limit(clause)]


def _limit(clause: ActionClause) -> Part:
    if isinstance(clause, kinds.Uses):
        return Text("clause.uses_of", n=clause.count, period=Text(f"period.{clause.period}"))
    if isinstance(clause, kinds.SpellRank):
        return Text("clause.rank_of", n=clause.rank)
    if isinstance(clause, kinds.Recharge):
        faces = dict.fromkeys([clause.least, kinds.RECHARGE_DIE])
        return spaced(_word("recharge"), "-".join(map(str, faces)))
    if isinstance(clause, kinds.Concentrate):
        return spaced(_word("concentration"), clause.duration)
    if isinstance(clause, kinds.Upcast):
        return spaced(_word("upcast"), clause.formula)
    return _word("half")


def _trait_clause(ctx: AnyContext, clause: TraitClause) -> Part:
    match clause:
        case kinds.Modifier(roll, text) if roll in ctx.game.lexicon.ids("roll_kind"):
            return spaced(Text(f"roll_kind.{roll}"), text)
        case kinds.Modifier(roll, text):
            return spaced(Text("clause.rolls_of", name=_value(ctx, roll)), text)
        case kinds.Bonus(key, amount):
            return spaced(_value(ctx, key), f"{amount:+}")
        case kinds.Guard(how, names):
            return spaced(_word(how), *(_guarded(ctx, name) for name in names))
        case kinds.Recurring(effect):
            return spaced(_word("each_round"), _clause(ctx, effect))
        case kinds.Harm(formula, words) if not formula.startswith("-"):
            return spaced(_word("damage"), f"+{formula}", _type(ctx, words))
    return _clause(ctx, clause)


def _value(ctx: AnyContext, key: str) -> Part:
    if key in ctx.state.SHARED:
        return Text(f"word.{key}")
    return Text(f"value.{key}") if key in ctx.game.sheet.STATS else key


def _type(ctx: AnyContext, words: str) -> Part:
    return type_to_retype(ctx.game.lexicon, ctx.table.language, words)


def _guarded(ctx: AnyContext, name: str) -> Part:
    is_a_condition = name in ctx.game.sheet.CONDITIONS or name in ctx.state.own_conditions
    return _type(ctx, name) if name.isalpha() and not is_a_condition else _condition(ctx, name)


def _condition(ctx: AnyContext, name: str) -> Part:
    if name in ctx.game.sheet.CONDITIONS:
        return Text(f"condition.{name}")
    return name if name.isalpha() or name in ctx.state.own_conditions else f"「{name}」"
