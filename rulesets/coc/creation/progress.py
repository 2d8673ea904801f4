"""Whose draft a command is for, which steps it still needs, and the buttons that lead on."""

from rulesets.api import Offer, Part, Refusal, Text, dot_command, only
from rulesets.coc.creation.ages import band_of
from rulesets.coc.creation.summary import warnings
from rulesets.coc.draft import Draft
from rulesets.coc.investigator import Ctx, Investigator


def unfinished(ctx: Ctx) -> Investigator | None:
    """The investigator whom the caller is making, who need not be the one that they play."""
    own = (sheet for sheet in ctx.state.sheets if sheet.owner == ctx.caller.id)
    return next((sheet for sheet in own if sheet.draft and not sheet.draft.finished), None)


def open_draft(ctx: Ctx, named: list[Investigator], *needed: str) -> tuple[Investigator, Draft]:
    """The named sheet or else the caller's unfinished one, with its draft.

    Refuses if it is finished, or has still to take one of the `needed` steps.
    """
    sheet = only(named) if named else unfinished(ctx)
    if not sheet or not sheet.draft:
        raise Refusal("make.none")
    if sheet.draft.finished:
        raise Refusal("make.closed", who=sheet.name)
    for step, is_taken in _steps(sheet.draft).items():
        if step in needed and not is_taken:
            raise Refusal("make.first", step=step_name(step), command=_typed(ctx, step))
    return sheet, sheet.draft


def step_name(step: str) -> Text:
    return Text(f"make_step.{step}")


def lead_on(ctx: Ctx, sheet: Investigator, draft: Draft, said: Part, *more: Part) -> None:
    """Reports a step, with a button for the next one and for each that can be corrected."""
    steps = _steps(draft)
    following = next(step for step, is_taken in steps.items() if not is_taken)
    ctx.say("make.heading", who=sheet.name, text=said)
    ctx.reply.page.lines += [*more, *warnings(sheet, draft)]
    ctx.say("make.then", command=_typed(ctx, following))
    labels = {following: Text("make.next_button", step=step_name(following))}
    labels |= {step: step_name(step) for step, is_taken in steps.items() if is_taken}
    for step, label in labels.items():
        ctx.reply.page.offers.append(Offer(label, f"make {step} {sheet.ref}", reusable=True))


def _steps(draft: Draft) -> dict[str, bool]:
    """The draft's steps in order, by their verbs, and whether each has been taken."""
    steps = {"name": draft.named, "age": draft.age is not None}
    if band_of(draft).deduction:
        steps["deduct"] = bool(draft.deductions)
    return steps | {
        "job": draft.occupation is not None,
        "skills": "occupation" in draft.points,
        "interests": "interest" in draft.points,
        "done": draft.finished,
    }


def _typed(ctx: Ctx, step: str) -> Part:
    return dot_command(f"make {ctx.word(f'verb.{step}')}")
