"""Reads a skill as people ask for it: `困难侦查+10`, `射击:手枪60`, `p 侦查`, `潜行&汽车驾驶`."""

from collections.abc import Iterable
from string import digits
from typing import Annotated, Any, cast

from msgspec import Struct

from grammar.errors import whole
from grammar.folding import fold
from grammar.parser import read_formula
from rulesets.api import (
    MAX_NAME,
    SHAPES,
    AnyContext,
    Args,
    Lexicon,
    Line,
    Mistyped,
    Rank,
    Refusal,
    Shapes,
    Slot,
    Suggestion,
    Text,
    Vocabulary,
    dot_command,
    is_latin,
    listed,
    name_key,
    note_base_value,
    read_part,
    suggest_values,
    worded_term,
)
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.levels import Difficulty
from rulesets.coc.rulebook import DEFAULTS, TABLES
from rulesets.coc.specialities import take_skill_of_a_thing, take_speciality

SYNTAX = Shapes("rulesets.coc", "arguments.lark")
COUNTS = {"一": 1, "两": 2, "二": 2, "三": 3}

_MOST_WORDS_BEFORE = 4


class Asked(Struct):
    """A skill as it was typed. `value` replaces the sheet's; `adjustment` is such as `+10`."""

    name: str
    value: int | None = None
    adjustment: str = ""
    difficulty: Difficulty = "regular"
    bonus: int = 0


def known_name(line: Line) -> str | None:
    """Takes the longest name that the game or a sheet knows, if a word may end there."""
    if speciality := take_speciality(line) or take_skill_of_a_thing(line):
        line.skip_filler()
        return speciality
    _skip_category(line)
    start = line.start
    names = line.ctx.game.lexicon.words("value")
    custom = [key for sheet in line.subjects for key in sheet.values if key not in sheet.STATS]
    ends = [end for _, end in names.prefixes(line.folded, start)]
    ends += [
        end for _, end in Vocabulary((key, key) for key in custom).prefixes(line.folded, start)
    ]
    word = line.peek(SYNTAX.skill)
    if word and any(line.ctx.names.value_key(sheet, word[0]) for sheet in (None, *line.subjects)):
        ends.append(word.end())
    for end in sorted(ends, reverse=True):
        if _may_end(line, start, end, word.end() if word else end):
            line.at = end
            line.skip_filler()
            return line.text[start:end]
    return None


def _skip_category(line: Line) -> None:
    """In `格斗 剑` and `驾驶飞行器` the speciality is the skill."""
    start = line.at
    lexicon = line.ctx.game.lexicon
    if category := line.word(lexicon.words("category"), alone=False):
        after = line.at
        if line.word(lexicon.words("value", *TABLES.groups[category]), alone=False):
            start = after
    line.at = start


def _may_end(line: Line, start: int, end: int, word_end: int) -> bool:
    """`侦查书房` is 侦查 with a reason, but `剑道` and `医学史` are not 剑 and 医学."""
    following = line.folded[end : end + 1]
    if end >= word_end or following == "(" or (following != ":" and line.breaks_at(end)):
        return True
    valued = line.folded[word_end : word_end + 1].isdecimal()
    runs_on = is_latin(following) or following in ":/"
    return not runs_on and not valued and end - start > 1 and word_end - end > 1


class BonusSlot(Slot):
    """`b`, `p2`, `1奖励骰`, `2 penalty dice`. Bonus dice count up and penalty dice down."""

    rank = Rank.KEYWORD
    repeats = True

    def keywords(self, lexicon: Lexicon, field: str) -> Vocabulary:
        return lexicon.words("extra_die")

    def read(self, line: Line, field: str) -> int | None:
        start = line.at
        if known_name(line):
            line.at = start
            return None
        if counted := line.peek(SYNTAX.count_and_letter):
            meant = counted["kind"] + counted["count"]
            raise Mistyped("skill.count_first", text=line.typed(counted), meant=meant)
        letter = line.take(SYNTAX.die_letter)
        if letter and self._letter_ends(line):
            return int(letter["count"] or 1) * (1 if letter["kind"] == "b" else -1)
        line.at = start
        before = line.take(SYNTAX.count_before)
        kind = line.word(self.keywords(line.ctx.game.lexicon, field), alone=not before)
        if not kind:
            line.at = start
            return None
        after = None if before else line.take_attached(SYNTAX.count_after)
        if before and before[0].startswith("-") and kind == "bonus":
            raise Mistyped("args.unexpected", text=line.text[start : line.at].strip())
        number = before or after
        count = number["count"] if number else "1"
        return int(COUNTS.get(count, count)) * (1 if kind == "bonus" else -1)

    def _letter_ends(self, line: Line) -> bool:
        end = line.at
        if not is_latin(line.folded[end : end + 1]) or line.folded[end - 1].isdecimal():
            return True
        known = known_name(line) or line.word(
            line.ctx.game.lexicon.words("difficulty"), alone=False
        )
        another = line.peek(SYNTAX.lone_letter)
        line.at = end
        return bool(known or another)


