"""The screens of /progress: a player's rates and losses, and their uploads."""

from collections.abc import Collection, Sequence

from babel.dates import format_date

from bot.computer.review import PR_SCALE
from bot.core.tasks import in_thread
from bot.engine import VARIANTS, Variant
from bot.engine.errors import N_
from bot.features.coach.model.kinds import KINDS
from bot.features.coach.model.progress import (
    CUBE,
    FEWEST_FOR_VERDICT,
    PLAY,
    LastMatch,
    Progress,
    Tally,
    UploadedFile,
    monday_of,
)
from bot.features.match.screens.phrases import DISCS
from bot.formats import has_ids
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.menus import page_turns
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Picture, Screen, Tone, in_rows, next_choice
from renderer import draw_progress_graph

from .advice import first_that_fits
from .review import BOTH, NEW_MESSAGE, TELLING_DECISIONS, UPLOAD, bare_figure

PROGRESS = ButtonType("progress", "w", owned=True)
DRILL = ButtonType("drill", "ww", owned=True)
UPLOADS = ButtonType("uploads", "nw", owned=True)
REOPEN = ButtonType("upload-open", "n", owned=True)
I_AM = ButtonType("upload-seat", "nn", owned=True)
DELETE = ButtonType("upload-delete", "nn", owned=True)

FILES_A_PAGE = 8
_SUBJECTS = {PLAY: N_("Checker play"), CUBE: N_("Cube decisions")}


def empty_screen(owner: str, has_uploads: bool, last: LastMatch | None, t: Language) -> Screen:
    advice = _last_match_text(last, t) or t.text("Finish a match, or send /review with a match file.")
    text = joined(t("There is nothing to show yet."), advice)
    return Screen(text, (uploads_button(owner, t),) if has_uploads else (), private=True)


def _last_match_text(last: LastMatch | None, t: Language) -> Text | None:
    if last is LastMatch.UNDER_REVIEW:
        return t.text("Your last match is being reviewed, and will then count here.")
    return t.text("Send /review to count your last match.") if last else None


async def progress_screen(
    progress: Progress,
    games: Sequence[str],
    drilled: Collection[str],
    has_uploads: bool,
    last: LastMatch | None,
    owner: str,
    appearance: Appearance,
) -> Screen:
    """A player's progress in one of their `games`, with a button for each of the `drilled` kinds."""
    t, variant = appearance.t, progress.variant
    kinds = sorted((kind for kind in progress.by_kind if kind in drilled), key=lambda kind: kind != progress.costliest)
    drills = [
        Button(
            t("Drill: {kind}", kind=t(KINDS[kind])),
            DRILL(owner, variant.name, kind),
            Tone.MAIN if kind == progress.costliest else Tone.PLAIN,
        )
        for kind in kinds
    ]
    last_row = uploads_button(owner, t) if has_uploads else ()
    if (following := next_choice(sorted(games), variant.name)) != variant.name:
        last_row += (Button(f"{t(VARIANTS[following].title)} ▶", PROGRESS(owner, following)),)
    rows = in_rows(drills, 2) + in_rows(last_row, 2)
    text = progress_text(progress, t)
    text = first_that_fits((lines(text, _last_match_text(last, t)), text))
    return Screen(text, rows, await _graph(progress, appearance), private=True)


def progress_text(progress: Progress, t: Language) -> Text:
    variant, costliest = progress.variant, progress.costliest
    total = sum(tally.loss for tally in progress.by_kind.values())
    since = format_date(monday_of(min((week for _, week in progress.by_week), default=0)), t("d MMM y"), t.code)
    has_rates = any(_rate(variant, tally) for tally in progress.by_subject.values())
    kinds = (
        joined(f"{t(KINDS[kind])}: {t.percent(tally.loss / total)}", _rate(variant, tally), by=" · ")
        for kind, tally in progress.by_kind.items()
    )
    return lines(
        bold(t("Your progress: {game}", game=t(variant.title))),
        t("{rate} since {date}. Lower is better.", rate=_unit(variant, t), date=since) if has_rates else None,
        *(
            joined(f"{t(label)}:", joined(_rate(variant, tally), _count(tally, t), by=" · "))
            for subject, label in _SUBJECTS.items()
            if (tally := progress.by_subject.get(subject))
        ),
        lines("", t("Where your errors are:"), *kinds) if total else None,
        "",
        bold(t("Your costliest kind: {kind}", kind=t(KINDS[costliest])))
        if costliest
        else t("Play a few more games to see your weak spot."),
    )


