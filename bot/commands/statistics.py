"""`.stats`: the faces that came up, against those that fair dice would give."""

from collections import Counter, defaultdict
from statistics import NormalDist
from typing import Annotated

import msgspec

from bot.context import EngineContext
from bot.storage import journal
from grammar.errors import MAX_SIDES
from rulesets.core.replies.pictures import Bar, Caption, Chart
from rulesets.core.replies.reply import File
from rulesets.core.replies.text import Refusal, Text
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.slots import DieSlot, Flag
from rulesets.core.syntax.who import PersonSlot

_MAX_GROUPS = 20
_MIN_PER_GROUP = 5
_UNUSUAL_P = 0.01


class StatsArgs(Args):
    die: Annotated[int, DieSlot(2, MAX_SIDES)] = 0
    everyone: Flag = False
    person: Annotated[str, PersonSlot()] = ""


@command("stats", "stats", "hiy")
async def stats(ctx: EngineContext, args: StatsArgs) -> None:
    user = None if args.everyone else args.person or ctx.caller.id
    rows = await journal.open_dice(ctx.db, ctx.channel, user)
    ctx.reply.slow_work = lambda: _report(ctx, user, args.die, rows)


def _report(ctx: EngineContext, user: str | None, sides: int, rows: list[bytes]) -> None:
    faces: dict[int, Counter[int]] = defaultdict(Counter)
    for row in rows:
        for size, drawn in msgspec.json.decode(row, type=dict[int, list[int]]).items():
            faces[size].update(drawn)
    faces.pop(1, None)
    sides = sides or max(faces, key=lambda size: faces[size].total(), default=0)
    count = faces[sides].total()
    if not count:
        raise Refusal("stats.nothing")
    groups = face_groups(sides)
    seen = [sum(n for face, n in faces[sides].items() if face in group) for group in groups]
    expected = [count * len(group) / sides for group in groups]
    if min(expected) < _MIN_PER_GROUP:
        verdict = Text("stats.too_few", n=-(-_MIN_PER_GROUP * sides // min(map(len, groups))))
    else:
        verdict = Text(
            "stats.unusual" if chi_square_p(seen, expected) < _UNUSUAL_P else "stats.fair"
        )
    who = ctx.people.name_of(user) if user else Text("stats.table")
    mean = f"{sum(face * n for face, n in faces[sides].items()) / count:.2f}"
    fair = f"{(sides + 1) / 2:.1f}"
    ctx.say("stats.line", who=who, n=count, die=sides, mean=mean, fair=fair, verdict=verdict)
    caption = Caption(
        Text("stats_chart.title", who=who),
        Text("stats_chart.subject", n=count, die=sides),
        Text("stats_chart.figure", mean=mean, fair=fair),
        (verdict,),
    )
    ctx.reply.page.files.append(File("stats.png", _chart(caption, sides, seen)))


def _chart(caption: Caption, sides: int, seen: list[int]) -> Chart:
    """Runs of faces may differ in length, so each bar has a fair share of its own."""
    bars = [
        Bar(_label(group), n / sum(seen), expected=len(group) / sides)
        for group, n in zip(face_groups(sides), seen, strict=True)
    ]
    return Chart(
        bars,
        caption=caption,
        legend={"bar": Text("stats_chart.bar"), "expected": Text("stats_chart.expected")},
        across=Text("stats_chart.across"),
        up=Text("stats_chart.up"),
    )


def _label(group: range) -> str:
    return f"{group[0]}-{group[-1]}" if len(group) > 1 else str(group[0])


def face_groups(sides: int) -> list[range]:
    """Each face by itself or, for a large die, in ten runs."""
    count = sides if sides <= _MAX_GROUPS else 10
    return [range(1 + sides * n // count, 1 + sides * (n + 1) // count) for n in range(count)]


def chi_square_p(seen: list[int], expected: list[float]) -> float:
    """The chi-square p-value of the counts, by Wilson and Hilferty's approximation."""
    statistic = sum((a - b) ** 2 / b for a, b in zip(seen, expected, strict=True))
    freedom = len(seen) - 1
    variance = 2 / (9 * freedom)
    return 1 - NormalDist(1 - variance, variance**0.5).cdf((statistic / freedom) ** (1 / 3))
