"""Names as pictures carry them. One that no font can draw gives way to its player's username."""

from bot.i18n.language import Language
from bot.play import profiles
from bot.play.matches.stored import StoredMatch
from bot.play.people import Profile
from bot.play.store import Store
from renderer import can_draw

from .phrases import seat_names


def plate_name(name: str, profile: Profile | None) -> str:
    """With no username either, the picture draws what it can of the name, or else a silhouette."""
    username = profile and (profile.username or profile.handle)
    return f"@{username}" if username and not can_draw(name) else name


async def plate_names(store: Store, stored: StoredMatch, t: Language) -> tuple[str, str]:
    first, second = [
        name if name.isascii() or can_draw(name) else plate_name(name, await profiles.stored_profile(store, player))
        for name, player in zip(seat_names(stored, t), stored.players, strict=True)
    ]
    return first, second
