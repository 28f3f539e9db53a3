import pytest


@pytest.fixture
def address():
    """A server of its own, with no tables yet."""
    from bigtwo.web.server import serving

    with serving(0) as (address, _):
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
