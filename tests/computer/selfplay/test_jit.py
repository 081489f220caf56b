from numba.core import caching

from bot.computer.selfplay.jit import kernel


def test_a_kernel_still_compiles_where_no_cache_can_be_written(monkeypatch):
    def refuse(_locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)

    @kernel
    def doubled(number):
        return 2 * number

    assert doubled(21) == 42
    assert doubled.stats.cache_path is None
