"""Requests in and screens out, in no platform's terms: commands, buttons, the router, and each chat's queue."""
