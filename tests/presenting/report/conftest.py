import pytest

OFFLINE = (
    "--disable-background-networking --disable-component-update --disable-quic --disable-sync "
    "--no-first-run --use-angle=swiftshader --enable-unsafe-swiftshader"
)


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=OFFLINE.split())


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's report with no network. An error or a request fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1100, "height": 1100})
    context.set_default_timeout(120_000)
    page, file, faults = context.new_page(), tmp_path / "report.html", []
    local = (file.as_uri(), "data:", "blob:")
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))

    def open_report(result):
        page.goto(result.report(file).as_uri())
        if result.protein.structure is not None:
            page.wait_for_selector("#view canvas")
        return page

    yield open_report
    context.close()
    assert not faults
