"""Files that people attach."""

from typing import Annotated, TypeAlias

from rulesets.core.context import Upload
from rulesets.core.replies.text import Refusal
from rulesets.core.syntax.slots import FileSlot

Attached: TypeAlias = Annotated[Upload, FileSlot()]
AttachedWorkbook: TypeAlias = Annotated[Upload, FileSlot(10)]
"""A workbook, or a smaller file that `check_small` allows."""

_SMALL_MEBIBYTES = 1
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"]


def is_workbook(upload: Upload) -> bool:
    """Whether the file is a zip archive, as every `.xlsx` is."""
    return upload.data.startswith(b"PK\x03\x04")


def check_small(upload: Upload) -> None:
    """Refuses a file that is larger than any but a workbook may be."""
    if upload.size > _SMALL_MEBIBYTES << 20:
        raise Refusal("file.too_large", limit=_SMALL_MEBIBYTES)


def text_of(upload: Upload) -> str:
    """The file's text, decoded from Unicode, GBK or Big5. Refuses a file that is not text."""
    import chardet  # Here, since it costs 2 MB and only an upload needs it.

    found = chardet.detect(
        upload.data,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        max_bytes=max(1, len(upload.data)),
    )
    try:
        return upload.data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise Refusal("file.not_text", name=upload.name) from None
