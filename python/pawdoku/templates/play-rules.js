// The rules and hints. A board is an array of symbols, "." for open and "x" for marked empty.
const game = JSON.parse(document.getElementById("game").textContent);
const [boxRows, boxColumns] = game.box;
const side = boxRows * boxColumns;
const allCells = [...Array(side * side).keys()];
const rowOf = (cell) => Math.floor(cell / side);
const columnOf = (cell) => cell % side;
const boxOf = (cell) =>
  Math.floor(rowOf(cell) / boxRows) * boxRows + Math.floor(columnOf(cell) / boxColumns);
const symbolOf = new Map([...game.entities, ...game.clues]);
const nameOf = new Map([...symbolOf].map(([name, symbol]) => [symbol, name.replaceAll("_", " ")]));
const entitySymbols = game.entities.map(([, symbol]) => symbol);

function reachOf(cell, offsets) {
  return offsets
    .map(([rows, columns]) => [rowOf(cell) + rows, columnOf(cell) + columns])
    .filter((place) => place.every((line) => line >= 0 && line < side))
    .map(([row, column]) => row * side + column);
}

// What is already broken, as { cells, text }; a piece that can still get its partners is not.
function faultsOf(board) {
  const faults = [];
  for (const unitOf of [rowOf, columnOf, boxOf]) {
    for (let unit = 0; unit < side; unit++) {
      for (const symbol of entitySymbols) {
        const cells = allCells.filter((cell) => unitOf(cell) === unit && board[cell] === symbol);
        if (cells.length > 1) faults.push({ cells, text: game.unitRule });
      }
    }
  }
  const isFull = entitySymbols.every((symbol) => board.filter((held) => held === symbol).length >= side);
  for (const rule of game.rules) {
    const [each, sees] = [rule.each, rule.sees].map((names) => names.map((name) => symbolOf.get(name)));
    const canGrow = !isFull && sees.some((symbol) => entitySymbols.includes(symbol));
    for (const cell of allCells.filter((cell) => each.includes(board[cell]))) {
      const reach = reachOf(cell, rule.within);
      const seen = reach.filter((other) => sees.includes(board[other]));
      const open = canGrow ? reach.filter((other) => board[other] === ".").length : 0;
      if (seen.length > (rule.at_most ?? Infinity) || seen.length + open < (rule.at_least ?? 0)) {
        faults.push({ cells: [cell, ...seen], text: rule.text });
      }
    }
  }
  return faults;
}

const isSolved = (level, board) => board.join("").replaceAll("x", ".") === level.solution;

// The method of docs/packs.md: a wrong mark first, else the first stored placement still missing.
// Returns the steps to show in turn.
function hintFor(level, board) {
  const wrong = allCells.find(
    (cell) => board[cell] !== "." && board[cell].replace("x", ".") !== level.solution[cell],
  );
  if (wrong !== undefined) return [{ text: "The framed cell is wrong.", sources: [], targets: [wrong] }];
  const missing = (step) => step.placements.map(([cell]) => cell).filter((cell) => board[cell] === ".");
  const isWritten = (step) =>
    step.placements.length > 0 || (step.empty.length > 0 && step.empty.every((cell) => board[cell] === "x"));
  const goal = level.steps.findIndex((step) => missing(step).length > 0);
  const shown = new Set([goal]);
  for (const index of shown) {
    for (const need of level.steps[index].needs) if (!isWritten(level.steps[need])) shown.add(need);
  }
  const steps = [...shown].sort((a, b) => a - b).map((index) => level.steps[index]);
  return [...steps.slice(0, -1), { ...level.steps[goal], targets: missing(level.steps[goal]) }];
}
