// A teaching pack brings in its rules level by level. They are by number, and 0 is that of the units.
const hasRuleCards = page.levels.some((level) => level.new_rules);
const rulesOf = (levels) => levels.flatMap((level) => level.new_rules ?? []);
const levelsSoFar = () => page.levels.slice(0, session.state.current + 1);
const lessonOf = (rule) => `rule ${rule}`;
const isTaught = (rule) => session.state.taught.includes(lessonOf(rule));
const isLater = (rule) => hasRuleCards && rule > 0 && !isTaught(rule) && !rulesOf(levelsSoFar()).includes(rule);
// With those of the levels that the player has skipped.
const untaughtRules = () => rulesOf(levelsSoFar().filter(({ puzzle }) => !session.state.plays[puzzle])).filter((rule) => !isTaught(rule));

function listRules(list, rules) {
  // Writing it again on every move would lose a reader's place.
  if (list.dataset.rules === String(rules)) return;
  list.dataset.rules = rules;
  list.replaceChildren();
  for (const rule of rules) add(list, "li", { textContent: game.sentences[rule] });
}

function drawRules() {
  const all = [...game.sentences.keys()];
  const later = all.filter(isLater);
  for (const fold of document.querySelectorAll(".later-rules")) {
    listRules(fold.parentElement.querySelector("ul"), all.filter((rule) => !isLater(rule)));
    listRules(fold.querySelector("ul"), later);
    fold.hidden = !later.length;
  }
}

// A piece on the level's board that breaks `rule`: if there is one, a piece that breaks nothing else.
function breach(puzzle, rule) {
  let found = null;
  for (const cell of blankPosition().layout.cells.keys()) {
    for (const { symbol } of puzzle[cell] === "." ? game.entities : []) {
      const board = [...puzzle].with(cell, symbol);
      const faults = game.check(puzzle, board);
      const own = faults.filter((fault) => fault.rule === rule);
      if (!own.length) continue;
      found = { board, marks: { wrong: [cell], faults: [own[0]] } };
      if (own.length === faults.length) return found;
    }
  }
  return found;
}
