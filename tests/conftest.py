import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import wait_for_engine
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, as the browser tests mostly wait."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """The oracle makes millions of small lists, and each collection would walk every library."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def shared_data():
    """Finds a public data set, which the project may not hold a copy of."""

    def find(name):
        path = Path(
            os.environ.get("PAWDOKU_DATA", Path(__file__).parents[2] / "shared" / "data"), name
        )
        if not path.exists():
            pytest.skip(f"{name} is not in the folder that PAWDOKU_DATA names")
        return path

    return find


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in a scratch folder and checks its exit status."""

    def run(*arguments, status=0, **options):
        arguments = [*map(str, arguments)]
        if options or sys.platform != "linux":
            command = [sys.executable, "-m", "pawdoku", *arguments]
            done = subprocess.run(
                command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options
            )
        else:
            from forked_cli import run as run_forked

            done = run_forked(arguments, tmp_path)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        assert "internal error" not in done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    programs = map(shutil.which, ["chromium", "google-chrome", "chromium-browser"])
    if not (program := next(filter(None, programs), None)):
        pytest.skip("the browser tests need chromium on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def serve(browser, tmp_path):
    """Opens a page of a site that holds the scratch folder's files, and which must raise no error."""
    page, problems = browser.new_page(has_touch=True), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))

    def visit(name, policy=None):
        def answer(route):
            path = tmp_path / route.request.url.removeprefix("http://localhost/")
            headers = {"Content-Security-Policy": policy} if policy else {}
            route.fulfill(
                **{"path": path, "headers": headers} if path.is_file() else {"status": 404}
            )

        page.route("**/*", answer)
        page.goto(f"http://localhost/{name}")
        return page

    yield visit
    page.close()
    assert not problems


@pytest.fixture
def open_page(browser):
    """Opens a file, which must raise no error and ask nothing of the network."""
    problems = []

    def open_file(path, time=None, first_script="", **device):
        page = browser.new_context(**device).new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request", lambda request: request.url.startswith("http") and problems.append(request)
        )
        if device.get("java_script_enabled", True):
            page.clock.install(time=time)
        if first_script:
            page.add_init_script(first_script)
        page.goto(path.as_uri())
        if device.get("java_script_enabled", True) and page.locator("#start").count():
            wait_for_engine(page)
        return page

    yield open_file
    for context in browser.contexts:
        context.close()
    assert not problems
