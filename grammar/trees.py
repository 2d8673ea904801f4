"""Text to Lark's parse tree, as far as the notation goes."""

from contextlib import suppress
from importlib.resources import files
from itertools import accumulate
from string import Template

from lark import Lark, ParseTree, Token, UnexpectedInput, UnexpectedToken

from grammar.dialect import Words
from grammar.errors import MAX_DEPTH, MAX_LENGTH, NotationError
from grammar.folding import fold
from grammar.once import built_once

_STARTS = {
    "notation.lark": ["roll", "named_roll", "options", "formula"],
    "slips.lark": ["slip", "uncounted"],
}
_NESTING = dict.fromkeys("([【{", 1) | dict.fromkeys(")]】}", -1)


@built_once
def load(name: str, words: Words) -> Lark:
    """The grammar in the file of this name, with a game's words filled in."""
    source = files("grammar").joinpath(name).read_text(encoding="utf-8")
    return Lark(Template(source).substitute(words.patterns()), parser="lalr", start=_STARTS[name])


def parse_tree(text: str, start: str, words: Words) -> tuple[ParseTree, int]:
    """The tree of the rule `start` without its reason, and where the reason starts."""
    folded = fold(text).rstrip()
    try:
        tree, end = _up_to_reason(load("notation.lark", words), folded, start)
    except UnexpectedInput as error:
        raise diagnose(text, folded, error) from None
    formula = folded[:end].lstrip()
    if len(formula) > MAX_LENGTH:
        raise NotationError("too_long", limit=MAX_LENGTH)
    if len(formula) > 2 * MAX_DEPTH and max(_depths(formula)) > MAX_DEPTH:
        raise NotationError("too_deep", limit=MAX_DEPTH)
    return tree, end


def _up_to_reason(lark: Lark, folded: str, start: str) -> tuple[ParseTree, int]:
    try:
        tree = lark.parse(folded, start)
    except UnexpectedToken as error:
        # The lexer cannot tell whether it is in a list. Outside one, these start the reason.
        if error.token.type in ("_COMMA", "_LIST_CLOSE"):
            with suppress(UnexpectedToken):
                ending = Token("$END", "")
                return error.interactive_parser.feed_token(ending), error.token.start_pos or 0
        raise
    last = tree.children[-1] if tree.children else None
    if isinstance(last, Token) and last.type == "REASON":
        tree.children.pop()
        return tree, len(folded) - len(last)
    return tree, len(folded)


def _depths(folded: str) -> list[int]:
    """How many brackets are open at each position, the end included."""
    return list(accumulate((_NESTING.get(char, 0) for char in folded), initial=0))


def diagnose(text: str, folded: str, error: UnexpectedInput) -> NotationError:
    """The NotationError that best explains why Lark could not parse `folded`."""
    ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    at = len(folded) if ended else error.pos_in_stream or 0
    read = folded[:at].strip()
    unread = folded[at:].strip()
    if unread.startswith(("^", "**")):
        return NotationError("operator", text="^" if unread[0] == "^" else "**")
    if unread.startswith("#"):
        return NotationError("repeat_inside")
    if not unread and read.endswith(tuple("+-*/x<>=")):
        return NotationError("dangling", text=read[-1])
    if unread.startswith(")") or _depths(folded)[-1]:
        return NotationError("bracket")
    if not unread:
        return NotationError("not_a_formula", text=text.strip())
    return NotationError("misplaced", text=text[at:].split()[0])
