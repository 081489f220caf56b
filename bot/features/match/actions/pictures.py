"""The names of cards' pictures, which the web server gives to whoever knows one."""

import hmac
import re

from bot.core.store import Store
from bot.features.match.model.stored import StoredMatch
from storage import matches
from storage.matches import ViewRow

FOLDER = "pictures"


def name_of(store: Store, view: ViewRow, stored: StoredMatch) -> str:
    """Return a name that cannot be guessed. Each version has its own, since Telegram keeps what it has fetched."""
    return _signed(store, view, stored.version)


async def view_named(store: Store, name: str) -> ViewRow | None:
    """Return the card that a picture's name was made for."""
    found = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})-[0-9a-f]{32}\.jpg", name)
    view = await matches.get_view(store.reader, int(found[1])) if found else None
    return view if found and view and hmac.compare_digest(name, _signed(store, view, int(found[2]))) else None


def _signed(store: Store, view: ViewRow, version: int) -> str:
    key = store.db.secret.key_for(f"picture:{view.id}:{view.match_id}:{view.chat}:{version}")
    return f"{view.id}-{version}-{key}.jpg"
