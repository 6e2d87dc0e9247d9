// The course of an ordinary pack: numbered levels, in any order.
const sideOf = ({ puzzle }) => Math.sqrt(cellsOfText(puzzle).length);
const hasOneSide = new Set(page.levels.map(sideOf)).size === 1;
const solvedOf = (levels) => levels.filter((level) => session.bestTime(level) !== null).length;

function levelTile(tiles, level) {
  const [best, side, number] = [session.bestTime(level), sideOf(level), page.levels.indexOf(level) + 1];
  const state = best !== null ? `✓ ${clockText(best)}` : session.state.plays[level.puzzle] ? "begun" : hasOneSide ? "" : `${side}×${side}`;
  const tile = mapTile(tiles, level, `${number}${newsOf(level) ? " ★" : ""}`, state, best !== null);
  [tile.dataset.level, tile.title] = [number, newsOf(level)];
}

const course = {
  isOpen: true,
  canReplay: true,
  get isAtEnd() { return session.state.current === page.levels.length - 1; },
  get name() { return `Level ${session.state.current + 1}`; },
  get title() { return this.name; },
  get sharedName() { return this.name; },
  get nextName() { return this.isAtEnd ? "All levels" : "Next level"; },
  get coming() { return solvedOf(page.levels) === page.levels.length ? "You have solved every level. Well played!" : ""; },

  // Figures for the finish, each with what it counts.
  get facts() { return [[clockText(session.bestTime(session.level)), "your best"], [`${solvedOf(page.levels)}/${page.levels.length}`, "solved"]]; },

  next() {
    if (this.isAtEnd) showMap();
    else goTo(session.state.current + 1);
  },

  // Returns how many levels are solved, and of how many.
  fillMap() {
    for (const tier of new Set(page.levels.map((level) => level.tier))) {
      const own = page.levels.filter((level) => level.tier === tier);
      const tiles = mapGroup(`${tier} · ${solvedOf(own)}/${own.length}`);
      for (const level of own) levelTile(tiles, level);
    }
    if (page.levels.some(newsOf)) add(byId("map-groups"), "p", { className: "quiet", textContent: "★ teaches something new." });
    return [solvedOf(page.levels), page.levels.length];
  },
};
