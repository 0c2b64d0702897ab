import pytest

import torsiograph as tg

OFFLINE = (
    "--disable-background-networking --disable-component-update --disable-quic --disable-sync "
    "--no-first-run"
)


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=OFFLINE.split())


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """The file of a result's report, which is made once."""
    files = {}

    def write(result):
        if result not in files:
            files[result] = result.report(tmp_path_factory.mktemp("report") / "report.html")
        return files[result]

    return write


@pytest.fixture
def show(browser, written):
    """Opens a result's report, or a file, with no network. An error or a request fails the test."""
    contexts, faults = [], []

    def open_report(result, **device):
        file = written(result) if isinstance(result, tg.Result) else result
        device.setdefault("viewport", {"width": 1100, "height": 900})
        contexts.append(browser.new_context(offline=True, reduced_motion="reduce", **device))
        contexts[-1].set_default_timeout(60_000)
        page, local = contexts[-1].new_page(), (file.as_uri(), "data:", "blob:")
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
        page.goto(file.as_uri())
        (page.frames[-1]).wait_for_selector("body.ready")
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert not faults
