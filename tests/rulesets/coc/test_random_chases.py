"""What holds after every command of any chase, and for a chase stored by the release."""

import json
import random

import msgspec
import pytest

from bot.rendering.pictures import draw
from rulesets.coc.investigator import Case

PEOPLE = {"ann": "ann", "bob": "bob", "Cultist": "gm", "Thug": "gm"}
VALUES = "str50 con90 siz90 dex60 int50 drive60 handgun50"
OPENING = [
    "gm> .gm",
    "gm> .set lang en",
    f"ann> .st {VALUES}",
    f"bob> .st {VALUES}",
    f"gm> .npc Cultist {VALUES}",
    f"gm> .npc Thug {VALUES}",
    "gm> .chase new",
    "gm> .chase add quarry car @ann",
    "gm> .chase ride ann @bob",
    "gm> .chase add pursuer sports car @Cultist",
    "gm> .chase add pursuer pickup @Thug",
    "gm> .chase start stay",
    "gm> .chase sight 2",
]
COSTS = {"move": 1, "move 2": 1, "gas 3": 1, "back": 1, "break": 1, "assist": 1, "ram {other}": 1}
FREE = ["mode on foot", "drive", "drive", "ride {other}", "split", "follow {other}", "crash minor"]
OTHERS = [".round", ".round", ".chase", ".history", ".pick chase @{who}", ".chase rejoin {at}"]
OTHERS += [".aff unconscious @{who}", ".aff clr @{who}"]
LAID = [
    "hazard {at}",
    "hazard {at} concealed",
    "barrier {at} climb hp5",
    "fork {at} concealed jump",
]


def case_of(tavern):
    return tavern.documents()[1]["coc"]


def builds(case):
    vehicles = [sheet.runner.vehicle for sheet in case.runners() if sheet.runner.vehicle]
    vehicles += [parked.vehicle for parked in case.chase.parked]
    assert len({vehicle.kind for vehicle in vehicles}) == len(vehicles)
    return {vehicle.kind: vehicle.build for vehicle in vehicles}


def paces(case):
    runners = {sheet.name: sheet.runner for sheet in case.runners()}
    return {(r.route, name, r.mov) for name, r in runners.items() if r.in_the_running}


def could_be_seen(case):
    """The names of the obstacles that were met, or lie openly within a player's sight."""
    reach = max((s.runner.position + 2 for s in case.runners() if not s.npc), default=-1)
    ways = case.chase.obstacles
    return {way.name for way in ways if way.met or (not way.hidden and way.location <= reach)}


def check_actions(before, after, used):
    for sheet in after.runners():
        runner = sheet.runner
        if runner.driver:
            assert runner.actions == 0
            assert after.find(runner.driver).runner.vehicle
        elif runner.in_the_running:
            due = 1 + runner.mov - after.chase.slowest[runner.route]
            assert due >= 1
            assert runner.actions <= max(0, due - used[sheet.name])
    for route, _, _ in paces(after) - paces(before):
        was_down = {sheet.name for sheet in before.runners() if sheet.runner.fallen}
        if not was_down & {name for _, name, _ in paces(after)}:
            assert after.chase.slowest[route] == min(m for r, _, m in paces(after) if r == route)


@pytest.mark.parametrize("seed", range(4))
def test_a_random_chase_keeps_its_vehicles_actions_and_secrets(tavern, seed):
    chance = random.Random(seed)
    for line in OPENING:
        assert tavern.say(line, d100=[40]).status == "ok", line
    after, used, unseen = case_of(tavern), dict.fromkeys(PEOPLE, 0), set()
    for step in range(70):
        who, other = chance.sample(list(PEOPLE), 2)
        words = {"who": who, "other": other, "at": chance.randint(1, 12)}
        verb = chance.choice([*COSTS, *COSTS, *FREE, *OTHERS, *LAID])
        if verb in LAID:
            name = "trap" + chr(0x3041 + step)
            unseen.add(name)
            line = f"gm> .chase {verb} {name}"
        else:
            line = f"gm> {verb}" if verb in OTHERS else f"{PEOPLE[who]}> .chase {verb} @{who}"
        said, before = tavern.say(line.format_map(words)), after
        assert said.status in ("ok", "refused"), line
        after = case_of(tavern)
        if not after.chase:
            break

        assert all(build <= builds(before)[kind] for kind, build in builds(after).items())
        assert before.chase.tokens == after.chase.tokens

        if after.round != before.round:
            used = dict.fromkeys(PEOPLE, 0)
        elif said.status == "ok" and "stops short" not in said.public + said.to("gm"):
            used[who] += COSTS.get(verb, 0) if "has to be broken" not in said.public else 0
        check_actions(before, after, used)

        ahead = {way.name for way in after.chase.obstacles}
        smashed = {way.name for way in before.chase.obstacles} - ahead
        unseen -= could_be_seen(after) | (smashed if verb in COSTS else set())
        board = tavern.engine.commands["coc"].game.board(tavern.run(tavern.engine.look("table")))
        shown = said.public + said.to("ann") + said.to("bob") + repr(board)
        assert [name for name in unseen if name in shown] == [], line


def test_a_chase_stored_by_the_release_opens_whole(tavern):
    for line in OPENING[:-1]:
        tavern.say(line, d100=[40])
    stored = json.loads(msgspec.json.encode(case_of(tavern), enc_hook=int))
    stored["chase"] = {"started": True, "slowest": {"1": 14, "2": 16}}
    stored["chase"]["obstacles"] = [{"location": 5, "kind": "hazard", "route": 2}]
    car = {"kind": "standard_car", "build": 2, "tyre_damage": 1}
    runners = [
        {"side": "quarry", "mov": 14, "position": 4, "actions": 1, "vehicle": car},
        {"side": "quarry", "position": 4, "driver": stored["sheets"][0]["id"]},
        {"side": "pursuer", "mov": 16, "route": 2},
        None,
    ]
    for sheet, runner in zip(stored["sheets"], runners, strict=True):
        sheet["runner"] = runner
    case = msgspec.json.decode(json.dumps(stored), type=Case)
    vehicle = case.sheets[0].runner.vehicle
    assert (vehicle.build, vehicle.tyre_damage, vehicle.impaired) == (2, 1, True)
    assert [case.chase.tokens[sheet.id] for sheet in case.sheets[:3]] == [1, 3, 2]
    assert (len(case.chase.ways_into(2, 5)), case.chase.ways_into(1, 5)) == (1, [])


def test_the_picture_holds_names_vehicles_and_forks(tavern):
    for line in [*OPENING, "gm> .chase hazard 5 jump", "gm> .chase fork 5 swim"]:
        tavern.say(line, d100=[40])
    picture = (
        tavern.engine.commands["coc"].game.board(tavern.run(tavern.engine.look("table"))).picture
    )
    stops = {stop.label: stop for stop in picture.stops}
    [token] = stops["4"].tokens
    assert (token.name, token.note, token.riders[0].name) == (
        "ann",
        "standard car · Build 5/5",
        "bob",
    )
    assert [way.label for way in stops["5"].ways] == ["Jump", "Swim"]
    assert draw(picture).startswith(b"\x89PNG")