def _unit(variant: Variant, t: Language) -> str:
    return "PR" if has_ids(variant) else t("Loss per decision")


def _rate(variant: Variant, tally: Tally) -> str | None:
    if tally.decisions < FEWEST_FOR_VERDICT:
        return None
    return f"{bare_figure(variant, tally.rate)}±{bare_figure(variant, tally.margin)}"


def _count(tally: Tally, t: Language) -> str:
    return t.plural("{n} decision", "{n} decisions", tally.decisions)


async def _graph(progress: Progress, appearance: Appearance) -> Picture | None:
    """A plot for each subject that has a week to show."""
    t, scale = appearance.t, PR_SCALE if has_ids(progress.variant) else 1

    def point(subject: str, week: int) -> tuple[float, float] | None:
        tally = progress.by_week.get((subject, week), Tally())
        return (scale * tally.rate, scale * tally.margin) if tally.decisions >= TELLING_DECISIONS else None

    series = {
        f"{t(label)} · {_unit(progress.variant, t)}": points
        for subject, label in _SUBJECTS.items()
        if any(points := [point(subject, week) for week in progress.weeks])
    }
    if not series:
        return None
    span = monday_of(progress.weeks[0]), monday_of(progress.weeks[-1])
    graph = await in_thread(draw_progress_graph, series, span, appearance.theme)
    return Picture(graph, t("A graph of your error rate in each week, with its uncertainty."))


def uploads_button(owner: str, t: Language) -> tuple[Button, ...]:
    return (Button(t("My uploads"), UPLOADS(owner, 0, NEW_MESSAGE)),)


def uploads_screen(files: Sequence[UploadedFile], page: int, has_more: bool, owner: str, t: Language) -> Screen:
    """A page of a player's uploads, the latest first."""
    if not files:
        return Screen(t.text("You have no uploads. Send /review with a match file."), private=True)
    numbered = list(enumerate(files, page * FILES_A_PAGE + 1))
    text = lines(bold(t("My uploads")), *(joined(f"{number}.", _title(file, t)) for number, file in numbered))
    buttons = [Button(str(number), UPLOAD(owner, file.id, "")) for number, file in numbered]
    turns = [Button(label, UPLOADS(owner, to, "")) for label, to in page_turns(page, has_more)]
    return Screen(text, in_rows(buttons, 4) + in_rows(turns, 2), private=True)


def upload_screen(file: UploadedFile, owner: str, t: Language) -> Screen:
    """One upload, with the question of which player its owner is."""
    status = t.text("Which player are you? Until you say, this match does not count in /progress.")
    if file.seat is not None:
        status = t.text("You are {name}, so this match counts in /progress.", name=user_text(file.names[file.seat]))
    labels = {seat: t("I am {name}", name=f"{DISCS[seat]} {name}") for seat, name in enumerate(file.names)}
    labels |= {} if file.seat is None else {BOTH: t("I am neither")}
    rows: Keyboard = (
        tuple(Button(label, I_AM(owner, file.id, seat)) for seat, label in labels.items() if seat != file.seat),
        (Button(t("Review"), REOPEN(owner, file.id), Tone.MAIN), Button(t("Delete it"), DELETE(owner, file.id, False))),
        (Button(t("My uploads"), UPLOADS(owner, 0, "")),),
    )
    return Screen(lines(_title(file, t), status), rows, private=True)


def deletion_screen(file: UploadedFile, owner: str, t: Language) -> Screen:
    text = lines(_title(file, t), t("Delete this upload and its review? It will no longer count in /progress."))
    agree = Button(t("Delete it"), DELETE(owner, file.id, True), Tone.GRAVE)
    return Screen(text, ((Button(t("Cancel"), UPLOAD(owner, file.id, "")), agree),), private=True)


def _title(file: UploadedFile, t: Language) -> Text:
    names = (joined(user_text(name), "✓" if seat == file.seat else None) for seat, name in enumerate(file.names))
    turns = t.plural("{n} turn", "{n} turns", file.turns)
    return joined(joined(*names, by=" – "), t(file.variant.title), turns, by=" · ")
