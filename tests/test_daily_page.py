"""The page of a daily pack, against the player's calendar."""

import json
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from helpers import DEVICES, SAMPLES, cell
from pawdoku import Rules
from pawdoku.rendering.play import saves_name
from players import Player, missing, page_levels, publish
from playwright.sync_api import expect


def days(first, count=5):
    dates = (str(date.fromisoformat(first) + timedelta(day)) for day in range(count))
    levels = page_levels("queens", count, side=5)
    return [level | {"date": day} for level, day in zip(levels, dates, strict=True)]


@pytest.fixture
def daily(tmp_path, open_page):
    """A player whose wall clock can be set."""

    def begin(levels, time, zone="Pacific/Auckland", device="desktop"):
        def moment(text):
            return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp()

        def wait_until(text):
            player.page.clock.set_system_time(moment(text))
            player.page.clock.run_for(1500)

        path = publish(tmp_path / "daily.html", "queens", levels)
        player = Player(open_page, path, device, time=moment(time), timezone_id=zone)
        player.wait_until = wait_until
        return player

    return begin


# The second day has 23 hours in one, and 25 in the other.
@pytest.mark.parametrize(
    ("device", "zone", "first", "hours"),
    [
        ("phone", "America/Los_Angeles", "2027-03-13", 22),
        ("desktop", "Pacific/Auckland", "2027-04-03", 24),
    ],
)
def test_a_streak_crosses_midnight_and_daylight_saving(daily, device, zone, first, hours):
    levels = days(first)
    dates = [level["date"] for level in levels]
    player = daily(levels, f"{dates[0]}T23:58", zone, device)
    page = player.page
    player.start()
    player.write(missing(levels[0])[:1])
    player.wait_until(f"{dates[1]}T00:00:01")
    expect(page.locator("#today")).to_be_visible()
    player.solve(levels[0])
    player.start("#today")
    player.wait_until(f"{dates[1]}T00:30")
    player.solve(levels[1])
    expect(page.locator("#coming")).to_contain_text(f"in {hours} h")
    player.wait_until(f"{dates[1]}T23:59")
    expect(page.locator("#ending")).to_be_visible()
    player.wait_until(f"{dates[2]}T00:00:01")
    expect(page.locator("#cover-title")).to_have_text("Today's puzzle")
    expect(page.locator("#streak")).to_have_accessible_name("2-day streak")
    player.start()
    player.solve(levels[2])
    player.use("#share")
    name, time, streak = page.inner_text("#result").splitlines()
    day = date.fromisoformat(dates[2])
    assert name == f"Queens #3 · {day.day} {day:%B %Y}"
    assert time.startswith("Solved in 0:") and time.endswith("with no hints")
    assert streak == "🔥 3-day streak"
    player.wait_until(f"{dates[4]}T08:00")
    expect(page.locator("#streak")).to_be_hidden()


@pytest.mark.parametrize("device", DEVICES)
def test_the_archive_has_no_future_and_mends_no_streak(daily, tmp_path, device):
    levels = days("2027-01-30")
    player = daily(levels, "2027-02-01T00:10", device=device)
    page = player.page
    expect(page.locator("#cover-text")).to_have_text("Monday 1 February 2027")
    player.use("#levels")
    expect(page.locator("#map [data-date]:enabled")).to_have_count(3)
    expect(page.locator('[data-date="2027-02-02"]')).to_be_disabled()
    player.start('[data-date="2027-01-31"]')
    player.write(first := missing(levels[1])[:1])
    player.reload()
    player.start()
    expect(cell(page, first[0][0])).to_have_attribute("data-symbol", "Q")
    player.solve(levels[1])
    expect(page.locator("#facts")).to_contain_text("0 day streak")
    player.visit(tmp_path / "daily.html")
    expect(page.locator("#cover-title")).to_have_text("Today's puzzle")


def test_before_the_first_date_and_after_the_last(daily):
    levels = days("2027-01-04", 2)
    player = daily(levels, "2027-01-03T23:00")
    page = player.page
    expect(page.locator("#cover")).to_contain_text("comes on Monday 4 January 2027")
    for part in ("#start", "#levels", "#board"):
        expect(page.locator(part)).to_be_hidden()
    player.wait_until("2027-01-04T00:00:01")
    player.start()
    # Flying west takes the day away again.
    player.wait_until("2027-01-03T22:00")
    expect(page.locator("#board")).to_be_hidden()
    player.wait_until("2028-01-01T09:00")
    player.reload()
    expect(page.locator("#cover")).to_contain_text("no more new puzzles")
    player.start()
    player.solve(levels[-1])


def test_a_saved_streak_outlasts_a_replaced_level_and_another_pack(daily, tmp_path):
    """The sample has 4 and 5 January solved."""
    levels = days("2027-01-04")
    player = daily(levels, "2027-01-06T09:00")
    page = player.page
    saved = json.loads((SAMPLES / "progress-daily-1.json").read_text())
    page.evaluate("(all) => Object.assign(localStorage, all)", saved)
    undated = [{name: level[name] for name in level if name != "date"} for level in levels]
    player.visit(publish(tmp_path / "pack.html", "queens", undated))
    player.start()
    player.solve(undated[0])
    assert page.evaluate("({...localStorage})").items() > saved.items()

    queens = Rules.load("queens")
    rules = Rules.from_dict(queens.to_dict() | {"clues": {"rock": "R"}})
    assert saves_name(rules) != saves_name(queens)
    levels[1] = levels.pop() | {"date": "2027-01-05"}
    player.visit(publish(tmp_path / "daily.html", rules, levels, former_saves=[saves_name(queens)]))
    player.start()
    player.solve(levels[2])
    expect(page.locator("#facts")).to_contain_text("3 day streak")
