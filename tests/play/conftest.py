from tests.chat.conftest import alice, bob, carol, world

__all__ = ["alice", "bob", "carol", "world"]
