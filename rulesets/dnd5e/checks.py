"""Ability checks and saving throws, and `.rc`."""

from collections.abc import Collection, Iterable
from typing import Annotated, ClassVar, TypeVar

from rulesets.api import (
    AnyContext,
    Args,
    Flag,
    Lexicon,
    Line,
    Mistyped,
    Modifiers,
    Options,
    Part,
    Planned,
    Reason,
    Repeat,
    Result,
    Several,
    Slot,
    Suggestion,
    Tagged,
    TargetSlot,
    Text,
    Vocabulary,
    Who,
    check_command,
    find_name,
    suggest_values,
)
from rulesets.dnd5e.circumstances import (
    COVERS,
    best_cover,
    cover_bonus,
    on_check,
    on_initiative,
    on_save,
    on_social_check,
)
from rulesets.dnd5e.creature import (
    ABILITIES,
    BONUSES,
    SAVES,
    SKILLS,
    SYNTAX,
    Creature,
    Ctx,
    trained_by,
)
from rulesets.dnd5e.d20 import Adjustment, D20Test, Edge, typed_dc
from rulesets.dnd5e.saves import remind_of_saves

ROLLED = (*ABILITIES, *BONUSES)
_CONCENTRATION = "concentration"
_SOCIAL = ("cha", "deception", "intimidation", "performance", "persuasion")


class AbilityTest(D20Test, kw_only=True):
    """A check or a save of one of the sheet's values, or of none."""

    value: str = ""

    def title(self, sheet: Creature) -> Part:
        return sheet.label(self.value)

    def settle(self, ctx: Ctx, sheet: Creature, result: Result) -> None:
        if self.repeatable and self.value in SAVES:
            remind_of_saves(ctx, sheet, SAVES[self.value])


class ForcedSave(AbilityTest, kw_only=True):
    """A save that an action calls for."""

    repeatable: ClassVar[bool] = False


TestT = TypeVar("TestT", bound=AbilityTest)


def saving_throw(
    kind: type[TestT],
    ctx: Ctx,
    sheet: Creature,
    ability: str,
    typed: Adjustment,
    said: Collection[str] = (),
    *,
    also: str = "",
) -> TestT:
    """`also` is a further kind of roll that it is, for the traits that modify it."""
    key = f"{ability}_save"
    cover = best_cover(said) if ability == "dex" else ""
    save = kind(value=key, bonus=sheet.bonus(key) + cover_bonus([cover]), cover=cover)
    save.needs = typed_dc(ctx, sheet, typed.modifiers)
    return save.under(ctx, sheet, on_save(ctx.state, sheet, ability), typed, ("save", key, also))


def ability_check(
    kind: type[TestT],
    ctx: Ctx,
    sheet: Creature,
    key: str,
    typed: Adjustment,
    said: Collection[str] = (),
    listener: Creature | None = None,
) -> TestT:
    state = ctx.state
    sways = [
        *(on_initiative(state, sheet) if key == "initiative" else on_check(state, sheet, said))
    ]
    if listener and key in _SOCIAL:
        sways += on_social_check(sheet, listener)
    check = kind(value=key, bonus=sheet.bonus(key) if key else 0)
    check.needs = typed_dc(ctx, sheet, typed.modifiers)
    return check.under(ctx, sheet, sways, typed, ("check", key, BONUSES.get(key, key)))


