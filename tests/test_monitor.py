import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from .ports import free_port
from .world import World, start_match


async def test_health_and_metrics_are_served_where_the_host_says(tmp_path, unpainted):
    address = "127.0.0.1", free_port()
    world = World(tmp_path / "nardbot.db")
    world.settings = world.settings.model_copy(update={"metrics_listen": address})
    world.dice.script = [(3, 1)]

    async def read():
        text = await (await client.get("/metrics")).text()
        assert "ann" not in text
        families = text_string_to_metric_families(text)
        return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    async with world, aiohttp.ClientSession(f"http://127.0.0.1:{address[1]}") as client:
        await start_match(world.user("ann"), world.user("ben"))
        before = await read()
        await world.user("ann").press("8→5")
        after, taps = await read(), ("nardbot_request_seconds_count", "tap", "discord")
        assert (after[taps] - before[taps], after["nardbot_work_due", "view:discord"]) == (1, 0)
        assert (await client.get("/health")).status == 200
        world.app.store.uptime._last_beat -= 3600
        assert (await client.get("/health")).status == 503
