"""A table of each game with enough on it for any example to run."""

from itertools import count

from bot.storage import journal

_TABLES = count()
_STAGED = {}
NAMES = {
    "zh-CN": "小满 阿明 哥布林 邪教徒 深潜者 战马 长剑 金币 第一夜 攻击 幕后黑手 食人魔"
    " 祷言 龙鳞 燃烧",
    "zh-TW": "小滿 阿明 哥布林 邪教徒 深潛者 戰馬 長劍 金幣 第一夜 攻擊 幕後黑手 食人魔"
    " 禱言 龍鱗 燃燒",
    "en": "Mara Ming Goblin Cultist Deep_One Warhorse sword gold Night_one swing Mastermind Ogre"
    " prayer scales burning",
}
_ROLES = (
    "me",
    "friend",
    "goblin",
    "cultist",
    "monster",
    "horse",
    "sword",
    "gold",
    "night",
    "swing",
    "villain",
    "ogre",
    "prayer",
    "scales",
    "burning",
)
_SHEETS = {
    "sotdl": "str12 agi11 int10 will9 health30 fortune3",
    "btr": "ref14 ten20 ap20 sp10 def10 fec20 health100 poise20 stamina100 mana40",
    "coc": "str50 con60 siz60 dex70 int70 pow55 luck90 spot60",
    "dnd5e": "str16 dex14 con14 int12 wis12 cha10 hp30 ac14",
}
_MORE = {
    "sotdl": [
        "gm> .weapon {sword} 1d6+2",
        "gm> .npc {goblin} str8 agi12 int10 will9 health30",
        "gm> .npc {horse} str14 size2",
    ],
    "btr": ["gm> .cl 5", "gm> .power 10", "gm> .lang common", "gm> .npc {goblin} ref5 health30"],
    "dnd5e": [
        "gm> .weapon {sword} 1d8 slashing",
        "gm> .ss init 4 3",
        "gm> .npc {goblin} str8 dex14 con10 int10 wis8 cha8 hp30 ac13",
    ],
    "coc": [
        "gm> .npc {cultist} str50 con50 siz50 dex50 int50",
        'gm> .npc "{monster}" str50 con50 siz50 dex50',
    ],
}
FIGHT = [".combat start"]
FORMING = [".chase new", ".chase add quarry car", ".chase add pursuer car @{cultist}"]
CHASE = [*FORMING, ".chase ride {me} @{friend}", ".chase start stay 0", ".chase hazard 1"]
DOWN = [".dmg 15 @{friend}", ".dmg 15 @{friend}"]
LOG = [".log new {night}"]
TAKEN = [".coc", ".make take 1"]
EMPLOYED = [*TAKEN, ".make age 25", ".make job reporter"]
BEFORE = {
    "make_take": [".coc"],
    **dict.fromkeys(["make_show", "make_name", "make_age", "make_job", "make_own"], TAKEN),
    "make_deduct": [*TAKEN, ".make age 42"],
    **dict.fromkeys(["make_skills", "make_interests"], EMPLOYED),
    "make_done": [*EMPLOYED, ".make skills cr10", ".make interests swim10"],
    "weapon_delete": [".weapon {sword} sword 1d8"],
    "weapon_reload": [".weapon revolver", ".atk {cultist} revolver"],
    "reroll": [".r1d20"],
    "undo": [".st {gold}+1", ".st {gold}+1", ".st {gold}+1"],
    "stats": [".r1d20"],
    "condition_remove": [".aff 中毒 @{friend}", ".aff 中毒 @{friend}", ".aff poisoned @{friend}"],
    "npc_enter": [".npc prep {villain}"],
    **{key: [".npc {ogre}"] for key in ("npc_exit", "npc_ally", "npc_save")},
    "npc_forget": [".npc {ogre}", ".npc save {ogre}"],
    "character_forget": [".pc save"],
    **{key: [".action {prayer} heal 1"] for key in ("do", "aim", "odds", "action_delete")},
    "trait_delete": [".trait {scales} resistant fire"],
    "condition_undefine": [".aff def {burning} each round damage 1"],
    "spectator_leave": [".ob"],
    "deck_delete": [".deck load"],
    "draw": [".deck load"],
    "alias_delete": [".alias {swing} r"],
    **dict.fromkeys(
        ["board", "next", "combat_leave", "combat_place", "combat_end", "turn", "swap"], FIGHT
    ),
    **dict.fromkeys(["log_off", "log_end", "log_halt", "log_get", "log_stat"], LOG),
    "log_on": [*LOG, ".log off"],
    "log_delete": [*LOG, ".log end"],
    "stabilize": DOWN,
    "revive": [".dmg 99 @{friend}"],
    "mind_recover": [".insanity 20"],
    "fortune_succeed": [".rc will -20"],
    "fortune_six": [".atk {goblin} {sword} +20"],
    "move_dismount": [".mount {horse}"],
    "push": [".ra swim"],
    "luck_spend": [".ra swim"],
    "chase_new": [],
    "chase_move": [*CHASE, ".chase mode on foot", ".chase set actions 3"],
    "track_back": [*CHASE, ".chase set location 3"],
    **dict.fromkeys(["track_follow", "track_rejoin"], (*CHASE, ".chase split @{cultist}")),
    **dict.fromkeys(["chase_start", "chase_add", "chase_ride"], FORMING),
    "chase_break": [*CHASE, ".chase barrier 1 hp5"],
}
BEFORE_IN = {
    "dnd5e": {
        "weapon_delete": [],
        "buff_delete": [".buff ac:2"],
        "deathsave_roll": [".dmg 30"],
    }
}
UPLOADS = {"npc_import": ("a.csv", b"name,hp\nRat,3\n"), "deck_add": ("a.json", b'{"a": ["b"]}')}
EXPORTS = {"sheet_import": ".st export", "table_import": ".table export"}
DICE = {"d100": [40] * 9, "d20": [10] * 9, "d6": [2] * 9}


