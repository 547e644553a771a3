"""What must hold on every page."""

from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
ABOUT_COLOUR = ["color-contrast", "link-in-text-block"]


class Watch:
    """Collects console errors, policy violations included, and requests to another origin."""

    def __init__(self):
        self.faults = []

    def follow(self, context):
        context.on("console", self._console)
        context.on("weberror", lambda event: self.faults.append(f"Uncaught: {event.error}"))
        context.on("request", self._request)
        context.on("response", self._response)

    def _console(self, message):
        # Chromium also logs the status of a page that rightly refuses; `_response` judges those.
        if message.type == "error" and "responded with a status" not in message.text:
            self.faults.append(f"Console: {message.text}")

    def _request(self, request):
        url = urlsplit(request.url)
        if request.is_navigation_request() or url.scheme not in {"http", "https"}:
            return
        if url.netloc != urlsplit(request.frame.url).netloc:
            self.faults.append(f"Another origin: {request.url}")

    def _response(self, response):
        is_asset = response.request.resource_type in {"font", "image", "script", "stylesheet"}
        if response.status >= (400 if is_asset else 500):
            self.faults.append(f"{response.status}: {response.url}")


def assert_accessible(page):
    """No WCAG 2.2 AA violation, in light or dark. Needs JavaScript to be on."""
    page.evaluate(Axe().axe_script)
    for scheme, rules in (("dark", ABOUT_COLOUR), ("light", WCAG_22_AA)):
        page.emulate_media(color_scheme=scheme)
        options = {"runOnly": rules, "resultTypes": ["violations"], "preload": False}
        found = page.evaluate("async options => (await axe.run(options)).violations", options)
        violations = [
            f"{rule['id']} at {node['target']}: {node.get('failureSummary')}"
            for rule in found
            for node in rule["nodes"]
        ]
        assert not violations, f"{page.url} in {scheme}:\n" + "\n".join(violations)


def assert_no_sideways_scroll(page, width=360):
    size = page.viewport_size
    page.set_viewport_size({"width": width, "height": 740})
    content = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(size)
    assert content <= width, f"{page.url} is {content} px wide on a screen of {width}"


def assert_sound(page):
    assert_accessible(page)
    assert_no_sideways_scroll(page)
