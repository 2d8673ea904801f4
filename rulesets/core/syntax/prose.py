"""The reading rule: sorts a command's words into arguments, characters' names and prose.

A whole word that the command can read is an argument wherever it stands. One that names a character
is `@who`. One that only looks like a rule is refused. All else is prose, such as a reason.
"""

from rulesets.core.model.sheet import find_name
from rulesets.core.replies.text import Refusal
from rulesets.core.syntax import lookalikes, name_steps
from rulesets.core.syntax.amending_words import refuse_an_amendment
from rulesets.core.syntax.bare_names import take_part_of_a_name
from rulesets.core.syntax.bystanders import refuse_an_exclusion, refuse_another_recipient
from rulesets.core.syntax.command import Command
from rulesets.core.syntax.joined_keywords import refuse_a_joined_keyword
from rulesets.core.syntax.joined_numbers import (
    refuse_a_counted_number,
    refuse_a_shared_number,
    refuse_a_worded_term,
    refuse_dice_after_a_reason,
)
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.markings import QUOTATION
from rulesets.core.syntax.rule_stems import refuse_a_rule_stem, refuse_lone_secrecy
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.sorted_words import SortedWords
from rulesets.core.syntax.text_slots import ReasonSlot
from rulesets.core.syntax.walk import Walk


def sort_words(line: Line, command: Command, mention: int | None = None) -> SortedWords:
    """Offers each word to the steps in turn. A step returns true if it has taken something."""
    steps = (
        _plain_prose,
        name_steps.full_name,
        _arguments,
        _labelled_argument,
        _idle_word,
        _brackets,
        _signed_term,
        name_steps.part_of_a_name,
        _other_word,
    )
    walk = Walk(line, command, mention)
    lookalikes.refuse_unclear_counts(line)
    while not line.done:
        for step in steps:
            if step(walk):
                break
    if not walk.prose_holds_anything:
        _refuse_unapplied_rules(walk)
    return walk.sorted


def _refuse_unapplied_rules(walk: Walk) -> None:
    """Looks at the prose as a whole, since a rule's name may be several words."""
    line = walk.line
    reason = " ".join(line.text[start:end] for start, end in walk.sorted.prose)
    if reason:
        arguments, _ = walk.sorted.part(line.folded, [])
        refuse_lone_secrecy(line.ctx, reason, walk.command)
        refuse_a_rule_stem(line.ctx, reason, walk.command.names, arguments)
        refuse_dice_after_a_reason(walk)
        if walk.has_who or walk.has_target:
            refuse_an_exclusion(line.ctx, reason)
        if walk.has_who and not walk.has_target and walk.mention is None:
            named = [line.ctx.state.named(name) for name in walk.sorted.names.values()]
            if all(named):
                subjects = list(filter(None, named)) or line.subjects
                refuse_another_recipient(line.ctx, reason, walk.command.names, subjects)


def _plain_prose(walk: Walk) -> bool:
    """A quotation, one of the slot's own words, or the word after `the`, `of` and the like.

    An own word that names a saved formula is left for an argument that is still to come.
    """
    line = walk.line
    slot = walk.prose_slot
    if (not slot or slot.holds_anything) and walk.lacks():
        return False  # A quotation may be the name that is still to come.
    before = line.at
    start = line.start
    own = slot.own_words(line.ctx.game.lexicon) if slot else []
    is_own = any(line.word(words) for words in own) and line.ends_a_word
    if is_own and walk.lacks():
        word = line.text[start : line.at]
        is_own = not any(find_name(sheet.formulas, word) for sheet in line.subjects)
    if not is_own:
        line.at = before
    if is_own or line.take(QUOTATION) or _word_after_a_joiner(walk):
        walk.sorted.prose.append((start, line.at))
        return True
    return False


def _word_after_a_joiner(walk: Walk) -> bool:
    """`the hard drive` and `from 巨魔` are prose. `with a bane` could be a rule, and is refused."""
    line = walk.line
    before = line.at
    if not line.ctx.game.lexicon.words("joiner").get(walk.prose_before(before)):
        return False
    if not line.peek(SHAPES.latin_word):
        return bool(walk.full_names.take() or take_part_of_a_name(line, pointed=False))
    is_a_rule = walk.rehearsal.whole_word() and not walk.prose_holds_anything
    if is_a_rule and not walk.latin_prose_follows():
        raise Refusal("args.in_a_phrase", text=line.text[before : line.at].strip())
    walk.rehearsal.rewind(before)
    return bool(line.take(SHAPES.latin_word))


