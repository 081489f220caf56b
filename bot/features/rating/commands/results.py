"""The notices about results: a line in the results chat, and word that one has been taken back."""

import json

from bot.core.store import Store
from bot.features.club import actions as club_actions
from bot.features.match.actions.saving import NoSuchMatch, get_match
from bot.features.match.screens.phrases import result_line, seat_names
from bot.features.rating.actions import taking_back
from bot.i18n.text import joined, lines, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.notices import Notice
from bot.messaging.registry import notice
from bot.messaging.screen import Screen


@notice(club_actions.RESULT)
async def result(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    """A match's line in the results chat."""
    try:
        stored = await get_match(store, notice.subject)
    except NoSuchMatch:
        return None
    return Screen(joined("❌" if stored.taken_back else "🎲", result_line(stored, appearance.t)))


@notice(taking_back.TAKEN_BACK)
async def taken_back(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    """The announcement that a result no longer counts, with the corrected ratings."""
    try:
        stored = await get_match(store, notice.subject)
    except NoSuchMatch:
        return None
    t, names = appearance.t, seat_names(stored, appearance.t)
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


@notice(club_actions.CHAT_LOST)
async def chat_lost(notice: Notice, appearance: Appearance) -> Screen:
    return Screen(
        appearance.t.text(
            "⚠️ The results chat is gone, or I may no longer post there, so I have stopped using it. "
            "An admin can choose one again with /club. /history has every result."
        )
    )
