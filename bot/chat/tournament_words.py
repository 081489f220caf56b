"""The words that people type for a tournament: each kind, its meanings, and the ways to write each."""

WORDS: dict[str, dict[str, tuple[str, ...]]] = {
    "format": {
        "knockout": ("knockout", "knock-out", "олимпийка", "плей-офф"),
        "swiss": ("swiss", "швейцарка"),
        "round-robin": ("round-robin", "round robin", "roundrobin", "круговой"),
    },
    "flag": {"consolation": ("consolation", "утешительный"), "weekly": ("weekly", "еженедельно")},
    "rounds": {"rounds": ("rounds", "round", "тур", "тура", "туров")},
    "lead": {"lead": ("at", "on", "in", "в", "во", "через")},
    "day": {"yesterday": ("yesterday", "вчера"), "today": ("today", "сегодня"), "tomorrow": ("tomorrow", "завтра")},
    "weekday": {
        "monday": ("monday", "mon", "понедельник", "пн"),
        "tuesday": ("tuesday", "tue", "вторник", "вт"),
        "wednesday": ("wednesday", "wed", "среда", "среду", "ср"),
        "thursday": ("thursday", "thu", "четверг", "чт"),
        "friday": ("friday", "fri", "пятница", "пятницу", "пт"),
        "saturday": ("saturday", "sat", "суббота", "субботу", "сб"),
        "sunday": ("sunday", "sun", "воскресенье", "вс"),
    },
    "unit": {
        "second": ("s", "sec", "second", "seconds", "сек"),
        "minute": ("m", "min", "minute", "minutes", "мин", "минут", "минуты"),
        "hour": ("h", "hour", "hours", "ч", "час", "часа", "часов"),
        "day": ("d", "day", "days", "д", "день", "дня", "дней"),
    },
}


def meaning_of(word: str, kind: str) -> str:
    """Empty if it has none of that kind."""
    return next((meaning for meaning, words in WORDS[kind].items() if word.casefold() in words), "")
