import pytest


@pytest.fixture
def store(tmp_path):
    """A data folder of its own, with no tables yet."""
    from bigtwo.web.store import Store

    return Store(tmp_path / "data")


@pytest.fixture
def address(store):
    from bigtwo.web.server import serving

    with serving(0, store) as (address, _):
        yield address


@pytest.fixture
def client(address):
    import httpx

    with httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def page(chromium, address):
    """The page with quick bots. A script's error, or a request to another host, fails the test."""
    with chromium.new_context(base_url=address, reduced_motion="reduce", locale="en") as context:
        context.add_init_script("""localStorage["bigtwo.settings"] ??= '{"pace": "quick"}'""")
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto("/")
        yield page
        assert faults == []


# Notes each kind of control that is drawn, and each that gets a click or a new value.
TRACKER = """scope => {
  const CONTROLS = "a, button, input, select, textarea, summary, .mark";
  const KINDS = [
    ".slot", ".offer", ".turns button", ".mark", ".open-table", ".entry-row", ".choice",
  ];
  const nameOf = (control) => {
    const label = control.labels?.[0]?.querySelector("span") ?? control.labels?.[0] ?? control;
    const text = control.getAttribute("aria-label") ?? label.textContent;
    return KINDS.find((kind) => control.matches(kind)) ?? text.replace(/\\d+| \\(.*\\)/g, "");
  };
  const [drawn, used] = [new Set(), new Set()];
  const look = () => {
    if (document.documentElement.lang !== "en") return;
    for (const each of document.querySelectorAll(`:is(${scope}) :is(${CONTROLS})`)) {
      drawn.add(nameOf(each));
    }
  };
  const note = ({ type, target }) => {
    const control = target.closest(CONTROLS);
    if (control && control.matches("input, select, textarea") === (type !== "click")) {
      used.add(nameOf(control));
    }
  };
  look();
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  for (const type of ["click", "input"]) addEventListener(type, note, true);
  window.unusedControls = () => drawn.size ? [...drawn].filter((name) => !used.has(name)) : null;
}"""


@pytest.fixture
def covering(page):
    """Call it with a selector: the test fails if it leaves a control in there unused."""
    page.locator(".home").wait_for()
    yield lambda scope: page.evaluate(TRACKER, scope)
    assert page.evaluate("unusedControls()") == []
