// Progress that was saved under a pack's earlier rules. A level that was kept lists the ids that it had then.
const cellsOfText = (text) => text.split(":")[0];
// A published page holds none.
const solutionOf = (level) => level.solution ?? game.solutions(level.puzzle, 1)[0];

// From the earlier rules' symbols to today's: by their names where those were saved, and by what the
// kept levels show in the same cells. `kept` has pairs of a level and its earlier play.
function symbolChanges(old, kept) {
  const changes = new Map(game.entities.map(({ name, symbol }) => [old.symbols?.[name] ?? symbol, symbol]));
  const solved = kept.filter(([, play]) => play.outcome === "solved").slice(0, 1);
  const texts = [...kept.map(([level, play]) => [play.puzzle, level.puzzle]), ...solved.map(([level, play]) => [play.board.join(""), solutionOf(level)])];
  for (const [before, now] of texts) [...cellsOfText(before)].forEach((symbol, cell) => changes.set(symbol, now[cell]));
  return changes.set("x", "x");
}

// The rules may also have gained or lost a layer of puzzle text. A piece that cannot be told is rubbed out.
function playMovedTo({ id, puzzle }, play, changes) {
  const symbolOf = (symbol) => changes.get(symbol) ?? ".";
  const notesOf = (notes = "") => [...notes].map((symbol) => changes.get(symbol) ?? "").sort().join("");
  const boardOf = (text) => [...cellsOfText(text)].map(symbolOf).join("") + puzzle.slice(cellsOfText(puzzle).length);
  const historyOf = (moves = []) => moves.map((move) => move.map(([cell, symbol, notes]) => [cell, symbolOf(symbol), notesOf(notes)]));
  return {
    ...play, id, puzzle, board: [...boardOf(play.board.join(""))], undo: historyOf(play.undo), redo: historyOf(play.redo),
    notes: Object.fromEntries(Object.entries(play.notes ?? {}).map(([cell, notes]) => [cell, notesOf(notes)])),
    moves: play.moves.map(([seconds, cell, symbol]) => [seconds, cell, symbolOf(symbol)]),
    events: play.events.map((event) => ({ ...event, board: boardOf(event.board) })),
  };
}

// What a player who has nothing under the new rules starts from. The numbers of the rules may have changed.
function settingsFrom({ plays, replays, best, taught = [], ...settings }) {
  return { ...settings, taught: taught.filter((lesson) => !lesson.startsWith("rule ")) };
}

// It runs at every load, so it takes a play only if that got further than the one it replaces.
function carryOver(old, state) {
  const plays = new Map(Object.values(old.plays).map((play) => [play.id, play]));
  const playOf = (level) => [level.id, ...(level.former_ids ?? [])].map((id) => plays.get(id)).find(Boolean);
  const kept = page.levels.filter(playOf).map((level) => [level, playOf(level)]);
  let changes;
  for (const [level, play] of kept) {
    const [own, best, replay] = [state.plays[level.puzzle], old.best?.[play.puzzle], old.replays?.[play.puzzle]];
    if (best !== undefined) state.best[level.puzzle] = Math.min(best, state.best[level.puzzle] ?? best);
    if (own && (own.outcome !== "unfinished" || (play.outcome === "unfinished" && play.seconds <= own.seconds))) continue;
    changes ??= symbolChanges(old, kept);
    state.plays[level.puzzle] = playMovedTo(level, play, changes);
    if (replay) state.replays[level.puzzle] = playMovedTo(level, replay, changes);
  }
  for (const [date, isInTime] of Object.entries(old.days ?? {})) state.days[date] ||= isInTime;
}
