"""The same chat as a page on loopback, with a board that takes taps and drags."""

from .adapter import LocalAdapter

__all__ = ["LocalAdapter"]