class SkillSlot(Slot):
    """A name with what may go before and after it. Another may follow an `&`."""

    completes = True
    takes_terms = True

    def read(self, line: Line, field: str) -> list[Asked] | None:
        skills = []
        while asked := self._read_skill(line):
            skills.append(asked)
            if not line.take(SYNTAX.ampersand):
                _refuse_a_joined_skill(line)
                return skills
        return None

    def _read_leading(self, line: Line, asked: Asked) -> str | None:
        """Takes dice and a difficulty up to a known skill, and returns that skill, if any."""
        start = line.at
        particles = line.ctx.game.lexicon.words("particle")
        while not (name := known_name(line)):
            if (bonus := BonusSlot().read(line, "")) is not None:
                asked.bonus += bonus
            elif line.peek(SHAPES.repeat):
                break
            elif difficulty := line.word(line.ctx.game.lexicon.words("difficulty"), alone=False):
                asked.difficulty = cast("Difficulty", difficulty)
            elif line.at == start or not line.word(particles, alone=False):
                break
        return name

    def _read_skill(self, line: Line) -> Asked | None:
        asked = Asked("")
        name = self._read_leading(line, asked)
        if not name and line.peek(SHAPES.repeat):
            return None
        is_unknown = not name
        if not name and (word := line.take(SYNTAX.skill)):
            name = line.typed(word)
            _refuse_a_term_as_value(line, name)
        asked.name = name or ""
        self._read_value(line, asked)
        if is_unknown and asked.value is None and not asked.adjustment and _a_skill_follows(line):
            return None  # It is the reason.
        if not name and asked.bonus and asked.value is not None and asked.value < 10:
            raise Mistyped("args.unexpected", text=asked.value)  # The 2 of `b 2` may be a count.
        self._read_trailing(line, asked)
        if name and not asked.adjustment and line.peek(SYNTAX.term_after_dice):
            self._read_value(line, asked)
        return asked if name or asked.value is not None else None

    def _read_trailing(self, line: Line, asked: Asked) -> None:
        """Dice after a skill are its own, unless they touch the next one: `斗殴 b闪避`."""
        while not line.peek(SYNTAX.letter_before_skill) or not asked.name:
            if (bonus := BonusSlot().read(line, "")) is None:
                break
            asked.bonus += bonus
        start = line.at
        bracketed = line.take(SYNTAX.open) and line.word(line.ctx.game.lexicon.words("difficulty"))
        if bracketed and line.take(SYNTAX.close):
            asked.difficulty = cast("Difficulty", bracketed)
        else:
            line.at = start

    def _read_value(self, line: Line, asked: Asked) -> None:
        start = line.at
        is_dice = BonusSlot().read(line, "") is not None
        line.at = start
        if is_dice:
            return
        if fraction := line.peek(SHAPES.fraction):
            raise Refusal("skill.fraction", text=fraction[0])
        apart = asked.name and line.start > line.at
        if number := line.take(SYNTAX.value_apart if apart else SYNTAX.value):
            asked.value = whole(number["digits"])
        end = line.at
        if line.peek(SHAPES.operator) and BonusSlot().read(line, "") is None:
            _, length = read_formula("0" + line.rest, line.ctx.dialect)
            asked.adjustment = line.rest[: length - 1]
            if self._lists_values(asked.adjustment):
                raise Mistyped("skill.listed", text=asked.name + asked.adjustment)
            _refuse_a_fraction(line, asked)
            end += length - 1
        line.at = end

    def _lists_values(self, adjustment: str) -> bool:
        return bool(SYNTAX.listed.search(fold(adjustment)))

    def recognises(self, line: Line, field: str) -> bool:
        difficulty = line.ctx.game.lexicon.words("difficulty")
        return bool(known_name(line) or line.word(difficulty, alone=False))

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        return suggest_values(ctx, typed, Investigator.STATS)


