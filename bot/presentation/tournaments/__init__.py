"""A tournament as its community sees it."""