def names(language):
    return dict(zip(_ROLES, (n.replace("_", " ") for n in NAMES[language].split()), strict=True))


def stage(game, language):
    """The GM also plays a character, and bob plays another."""
    lines = [
        "gm> .gm",
        f"gm> .set {game}",
        f"gm> .set lang {language}",
        "gm> .st {me}-" + _SHEETS[game] + " {gold}5",
        "bob> .st {friend}-" + _SHEETS[game],
        *_MORE[game],
    ]
    return [line.format_map(names(language)) for line in lines]


def _play_elsewhere(tavern, game, named):
    """A new character of the GM's comes here from another table, and then changes there."""
    name = f"Twin{next(_TABLES)}x"
    for line in (f".set {game}", f".pc new {name}"):
        tavern.say(f"gm> {line}", channel=name)
    tavern.play(f"gm> .pc tag {name}")
    tavern.say(f"gm> .st {named['gold']}9", channel=name)


def _set_the_stage(tavern, game, language):
    """Opens a new table with a copy of the stage, which is played only once."""
    tavern.channel = f"stage {next(_TABLES)}"
    if documents := _STAGED.get((game, language)):
        tavern.run(tavern.engine.db.commit([journal.save(tavern.channel, documents)]))
    else:
        tavern.play(*stage(game, language))
        _STAGED[game, language] = tavern.run(tavern.engine.db.documents(tavern.channel))


def try_example(tavern, game, language, example):
    """The GM types this on a fresh stage, after whatever it presupposes: its command and reply."""
    _set_the_stage(tavern, game, language)
    ctx = tavern.run(tavern.engine.look(tavern.channel))
    command = ctx.commands.find(ctx, example[1:]).command
    in_chase = command.key.startswith(("chase", "course", "conflict", "track"))
    for line in (BEFORE | BEFORE_IN.get(game, {})).get(command.key, CHASE * in_chase):
        said = tavern.say("gm> " + line.format_map(names(language)), state=False, **DICE)
        assert said.status == "ok", line
    if command.key == "character_update":
        _play_elsewhere(tavern, game, names(language))
    file = UPLOADS.get(command.key)
    if command.key in EXPORTS:
        file = list(tavern.say(f"gm> {EXPORTS[command.key]}").files.items())[-1]
    return command, tavern.say(f"gm> {example}", file=file, state=False, **DICE)
