// The course of a daily pack. A date is ISO text. Only `localDate` asks the player's time zone, and
// all else counts days in UTC, where none is shortened by daylight saving.
const DAY = 86_400_000;
const localDate = (time = new Date()) => new Date(Date.UTC(time.getFullYear(), time.getMonth(), time.getDate())).toISOString().slice(0, 10);
const daysAfter = (date, days) => new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);
const dateText = (date, form) => new Date(date).toLocaleDateString("en-GB", { ...form, timeZone: "UTC" });
const longDate = (date) => `${dateText(date, { weekday: "long" })} ${dateText(date, { dateStyle: "long" })}`;
const dated = page.levels.filter((level) => level.date).sort((a, b) => a.date.localeCompare(b.date));
let today = localDate();
// Today's, or else the last before it. Before the first date there is none.
const latestLevel = () => dated.findLast((level) => level.date <= today);

// The days in a row, up to `date`, whose puzzles were solved in time.
function streakUntil(date) {
  let length = 0;
  while (session.state.days[daysAfter(date, -length)]) length++;
  return length;
}

function dayTile(tiles, level) {
  const [isDone, isLocked, isBegun] = [level.date in session.state.days, level.date > today, level.puzzle in session.state.plays];
  const tile = mapTile(tiles, level, Number(level.date.slice(8)), isDone ? "✓" : isBegun ? "…" : "", isDone);
  tile.setAttribute("aria-label", [longDate(level.date), isLocked ? "not yet" : isDone ? "solved" : isBegun ? "begun" : level.tier].join(", "));
  [tile.dataset.date, tile.disabled] = [level.date, isLocked];
  tile.style.gridColumn = new Date(level.date).getUTCDay() || 7;
}

function drawWeek() {
  byId("week").replaceChildren();
  for (const date of [-6, -5, -4, -3, -2, -1, 0].map((days) => daysAfter(today, days))) {
    const isKept = session.state.days[date];
    const day = add(byId("week"), "li", { className: isKept ? "kept" : "" });
    add(day, "b", { textContent: isKept ? "✓" : "" });
    day.append(dateText(date, { weekday: "short" }));
  }
}

const course = {
  canReplay: false,
  nextName: "Archive",
  get isOpen() { return session.level.date <= today; },
  get name() { return dateText(session.level.date, { weekday: "short", day: "numeric", month: "short" }); },
  get title() { return !this.isOpen ? "Coming soon" : session.level.date === today ? "Today's puzzle" : `Puzzle ${dated.indexOf(session.level) + 1}`; },
  get sharedName() { return `#${dated.indexOf(session.level) + 1} · ${dateText(session.level.date, { dateStyle: "long" })}`; },
  // It is not lost while today's puzzle can still be solved.
  get streak() { return streakUntil(today) || streakUntil(daysAfter(today, -1)); },
  get facts() { return [[this.streak, "day streak"], [Math.max(0, ...Object.keys(session.state.days).map(streakUntil)), "best streak"]]; },

  get coverText() {
    if (!this.isOpen) return `The first puzzle comes on ${longDate(dated[0].date)}.`;
    return `${longDate(session.level.date)}${today > dated.at(-1).date ? `. ${this.coming}` : ""}`;
  },

  get coming() {
    const [next, now] = [dated.find((level) => level.date > today), new Date()];
    if (!next) return "There are no more new puzzles, but the archive stays open.";
    if (next.date !== daysAfter(today, 1)) return `The next puzzle comes on ${longDate(next.date)}.`;
    const minutes = Math.ceil((new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1) - now) / 60_000);
    return `The next puzzle comes in ${minutes >= 60 ? `${Math.floor(minutes / 60)} h ` : ""}${minutes % 60} min.`;
  },

  next: showMap,

  // A reload on the same day comes back to the level that was chosen. A new visit has no such state.
  remember() { history.replaceState({ chosen: session.level.date, on: today }, ""); },

  open() {
    today = localDate();
    const chosen = history.state?.on === today && dated.find((level) => level.date === history.state.chosen && !(level.date in session.state.days));
    session.state.current = page.levels.indexOf(chosen || latestLevel() || dated[0]);
  },

  // A puzzle that was begun on its own day is still in time after midnight.
  solved() {
    const { level: { date }, play, state } = session;
    state.days[date] ||= date === localDate() || (date === localDate(new Date(play.started)) && daysAfter(date, 1) === localDate());
    // Nobody reads them, and years of them would fill the browser's storage.
    play.moves = [];
  },

  // At midnight the page turns to the new puzzle, unless the player is in the middle of something.
  tick() {
    if (session.isOver) setTexts({ coming: this.coming });
    if (today === localDate()) return;
    today = localDate();
    const isBusy = session.play?.outcome === "unfinished" || document.querySelector("dialog[open]");
    if (!this.isOpen) for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    if (!isBusy || !this.isOpen) {
      session.pause();
      this.open();
    }
    draw();
  },

  draw() {
    const todays = dated.find((level) => level.date === today);
    showOnly({ today: todays && todays !== session.level && !(today in session.state.days), levels: this.isOpen, streak: this.streak });
    Object.assign(byId("streak"), { textContent: `🔥 ${this.streak}`, role: "img", ariaLabel: `${this.streak}-day streak` });
    byId("today").onclick = action(() => goTo(page.levels.indexOf(todays)));
    if (session.isOver) drawWeek();
  },

  // A calendar for each month so far, the newest first.
  fillMap() {
    const past = dated.filter((level) => level.date <= today);
    for (const month of new Set(past.map((level) => level.date.slice(0, 7)).reverse())) {
      const tiles = mapGroup(dateText(`${month}-01`, { month: "long", year: "numeric" }), "tiles month");
      for (const letter of "MTWTFSS") add(tiles, "span", { textContent: letter, ariaHidden: true });
      for (const level of dated.filter(({ date }) => date.startsWith(month))) dayTile(tiles, level);
    }
    return [past.filter((level) => level.date in session.state.days).length, past.length];
  },
};
