"""The notices about results: a line in the results chat, and word that one has been taken back."""

import json

from bot.i18n.text import joined, lines, user_text
from bot.play.club import results
from bot.play.notices import Notice
from bot.play.ratings import taking_back
from bot.play.store import NoSuchMatch, Store
from bot.presentation.phrases import seat_names
from bot.presentation.results import result_line
from bot.presentation.scenes import Look
from bot.presentation.screen import Screen

from ..registry import notice


@notice(results.RESULT)
async def result(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    try:
        stored = await store.load(notice.subject)
    except NoSuchMatch:
        return None
    return Screen(joined("❌" if stored.taken_back else "🎲", result_line(stored, look.t)))


@notice(taking_back.TAKEN_BACK)
async def taken_back(notice: Notice, look: Look, *, store: Store) -> Screen | None:
    try:
        stored = await store.load(notice.subject)
    except NoSuchMatch:
        return None
    t, names = look.t, seat_names(stored, look.t)
    changes = [
        joined(user_text(names[seat]), f"{rating:.0f} ({change:+.1f})")
        for seat, rating, change in json.loads(notice.detail)["corrections"]
    ]
    return Screen(
        lines(
            joined("↩️", result_line(stored, t)),
            t.text("Ratings corrected: {changes}", changes=joined(*changes, by=t.comma)) if changes else None,
        )
    )


@notice(results.CHAT_LOST)
async def chat_lost(notice: Notice, look: Look) -> Screen:
    return Screen(
        look.t.text(
            "⚠️ The results chat is gone, or I may no longer post there, so I have stopped using it. "
            "An admin can choose one again with /club. /history has every result."
        )
    )
