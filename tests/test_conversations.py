"""Plays every conversation in tests/rulesets/**/*.toml.

A case begins with the steps that its `from` names in [start]. A step is "user> text", or a table
with that as `say` (or a button's label as `press`, and who presses it as `by`), and:

    d20 = [7]       scripted faces; exactly these must be drawn, unless random = true
    in, id          another channel; an event id
    private = true  said in a private room
    attach = "last" the last file that the bot sent
    restart = true  reopen the database first
    status          "ok" by default
    total, reason, outcome / totals, outcomes       of the first roll / of the first rolls
    has, lacks      text in, or not in, what the channel sees
    silent = true   the channel is told nothing at all
    to              {user = text} sent privately, and to nobody else
    file            the ending of an attached file's name
    sheet, table, odds                              values by id
    is, isnt        {character = [conditions]}
"""

import re
import tomllib
from pathlib import Path

import pytest

KEYS = {
    *("say", "press", "by", "in", "id", "attach", "restart", "random", "status", "total", "totals"),
    *("reason", "outcome", "outcomes", "has", "lacks", "to", "file", "sheet", "table", "odds"),
    *("is", "isnt", "private", "silent", "offers"),
}
STATE_KEYS = {"sheet", "is", "isnt", "table"}


def cases():
    for path in sorted((Path(__file__).parent / "rulesets").glob("*/*.toml")):
        suite = tomllib.loads(path.read_text(encoding="utf-8"))
        for case in suite["case"]:
            steps = (suite["start"][case["from"]] if "from" in case else []) + case["steps"]
            yield pytest.param(steps, id=f"{path.parent.name}/{path.stem}: {case['name']}")


@pytest.mark.parametrize("steps", list(cases()))
def test_conversation(tavern, steps):
    last_file, buttons = None, {}
    for entry in steps:
        step = {"say": entry} if isinstance(entry, str) else entry
        dice = {key: faces for key, faces in step.items() if re.fullmatch(r"d\d+", key)}
        assert set(step) <= KEYS | set(dice)
        if step.get("restart"):
            tavern.stop()
            tavern.start()
        request = dice | {"channel": step.get("in", "table"), "id": step.get("id")}
        request["private"] = step.get("private")
        request["state"] = not STATE_KEYS.isdisjoint(step)
        if "press" in step:
            button = next(buttons[label] for label in reversed(buttons) if step["press"] in label)
            said = tavern.press(step.get("by", "ann"), button, **request)
        else:
            said = tavern.say(step["say"], file=last_file if "attach" in step else None, **request)
        last_file = next(reversed(said.files.items()), last_file)
        buttons = {k: v for k, v in buttons.items() if k not in said.buttons} | said.buttons
        for what, wanted, got in comparisons(step, dice, said):
            assert got == wanted, f"{step.get('say', step.get('press'))}: {what}\n{said.public}"


def comparisons(step, dice, said):
    status = step.get("status", "ok")
    yield "status", status, said.status
    yield "replied", status in ("ok", "refused"), bool(said.messages)
    yield "fits", True, all(len(message["text"]) <= 2000 for message in said.messages)
    if status == "ok" and not step.get("random"):
        yield "dice", {key[1:]: faces for key, faces in dice.items()}, said.drawn
    for key in ("total", "reason", "outcome"):
        wanted = [step[key]] if key in step else step.get(f"{key}s", [])
        yield key, wanted, [roll[key] for roll in said.rolls[: len(wanted)]]
    shown = [str(abs(step["total"]))] if "total" in step else []
    for text in step.get("has", []) + shown:
        yield f"has {text}", True, text in said.public
    for text in step.get("lacks", []):
        yield f"lacks {text}", False, text in said.public
    if "to" in step:
        yield "recipients", set(step["to"]), {m["to"] for m in said.messages if m["to"]}
        yield from (
            (f"to {user}", True, text in said.to(user)) for user, text in step["to"].items()
        )
    if step.get("silent"):
        yield "silent", "", said.public
    if "file" in step:
        yield "file", True, any(name.endswith(step["file"]) for name in said.files)
    yield from state_comparisons(step, said)


def state_comparisons(step, said):
    for label, wanted in step.get("offers", {}).items():
        yield f"offers {label}", wanted, any(label in each for each in said.buttons)
    for name, values in step.get("sheet", {}).items():
        yield name, values, {key: said.values(name).get(key) for key in values}
    for key, wanted in (("is", True), ("isnt", False)):
        for name, conditions in step.get(key, {}).items():
            yield from ((f"{name} {c}", wanted, c in said.conditions(name)) for c in conditions)
    for key, source in (("table", said.state.get("table")), ("odds", said.raw.get("odds"))):
        yield from (
            (f"{key}.{name}", wanted, source[name]) for name, wanted in step.get(key, {}).items()
        )
