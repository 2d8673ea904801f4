"""The manual's pictures. `python -m tests.support.manual_pictures` makes them afresh."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.tavern import Tavern

DOCS = Path(__file__).parents[2] / "docs"
FOLDERS = {"en": DOCS, "zh-CN": DOCS / "zh-CN"}
SCENES = {
    ("odds", "en"): [".nn Mara", ".st spot hidden 60", ".odds rab spot hidden"],
    ("odds", "zh-CN"): [".nn 林晚", ".st 侦查60", ".odds rab 侦查"],
    ("stats", "en"): ["Mara> .r 60d6", "Mara> .stats"],
    ("stats", "zh-CN"): ["林晚> .r 60d6", "林晚> .stats"],
    ("track", "en"): [
        ".nn Mara",
        ".st con 60 dex 70 mov 8",
        "bob> .nn Ming",
        "bob> .st con 50 dex 50 mov 8",
        "gm> .npc Cultist con 50 dex 60 mov 8",
        "gm> .chase new",
        "gm> .chase add quarry car @Mara",
        "gm> .chase ride Mara @Ming",
        "gm> .chase add pursuer car @Cultist",
        'gm> .chase hazard 3 hard "Mud"',
        'gm> .chase barrier 5 hp10 "Gate"',
        'gm> .chase fork 5 "Alley"',
        "gm> .chase sight 3",
        "gm> .chase start",
        ".chase",
    ],
    ("track", "zh-CN"): [
        ".nn 林晚",
        ".st 体质60 敏捷70 mov8",
        "bob> .nn 阿明",
        "bob> .st 体质50 敏捷50 mov8",
        "gm> .npc 邪教徒 体质50 敏捷60 mov8",
        "gm> .chase new",
        "gm> .chase add 逃 car @林晚",
        "gm> .chase ride 林晚 @阿明",
        "gm> .chase add 追 car @邪教徒",
        'gm> .chase hazard 3 困难 "泥坑"',
        "gm> .chase barrier 5 hp10 栅栏",
        "gm> .chase fork 5 窄巷",
        "gm> .chase sight 3",
        "gm> .chase start",
        ".chase",
    ],
}


def make(tavern, name, language):
    """Plays a scene at a new table, and returns its picture. Every d100 shows 15."""
    tavern.play("gm> .gm", "gm> .set coc", f"gm> .set lang {language}")
    for line in SCENES[name, language]:
        said = tavern.say(line, d100=[15])
        assert said.status == "ok", f"{line}: {said.public}"
    return said.files[f"{name}.png"]


def main():
    for name, language in SCENES:
        with TemporaryDirectory() as folder, closing(Tavern(Path(folder))) as tavern:
            picture = make(tavern, name, language)
        FOLDERS[language].mkdir(exist_ok=True)
        (FOLDERS[language] / f"{name}.png").write_bytes(picture)


if __name__ == "__main__":
    main()
