// The first lesson, the cards that teach a technique, and the map of levels.
const cardView = new BoardView(byId("card-stage"));
const FIRST_LESSON = "first lesson";
const sideOf = ({ puzzle }) => Math.sqrt(puzzle.split(":")[0].length);
const hasOneSide = new Set(page.levels.map(sideOf)).size === 1;

// The level's own first use of its technique is the picture.
function showCard() {
  const { puzzle, teaches } = session.level;
  const [{ title, text }, steps] = [game.lessons[teaches], game.steps(puzzle, { only_needed: true })];
  const index = Math.max(steps.findIndex((step) => step.technique === teaches), 0);
  session.pause();
  cardView.layOut(session.layout);
  cardView.draw(puzzle, ...cardView.at(puzzle, steps, index));
  byId("card-title").textContent = `New: ${title}`;
  byId("card-idea").textContent = text;
  byId("card-step").textContent = `In this level: ${steps[index].text}`;
  byId("card").showModal();
}

// Starts the clock, unless something is to be taught first.
function begin() {
  const { level, state } = session;
  const isNewcomer = isPack && !Object.keys(state.plays).length && !state.taught.includes(FIRST_LESSON);
  const hasNews = game.lessons[level.teaches] && !state.taught.includes(level.teaches) && !session.play;
  // On the first level, the lesson does a card's work.
  if (hasNews && (!isNewcomer || !state.current)) state.taught.push(level.teaches);
  if (isNewcomer) byId("welcome").showModal();
  else if (hasNews) showCard();
  else session.start();
}

function endWelcome() {
  session.state.taught.push(FIRST_LESSON);
  if (byId("welcome").returnValue !== "guide") return begin();
  session.start();
  hint.open();
  hint.screens[0].text += " Press Next to go on.";
  const withDots = hint.screens.find((screen) => screen.marks.closed?.length);
  if (withDots) withDots.text += " Dots mark closed cells, and rings the pieces that close them.";
  const last = hint.screens.at(-1);
  last.text += last.writes?.length > 1 ? " Tap each framed cell to write it." : " Tap the framed cell to write it.";
  view.nextRemark = `That's it! Find the rest in the same way: ${session.cycles ? "tap a cell until it shows the right piece" : "choose a piece under the board, then tap its cell"}. Hint is always there.`;
}

function goTo(index) {
  session.pause();
  session.state.current = index;
  view.remark = "";
  if (isPack) begin();
}

function levelTile(tiles, level, index) {
  const [best, side] = [session.bestTime(level), sideOf(level)];
  const state = best !== null ? `✓ ${clockText(best)}` : session.state.plays[level.puzzle] ? "begun" : hasOneSide ? "" : `${side}×${side}`;
  const tile = add(tiles, "button", { textContent: `${index + 1}${level.teaches ? " ★" : ""}`, className: best === null ? "" : "done" });
  add(tile, "small", { textContent: state });
  tile.dataset.level = index + 1;
  tile.title = game.lessons[level.teaches]?.title ?? "";
  tile.setAttribute("aria-current", index === session.state.current);
  tile.onclick = action(() => {
    byId("map").close("chosen");
    goTo(index);
  });
}

function showMap() {
  const solved = (levels) => levels.filter((level) => session.bestTime(level) !== null).length;
  view.resumesAfterMap = session.isRunning;
  session.pause();
  byId("map-title").textContent = `${solved(page.levels)} of ${page.levels.length} solved`;
  Object.assign(byId("map").querySelector("progress"), { max: page.levels.length, value: solved(page.levels) });
  byId("map-tiers").replaceChildren();
  for (const tier of new Set(page.levels.map((level) => level.tier))) {
    const own = page.levels.filter((level) => level.tier === tier);
    add(byId("map-tiers"), "h3", { textContent: `${tier} · ${solved(own)}/${own.length}` });
    const tiles = add(byId("map-tiers"), "div", { className: "tiles" });
    for (const level of own) levelTile(tiles, level, page.levels.indexOf(level));
  }
  if (page.levels.some((level) => level.teaches)) add(byId("map-tiers"), "p", { className: "quiet", textContent: "★ teaches something new." });
  byId("map").returnValue = "";
  byId("map").showModal();
  byId("map").querySelector('[aria-current="true"]').focus();
}
