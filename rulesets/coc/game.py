"""Registers Cthulhu's commands and checks, and passes the core's hooks on to its rules."""

from grammar.sheet_line import Entry
from rulesets.api import (
    Board,
    Call,
    Condition,
    Damage,
    Effect,
    FightEnd,
    Game,
    Healing,
    Lapse,
    Moment,
    NewDay,
    Part,
    Refusal,
    RoundEnd,
    Words,
    declared_in,
    name_key,
    shown,
    spaced,
)
from rulesets.coc import (
    attacks,
    blows,
    check_commands,
    fights,
    growth,
    hits,
    insanity,
    percentile,
    recovery,
    sanity,
    weapon_commands,
    wounds,
)
from rulesets.coc.chase import (
    conflict,
    course,
    crashes,
    keeper,
    lineup,
    movement,
    routes,
    runners,
    sight,
    track,
    vehicles,
)
from rulesets.coc.chase.choices import chase_menu
from rulesets.coc.creation import steps
from rulesets.coc.investigator import CHARACTERISTICS, Case, Ctx, Investigator


class Cthulhu(Game[Investigator, Case]):
    id = "coc"
    sheet = Investigator
    state = Case
    commands = declared_in(
        check_commands,
        sanity,
        insanity,
        weapon_commands,
        wounds,
        blows,
        growth,
        lineup,
        movement,
        course,
        conflict,
        crashes,
        routes,
        vehicles,
        keeper,
        steps,
    )
    checks = (
        percentile.SkillCheck,
        percentile.Final,
        percentile.FollowUp,
        sanity.SanityRoll,
        hits.Blow,
    )
    die = 100
    turns = fights.ByDex()
    actions = attacks.Attacks()
    words = Words(names=("步枪/霰弹枪", "步枪/散弹枪", "rifle/shotgun", "art/craft"))
    menus = {"attack": fights.attack_menu, "chase": chase_menu}

    def value_id(self, name: str) -> str | None:
        """`母语:英语` is one's own language, whichever that is."""
        own = super().value_id(name_key(name).partition(":")[0]) == "own_language"
        return "own_language" if own else super().value_id(name)

    def table_view(self, state: Case) -> dict[str, object]:
        view = super().table_view(state)
        if state.chase:
            view["order"] = [sheet.name for sheet in state.runners()]
        return view

    def roll_command(self, sheet: Investigator, key: str) -> str | None:
        is_rolled = key in CHARACTERISTICS or sheet.is_skill(key)
        # A digit in a custom skill's name would be read as its value.
        return f"ra {key}" if is_rolled and not any(map(str.isdecimal, key)) else None

    def redirect(self, ctx: Ctx, call: Call) -> Call:
        redirected = super().redirect(ctx, call)
        if redirected is not call and ctx.state.chase:
            conflict.refuse_words_of_a_chase(ctx, call.as_text(ctx))
        return redirected

    def take_entries(self, ctx: Ctx, sheet: Investigator, entries: list[Entry]) -> list[Entry]:
        return [sanity.without_starting_sanity(ctx, entry) for entry in entries]

    def change(self, ctx: Ctx, sheet: Investigator, key: str, amount: int) -> None:
        if key == "san" and amount < 0:
            sanity.lose_sanity(ctx, sheet, -amount)
        elif key == "mp" and amount < 0:
            wounds.spend_magic(ctx, sheet, -amount)
        elif key in ("pow", "cthulhu_mythos"):
            with sanity.kept_apart(ctx, sheet):
                super().change(ctx, sheet, key, amount)
        else:
            super().change(ctx, sheet, key, amount)

    def check_effect(self, ctx: Ctx, sheet: Investigator, effect: Effect) -> None:
        if isinstance(effect, Healing) and sheet.has("dead"):
            raise Refusal("wounds.dead", who=sheet.name)
        super().check_effect(ctx, sheet, effect)

    def take_damage(self, ctx: Ctx, sheet: Investigator, damage: Damage) -> None:
        wounds.wound(ctx, sheet, damage)

    def heal(self, ctx: Ctx, sheet: Investigator, healing: Healing) -> None:
        wounds.mend(ctx, sheet, healing.amount)

    def settle(self, ctx: Ctx, sheet: Investigator) -> None:
        wounds.follow_hit_points(ctx, sheet)
        crashes.follow_consciousness(ctx, sheet)

    def afflict(self, ctx: Ctx, sheet: Investigator, condition: Condition) -> None:
        if condition.id == "dying":
            wounds.start_dying(sheet)
        super().afflict(ctx, sheet, condition)

    def leave(self, ctx: Ctx, sheet: Investigator) -> None:
        if sheet.runner:
            runners.drop_out(ctx, sheet)
        super().leave(ctx, sheet)

    def keep_time(self, ctx: Ctx, sheet: Investigator, moment: Moment) -> None:
        fights.keep_time(ctx, sheet, moment)
        match moment:
            case RoundEnd():
                wounds.roll_to_survive(ctx, sheet)
                if sheet.runner:
                    runners.deal_actions(ctx, sheet)
            case FightEnd():
                recovery.get_up(ctx, sheet)
            case Lapse():
                sheet.owes = []
                recovery.live_through(ctx, sheet, moment.step)
            case NewDay():
                insanity.end_day(sheet)
                recovery.age_wounds(sheet)

    def is_out_of_sight(self, ctx: Ctx, sheet: Investigator) -> bool:
        return sight.is_out_of_sight(ctx, sheet)

    def board(self, ctx: Ctx) -> Board | None:
        if ctx.state.chase:
            return track.board(ctx)
        return fights.board(ctx) if ctx.state.fighters else None

    def nickname(self, sheet: Investigator) -> str | None:
        return growth.nickname(sheet) if sheet.shows_in_name else None

    def gm_line(self, sheet: Investigator) -> Part:
        return spaced(*(shown(sheet, key) for key in ("dex", "mov") if sheet.get(key) is not None))
