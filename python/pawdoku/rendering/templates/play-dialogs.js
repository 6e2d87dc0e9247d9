// The first lesson, the cards that teach a rule or a technique, and the map of levels.
const cardView = new BoardView(byId("card-stage"));
const FIRST_LESSON = "first lesson";
const sideOf = ({ puzzle }) => Math.sqrt(puzzle.split(":")[0].length);
const hasOneSide = new Set(page.levels.map(sideOf)).size === 1;

// The level's own first use of what is new. A rule that only closes cells has no step, and is shown broken.
function cardPicture(technique, rules) {
  const { puzzle } = session.level;
  const steps = game.steps(puzzle, { only_needed: true });
  const index = steps.findIndex((step) => (technique ? step.technique === technique : rules.includes(step.rule)));
  if (index >= 0) return { shown: cardView.at(puzzle, steps, index), caption: `In this level: ${steps[index].text}` };
  const broken = rules.length === 1 && breach(puzzle, rules[0]);
  return broken ? { shown: [broken.board, broken.marks], caption: "The piece with the warning sign would break this rule." } : null;
}

function showCard(technique, rules) {
  const lesson = game.lessons[technique];
  session.pause();
  cardView.layOut(session.layout);
  const example = cardPicture(lesson && technique, rules);
  if (example) cardView.draw(session.level.puzzle, ...example.shown);
  listRules(byId("card-rules").querySelector("ul"), rules);
  byId("card-rules").querySelector("h2").textContent = rules.length > 1 ? "New rules" : "New rule";
  byId("card-rules").hidden = !rules.length;
  byId("card-stage").hidden = !example;
  const texts = { "card-title": lesson && `New: ${lesson.title}`, "card-idea": lesson?.text, "card-step": example?.caption };
  for (const [id, text] of Object.entries(texts)) Object.assign(byId(id), { textContent: text ?? "", hidden: !text });
  byId("card").showModal();
}

// Starts the clock, unless something is to be taught first.
function begin() {
  const { level, state } = session;
  const isNewcomer = isPack && !Object.keys(state.plays).length && !state.taught.includes(FIRST_LESSON);
  const hasNews = game.lessons[level.teaches] && !state.taught.includes(level.teaches) && !session.play;
  const rules = untaughtRules();
  // The lesson lists the rules so far, and on the first level it does all of a card's work.
  state.taught.push(...rules.map(lessonOf));
  if (hasNews && (!isNewcomer || !state.current)) state.taught.push(level.teaches);
  if (isNewcomer) byId("welcome").showModal();
  else if (hasNews || rules.length) showCard(hasNews ? level.teaches : null, rules);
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
  const tile = add(tiles, "button", { textContent: `${index + 1}${newsOf(level) ? " ★" : ""}`, className: best === null ? "" : "done" });
  add(tile, "small", { textContent: state });
  tile.dataset.level = index + 1;
  tile.title = newsOf(level);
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
  if (page.levels.some(newsOf)) add(byId("map-tiers"), "p", { className: "quiet", textContent: "★ teaches something new." });
  byId("map").returnValue = "";
  byId("map").showModal();
  byId("map").querySelector('[aria-current="true"]').focus();
}
