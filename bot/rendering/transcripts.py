"""A log as the text that the community's log painters take, and as a page to read."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo

from bot.rendering.log_page import page
from bot.rendering.markup import literal
from bot.storage.logs import Line

__all__ = ["page", "painter_text"]

_FULL_WIDTH = str.maketrans("()<>", "（）＜＞")
_ENDS_LIKE_A_HEADER = re.compile(r"\d{1,2}:\d{1,2}:\d{1,2}(?=\W*(?:[AP]M|\(?#?\d+\)?)?\s*$)")


def painter_text(lines: Sequence[Line], zone: tzinfo) -> bytes:
    """The log as UTF-8 text for log painters. No line but a header has a header's shape."""
    blocks = []
    for line in lines:
        name = literal(line.name).translate(_FULL_WIDTH).strip() or "?"
        user = literal(line.user or "0").translate(_FULL_WIDTH)
        header = f"{name}({user}) {datetime.fromtimestamp(line.at, zone):%Y-%m-%d %H:%M:%S}"
        body = [
            _ENDS_LIKE_A_HEADER.sub(lambda time: time[0].replace(":", "："), literal(row))
            for row in line.text.splitlines()
            if row.strip()
        ]
        blocks.append("\n".join([header, *body, "", ""]))
    return "".join(blocks).encode()
