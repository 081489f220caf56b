"""A match as someone sees it: scenes, captions and screens, with no platform's terms in them."""
