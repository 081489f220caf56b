"""Keyed hashes, which stand for ids that must be recognised but not stored."""

import hashlib
import hmac
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Secret:
    """The host's secret. It makes keyed hashes, which stand for ids that must be recognised but not stored."""

    text: str = field(default="", repr=False)
    """Empty until the host's has been read, and then nothing can be keyed."""

    def key_for(self, purpose: str) -> str:
        """A key that reveals neither the secret nor the key for another purpose."""
        if not self.text:
            raise RuntimeError("the database has not been given its secret")
        return hmac.digest(self.text.encode(), purpose.encode(), "sha256")[:16].hex()

    def pseudonym(self, name: str) -> str:
        """The keyed hash of an id. Without the secret, no guess can be tested."""
        # Schema 8 stored this inner hash by itself. Keying it, and not the id, lets those rows be keyed too.
        return self.keyed(hashlib.blake2s(name.encode(), digest_size=12).hexdigest())

    def keyed(self, digest: str) -> str:
        """The pseudonym that takes the place of an unkeyed hash."""
        return self.key_for(f"pseudonym:{digest}")

    @property
    def fingerprint(self) -> str:
        return self.key_for("fingerprint")
