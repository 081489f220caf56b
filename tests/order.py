"""The order in which files are handed to the workers. Any that is not named here is short, and comes after these."""

FIRST = (
    # This compiles the Numba kernels, which every later process then finds on disk.
    "computer/selfplay/test_training.py",
    # Meanwhile, long files that need no kernel. Any that did would compile them all over again.
    "features/match/test_whole_matches.py",
    "formats/",
    "engine/",
    "adapters/web/test_board.py",
    "adapters/web/test_home_page.py",
    "adapters/local/test_page.py",
    "monkey/",
    "messaging/test_faults.py",
    "renderer/",
    "features/tournament/",
    # The other long ones, so that no core stands idle at the end.
    "live/test_tournaments.py",
    "processes/",
    "live/test_process.py",
    "computer/",
    "live/test_setup_page.py",
    "live/test_monkey.py",
    "i18n/test_language.py",
    "cli/",
    "features/coach/",
    "features/puzzle/",
    "live/",
    "adapters/local/",
    "adapters/web/",
    "features/rating/",
    "test_releases.py",
    "features/account/",
    "messaging/",
    "i18n/",
    "core/",
    "test_wheel.py",
)


def place_of(item):
    return next((place for place, path in enumerate(FIRST) if item.nodeid.startswith(f"tests/{path}")), len(FIRST))