class RolledSlot(Slot):
    """An ability, a skill, a save, or a value of the sheet's own, such as a tool's bonus.

    A further whole word may narrow an ability down: `力量（运动）`, `体质 专注豁免`.
    """

    completes = True
    repeats = True

    def read(self, line: Line, field: str) -> str | None:
        before = line.at
        lexicon = line.ctx.game.lexicon
        if line.word(lexicon.words("roll_kind", "death_save")) and line.ends_a_word:
            raise Mistyped("check.death_save")
        line.at = before
        if line.word(lexicon.words("roll_kind", _CONCENTRATION)):
            line.word(lexicon.words("word", "save"))
            line.skip_filler()
            if line.ends_a_word:
                return _CONCENTRATION
        line.at = before
        names = self.keywords(lexicon, field)
        earlier = {key for at in range(before) for key, _ in names.prefixes(line.folded, at)}
        return self._further(line, names, earlier) if earlier else self._first(line)

    def merge(self, earlier: str, later: str) -> str:
        for broad, narrow in ((earlier, later), (later, earlier)):
            is_concentration = narrow == _CONCENTRATION and broad in ("con", "con_save")
            if broad in (narrow, BONUSES.get(narrow)) or is_concentration:
                return narrow
        raise Mistyped("check.two_values", first=_label(earlier), second=_label(later))

    def _further(self, line: Line, names: Vocabulary, earlier: set[str]) -> str | None:
        """Refuses the `毒素豁免` that would be the reason of an ability's check."""
        before = line.at
        if key := line.word(names):
            line.skip_filler()
            if line.ends_a_word:
                return key
        line.at = before
        saves = line.ctx.game.lexicon.words("word", "save")
        word = line.peek(SYNTAX.word)
        is_a_check = earlier <= set(ABILITIES) and not any(
            any(saves.prefixes(line.folded, at)) for at in range(before)
        )
        if word and is_a_check and any(saves.get(word[0][at:]) for at in range(1, len(word[0]))):
            raise Mistyped("check.save_in_reason", text=line.typed(word))
        return None

    def _first(self, line: Line) -> str | None:
        lexicon = line.ctx.game.lexicon
        own = [key for sheet in line.subjects for key in sheet.values if key not in sheet.STATS]
        start = line.at
        key = line.word(Vocabulary((name, name) for name in own))
        key = key or line.word(lexicon.words("value"), alone=False)
        if key in Creature.STATS and key not in ROLLED:
            line.at = start
            return None
        if key:
            line.skip_filler()
        return key

    def keywords(self, lexicon: Lexicon, field: str) -> Vocabulary:
        return lexicon.words("value", *ROLLED)

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        return suggest_values(ctx, typed, (*SKILLS, *SAVES, *ABILITIES))


def _label(key: str) -> Part:
    if key == _CONCENTRATION:
        return Text(f"roll_kind.{key}")
    return Text(f"value.{key}") if key in ROLLED else key


class ListenerSlot(Slot):
    """Whom a social check is aimed at. Without its tag, a name is still who makes the check."""

    def read(self, line: Line, field: str) -> object:
        return TargetSlot().read(line, field)


class CheckArgs(Args, kw_only=True):
    count: Repeat = 1
    value: Annotated[str, RolledSlot()] = ""
    save: Flag = False
    edge: Edge = ()
    modifiers: Modifiers = Options()
    situation: Annotated[
        tuple[str, ...], Several("situation", "sight", "hearing", "seen", "source_unseen", *COVERS)
    ] = ()
    listener: Annotated[Creature | None, Tagged(ListenerSlot())] = None
    reason: Reason = ""
    who: Who[Creature]

    def __post_init__(self) -> None:
        if self.save and self.value in (*ABILITIES, *SAVES, _CONCENTRATION):
            self.value = trained_by(self.value)
            self.save = False


@check_command("check", "rc", "ra", hidden=("rch", "rah"))
def check(ctx: Ctx, args: CheckArgs) -> list[Planned]:
    if not args.value and not args.modifiers.terms:
        if key := ctx.game.value_id(args.reason):
            raise Mistyped("check.not_rolled", name=Text(f"value.{key}"))
        hint = ctx.names.near_values(None, args.reason) if args.reason else ""
        raise Mistyped("check.of_what", hint=hint)
    tests = [(sheet, _test(ctx, sheet, args)) for sheet in args.who]
    return [planned for planned in tests for _ in range(args.count)]


def _test(ctx: Ctx, sheet: Creature, args: CheckArgs) -> AbilityTest:
    key = args.value if args.value in ROLLED else find_name(sheet.values, args.value) or args.value
    typed = Adjustment(edge=args.edge, modifiers=args.modifiers)
    if args.save:
        raise Mistyped("check.save_of_what")
    if cover_bonus(args.situation) and key != "dex_save":
        raise Mistyped("check.cover")
    if key == _CONCENTRATION:
        test = saving_throw(AbilityTest, ctx, sheet, "con", typed, also=key)
    elif key in SAVES:
        test = saving_throw(AbilityTest, ctx, sheet, SAVES[key], typed, args.situation)
    else:
        test = ability_check(AbilityTest, ctx, sheet, key, typed, args.situation, args.listener)
    test.reason = args.reason
    return test