class SkillNameSlot(SkillSlot):
    """Only a skill's name, as its key."""

    def read(self, line: Line, field: str) -> Any:
        name = known_name(line)
        if line.take_attached(SYNTAX.value):
            return None  # The 60 of `手枪60` must not be taken for the damage.
        sheets = [*line.subjects, None]
        return name and next(
            filter(None, (line.ctx.names.value_key(sheet, name) for sheet in sheets)), name
        )


def _a_skill_follows(line: Line) -> bool:
    """Whether one of the next few words is, as a whole, a known skill."""
    for word in line.rest.split()[:_MOST_WORDS_BEFORE]:
        alone = Line(line.ctx, word, line.subjects)
        if known_name(alone) and not alone.rest.strip(digits):
            return True
    return False


def _refuse_a_joined_skill(line: Line) -> None:
    """The `和聆听` of `侦查和聆听` is a second skill, and no reason."""
    before = line.at
    joints = map(line.ctx.game.lexicon.words, ("conjunction", "alternative"))
    is_joined = any(line.word(words, alone=False) for words in joints)
    if is_joined and known_name(line) and line.ends_a_word:
        raise Mistyped("skill.joined", name=line.text[before : line.at].strip())
    line.at = before


def _refuse_a_fraction(line: Line, asked: Asked) -> None:
    """`1/2` is a difficulty and `1/1d6` a loss of Sanity. Only the like of `60/2` divides."""
    divisor = SYNTAX.divisor.match(fold(asked.adjustment))
    if asked.value is None or not divisor:
        return
    text = f"{asked.value}{asked.adjustment}".replace(" ", "")
    is_sanity = line.ctx.game.value_id(asked.name) == "san"
    if divisor["dice"] or (is_sanity and SYNTAX.small_loss.fullmatch(str(asked.value))):
        raise Refusal("skill.loss", text=text, command=dot_command(f"sc {text}"))
    if asked.value <= whole(divisor["digits"]):
        raise Refusal("skill.fraction", text=text)


def _refuse_a_term_as_value(line: Line, name: str) -> None:
    """`侦查减20` is no skill called 侦查减, nor `侦查十10` one called 侦查十."""
    number = line.peek(SYNTAX.value)
    typed = name + number["digits"] if number else ""
    sign = line.ctx.game.lexicon.words("sign_lookalike").get(name[-1])
    if number and sign and line.ctx.game.value_id(name[:-1]):
        likely = ("+" if sign == "more" else "-") + number["digits"]
        raise Mistyped("args.worded_term", text=typed, likely=likely)
    term = worded_term(line.ctx.game.lexicon, typed)
    if term and not term.after:
        raise Mistyped("args.worded_term", text=typed, likely=term.signed)


def resolve(ctx: Ctx, sheet: Investigator, asked: Asked) -> tuple[str, int]:
    """The skill's key, and the number: as typed, else the sheet's, else the skill's default."""
    key = ctx.names.value_key(sheet, asked.name) if asked.name else None
    value = asked.value
    if sheet.npc and value is not None:
        ctx.reply.secret = True
    if value is None and not sheet.id:
        raise Mistyped("args.whom")
    if value is None:
        value = sheet[key] if key else _speciality_default(ctx, sheet, asked.name)
        note_base_value(ctx, sheet)
    if asked.adjustment:
        value = max(0, ctx.roll(f"{value}{asked.adjustment}", sheet).total)
    return key or asked.name[:MAX_NAME], value


def _speciality_default(ctx: Ctx, sheet: Investigator, name: str) -> int:
    head = ctx.game.value_id(name_key(name).partition(":")[0])
    if head in TABLES.groups["open"]:
        return DEFAULTS[head]
    if family := ctx.game.lexicon.words("category").get(name):
        skills = listed(Text(f"value.{key}") for key in TABLES.groups[family])
        raise Refusal("skill.family", name=name, skills=skills)
    raise Refusal("skill.unknown", name=name, hint=ctx.names.near_values(sheet, name))


class _DiceArgs(Args):
    bonus: Annotated[int, BonusSlot()]


def extra_dice(ctx: AnyContext, text: str) -> int:
    """The bonus dice, less the penalty dice, of a text that holds nothing else."""
    return int(read_part(ctx, _DiceArgs, text, None).bonus)