def _arguments(walk: Walk) -> bool:
    """One argument or, once there has been prose, those that make up a whole word."""
    if not walk.sorted.prose:
        return walk.rehearsal.argument(after_prose=False)
    before = walk.line.at
    is_read = walk.rehearsal.whole_word()
    if is_read:
        walk.refuse_inside_a_phrase(before)
    return is_read


def _labelled_argument(walk: Walk) -> bool:
    """A label before an argument changes nothing: `难度:困难`."""
    line = walk.line
    before = line.at
    start = line.start
    if line.word(line.ctx.game.lexicon.words("label"), alone=False):
        line.take_attached(SHAPES.assign)
        end = line.at
        if walk.rehearsal.whole_word():
            walk.sorted.labels.append((start, end))
            return True
    line.at = before
    return False


def _idle_word(walk: Walk) -> bool:
    """A full stop or a filler after an argument or a name is no prose."""
    line = walk.line
    before = line.at
    start = line.start
    if walk.prose_before(before) or not (walk.rehearsal.taken or walk.sorted.names):
        return False
    fillers = line.ctx.game.lexicon.words("filler")
    if line.take(SHAPES.punctuation) or (start == before and line.word(fillers)):
        walk.sorted.labels.append((start, line.at))
    return line.at > before


def _brackets(walk: Walk) -> bool:
    """Brackets that no slot reads change nothing: `[增幅]`."""
    found = walk.line.peek(SHAPES.bracketed)
    if found:
        walk.line.blank(found.start(), found.start() + 1)
        walk.line.blank(found.end() - 1, found.end())
        walk.sorted.brackets.append(found.span())
        _refuse_a_source_that_counts(walk, found.start(), found.end())
    return bool(found)


def _refuse_a_source_that_counts(walk: Walk, start: int, end: int) -> None:
    """The bracket of `1减损（黑暗）` may give the bane's source, or one more rule."""
    line = walk.line
    counted = line.ctx.game.lexicon.words("counted")
    if not any(counted.get(line.folded[at:start]) for at in range(max(0, start - 3), start)):
        return
    before = line.at
    if line.folded[start - 1].isalpha() and walk.rehearsal.whole_word():
        raise Refusal("args.source_or_rule", text=line.text[start + 1 : end - 1])
    walk.rehearsal.rewind(before)


def _signed_term(walk: Walk) -> bool:
    """The `+10` of `侦查 书房 +10` stays an argument, to carry on the one before the prose."""
    line = walk.line
    if not walk.sorted.prose or not line.peek(SHAPES.signed):
        return False
    line.take(SHAPES.operator)
    line.take(SHAPES.prose_word)
    return True


def _other_word(walk: Walk) -> bool:
    """Prose, unless it looks like a rule. Without a slot for prose, it stays to be refused."""
    line = walk.line
    if walk.has_target:
        name_steps.refuse_a_stray_target(walk)
    before = line.at
    start = line.start
    word = (walk.prose_slot or ReasonSlot()).read(line, "") or ""
    end = line.at
    if walk.prose_slot:
        line.at = before
        _refuse_a_lookalike(walk, word)
        name_steps.refuse_a_veiled_name(walk, word)
        walk.sorted.prose.append((start, end))
    line.at = end
    return True


def _refuse_a_lookalike(walk: Walk, word: str) -> None:
    line = walk.line
    lookalikes.refuse_coefficient(line, len(line.folded[: line.start].rstrip("0123456789.")))
    if not walk.prose_holds_anything and lookalikes.has_numbers(walk.command):
        refuse_an_amendment(walk, word)
        refuse_a_worded_term(line, word, walk.command)
    last = walk.last_argument()
    if last and not walk.prose_holds_anything:
        lookalikes.refuse_after(line, word, last.field, last.start, walk.command)
        refuse_a_shared_number(line, word, last)
        refuse_a_counted_number(line, word, last)
    lookalikes.refuse_notation(line, word, walk.command)
    lookalikes.refuse_another_gauge(line, word, walk.command)
    lookalikes.refuse_a_second_command(line, word)
    if not walk.prose_holds_anything and not line.ctx.game.lexicon.words("joiner").get(word):
        lookalikes.refuse_keyword(line, word, walk.command)
        refuse_a_joined_keyword(walk, word)
