"""`<pawdoku-board>` as `pawdoku engine` writes it."""

import re

import pawdoku
import pytest
from playwright.sync_api import expect


@pytest.fixture
def served(browser, tmp_path):
    pawdoku.write_engine(tmp_path)
    page = browser.new_page()
    page.route("**/*", lambda to: to.fulfill(path=tmp_path / to.request.url.rsplit("/")[-1]))
    page.goto("http://localhost/example.html")
    yield page
    page.close()


def test_the_example_generates_a_level_and_hints(served):
    expect(served.locator("#board button")).to_have_count(81)
    served.click("#hint")
    expect(served.locator(".shown")).to_have_count(1)
    expect(served.locator("#message")).to_contain_text(re.compile(r"r\dc\d"))


def test_the_example_draws_numbers_and_marks(served):
    served.select_option("#game", "tents")
    expect(served.locator("#board b").filter(has_text=re.compile(r"\d"))).to_have_count(16)
    served.select_option("#game", "minesweeper")
    expect(served.locator("#board button:disabled").first).to_have_text(re.compile(r"S\d"))
    served.select_option("#game", "tango")
    expect(served.locator("#board button")).to_have_count(36)
    expect(served.locator("#board i").first).to_have_text(re.compile("[=×]"))
