"""Properties of the reading rule, over the examples of every command."""

import random
import re
from contextlib import suppress

import pytest
from msgspec.structs import asdict

from grammar.errors import NotationError
from rulesets import installed_games
from rulesets.core.language.catalogues import LANGUAGES
from rulesets.core.replies.text import Refusal
from rulesets.core.syntax.text_slots import NotationSlot, ReasonSlot
from tests.support.stage import names, stage

REASONS = {"zh-CN": "猛地一下", "zh-TW": "猛地一下", "en": "quietly"}
FLEETING = ("recovering", "pinned", "while_grappled")
STRAYS = ["2减益", "1d6", "--loud", "k3", "3", "+1d6", "2力量", "0.5倍", "减半", "×2"]


def examples(tavern, game, language):
    """The GM's context, and the name and the arguments of each example that may have a reason."""
    tavern.play(*stage(game, language), f"gm> .action {names(language)['prayer']} heal 1")
    ctx = tavern.run(tavern.engine.look(tavern.channel, tavern.person("gm")))
    texts = tavern.engine.voice.catalogues[game, language]
    found = []
    for command in ctx.commands.all:
        kinds = [type(field.slot) for field in command.fields]
        is_literal = any(issubclass(kind, NotationSlot) for kind in kinds)
        for example in re.findall("`.(.+?)`", texts[f"example.{command.key}"]):
            if ReasonSlot in kinds and not is_literal:
                call = ctx.commands.find(ctx, example)
                words = re.findall(r"spot hidden|half cover|\S*drive auto|\S+", call.given)
                found.append((example.removesuffix(call.given), words))
    assert len(found) > 5
    return ctx, found


def meaning(ctx, text):
    """The arguments other than the reason, or None if they or their check are refused."""
    ctx.budget.spent = 0
    with suppress(Refusal, NotationError):
        call = ctx.commands.find(ctx, text)
        args = call.read(ctx)
        if call.command.plan:
            call.command.plan(ctx, args)
        return asdict(args) | {"reason": ""}
    return None


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", installed_games())
def test_a_reason_among_the_arguments_changes_no_number(tavern, game, language):
    ctx, found = examples(tavern, game, language)
    for name, words in found:
        plain = meaning(ctx, " ".join([name, *words]))
        assert plain
        for place in range(len(words) + 1):
            for reason in (REASONS[language], f"“1d6 {names(language)['friend']}”"):
                moved = " ".join([name, *words[:place], reason, *words[place:]])
                is_same = meaning(ctx, moved) in (plain, None)
                assert is_same or tavern.rehearse(f"gm> .{moved}") == "refused", moved


@pytest.mark.parametrize("game", installed_games())
def test_what_looks_like_a_rule_counts_or_is_refused(tavern, game):
    ctx, found = examples(tavern, game, "zh-CN")
    for name, words in found:
        plain = meaning(ctx, " ".join([name, *words]))
        for stray in STRAYS:
            typed = " ".join([name, *words, REASONS["zh-CN"], stray])
            assert meaning(ctx, typed) != plain, typed


@pytest.mark.parametrize("game", installed_games())
def test_a_suggested_spelling_is_accepted_in_place_of_the_slip(tavern, game):
    tavern.play(*stage(game, "en"))
    value = {"btr": "fec", "dnd5e": "proficiency"}.get(game, "str")
    for slip in (f"1d6+2{value}", f"0.5{value}", "4d6 k3", "2d6+1 k1", "1d6 1d4", "1d6r1"):
        refusal = tavern.say(f"gm> .heal {slip}")
        assert refusal.status == "refused"
        suggestion = re.search(r"mean (\S+)\?", refusal.public)[1]
        assert tavern.say(f"gm> .heal {suggestion}").status == "ok", suggestion


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", installed_games())
def test_a_condition_as_listed_can_be_typed_back(tavern, game, language):
    tavern.play(*stage(game, language))
    named = names(language)
    rules = installed_games()[game]
    lasting = (each for each in rules.lexicon.ids("detail") if each not in FLEETING)
    details = [f"{named['friend']} {detail}" for detail in lasting]
    timed = ["", "3 rounds", "90 minutes", "2 days snake", "1 hour the old well", "this round"]
    for rest in (*timed, *details):
        listed = tavern.play(f"gm> .aff marked {rest} @{named['me']}", "gm> .aff").public
        _, condition = re.split("：|: ", listed, maxsplit=1)
        assert tavern.play("gm> .undo", f"gm> .aff {condition}", "gm> .aff").public == listed
        assert tavern.play(f"gm> .aff -{condition}").conditions(named["me"]) == []


PIECES = [*'()[]【】“”"，,、;@#+-/*. \n2b', "--", "1d6", "the", "half", "力量", "3轮", "阿明"]


@pytest.mark.parametrize("game", installed_games())
def test_any_jumble_of_words_is_read_or_refused(tavern, game):
    ctx, found = examples(tavern, game, "zh-CN")
    chance = random.Random(0)
    read = 0
    for name, words in [*found, ("aff", ["中毒"]), ("rest", [])] * 40:
        jumble = "".join(chance.choices(PIECES, k=chance.randint(1, 7)))
        read += meaning(ctx, " ".join([name, *words, jumble])) is not None
    assert read > 40
