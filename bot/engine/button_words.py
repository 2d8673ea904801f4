"""A button's command holds ids. In a log or the history, it reads as the table's own words."""

from bot.context import EngineContext


def in_the_tables_words(ctx: EngineContext, command: str) -> str:
    """The command with each argument that is a keyword's id as the catalogue has that keyword."""
    if ctx.table.language == "en":
        return command
    head, *arguments = command.split(" ")
    return " ".join([head, *(_word_for(ctx, argument) for argument in arguments)])


def _word_for(ctx: EngineContext, argument: str) -> str:
    keys = (f"{section}.{argument}" for section in ctx.game.lexicon.ids("in_buttons"))
    return next(filter(None, map(ctx.renderer.catalogue.get, keys)), argument)
