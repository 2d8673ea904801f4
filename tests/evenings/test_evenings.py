"""Each game's campaign, through the real discord.py, against its transcript.

`tests.support.evening` explains the lines. To write the bot's afresh, run with REWRITE=1 and read
the diff.
"""

import os
from pathlib import Path

import pytest

from tests.support.evening import replayed

EVENINGS = sorted(Path(__file__).parent.glob("*.txt"))


@pytest.mark.parametrize("path", EVENINGS, ids=lambda path: path.stem)
async def test_a_campaign(tmp_path, path):
    written = path.read_text(encoding="utf-8").splitlines()
    played = await replayed(tmp_path, written)
    if os.environ.get("REWRITE"):
        path.write_text("\n".join(played) + "\n", encoding="utf-8")
    assert played == written
    assert [line for line in played if line.startswith("  (!)")] == []
