"""A stand-in for Telegram's web clients: a page in Chromium that frames Mini Apps as their source does.

Its address is answered inside the browser, so nothing reaches Telegram.
"""

from urllib.parse import urlencode

from playwright.async_api import expect

WIDTH, HEIGHT = 420, 720

_PAGE = """<!doctype html>
<style>body { margin: 0 } iframe { position: fixed; border: 0; width: 100%; height: 100% }</style>
<body><script>
  const windows = new Map();
  let shown = null;
  const send = (eventType, eventData) =>
    shown.frame.contentWindow.postMessage(JSON.stringify({ eventType, eventData }), "*");

  function mount(app) {
    app.frame?.remove();
    app.told = {};
    app.frame = Object.assign(document.createElement("iframe"), { src: app.address });
    app.frame.sandbox = "allow-scripts allow-same-origin allow-popups allow-forms allow-modals";
    document.body.append(app.frame);
  }

  // Windows are told apart by their start parameter alone.
  function launch(address, start) {
    if (!windows.has(start)) mount(windows.set(start, { address }).get(start));
    shown = windows.get(start);
    for (const app of windows.values()) app.frame.hidden = app !== shown;
  }

  const reload = () => (shown.told.iframe_ready?.reload_supported ? send("reload_iframe") : mount(shown));

  addEventListener("message", ({ source, data }) => {
    const { eventType, eventData } = JSON.parse(data);
    for (const app of windows.values()) if (app.frame.contentWindow === source) app.told[eventType] = eventData;
  });
</script>"""


class WebClient:
    def __init__(self, page, platform):
        self.page, self.platform = page, platform
        self.app = page.frame_locator("iframe:visible")

    @classmethod
    async def open(cls, opened, host="web.telegram.org", platform="web", **options):
        """`opened` is from `pages`."""
        page = (await opened("about:blank", {"viewport": {"width": WIDTH, "height": HEIGHT}}, **options)).page
        await page.route(f"https://{host}/**", lambda route: route.fulfill(body=_PAGE, content_type="text/html"))
        # The test's board is on loopback, which a public page may frame only by leave.
        await page.context.grant_permissions(["local-network-access"], origin=f"https://{host}")
        await page.goto(f"https://{host}/")
        return cls(page, platform)

    async def launch(self, address, init_data, start=None):
        fragment = urlencode({"tgWebAppData": init_data, "tgWebAppVersion": "9.0", "tgWebAppPlatform": self.platform})
        await self.page.evaluate("(how) => launch(...how)", [f"{address}#{fragment}", start])

    async def send(self, event, data):
        await self.page.evaluate("(event) => send(...event)", [event, data])

    async def was_told(self, event):
        await self.page.wait_for_function("(event) => event in shown.told", arg=event)

    async def shows_match_against(self, name):
        await expect(self.app.locator(".match .player:not(.near)")).to_contain_text(name)
