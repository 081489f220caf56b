"""Where the libraries keep their servers' addresses."""


def replacements(env):
    """Each (owner, attribute, value) that points a library at the stand-ins named in `env`."""
    import discord.gateway
    import discord.http
    import telegram
    import yarl

    original = telegram.Bot.__init__

    def init(self, token, base_url=None, base_file_url=None, *args, **kwargs):
        # A missing address raises, so that the library never falls back on its own.
        original(self, token, env["TELEGRAM_BASE_URL"], env["TELEGRAM_BASE_FILE_URL"], *args, **kwargs)

    return [
        (discord.http.Route, "BASE", env.get("DISCORD_API_BASE", "no-stand-in:/api/v10")),
        (discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(env.get("DISCORD_GATEWAY_URL", "no-stand-in:"))),
        (telegram.Bot, "__init__", init),
    ]
