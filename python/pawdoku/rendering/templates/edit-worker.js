// Runs beside the page, so that no search can freeze it. Findings go out one by one, quickest first.
let starting;

function* examine(game, puzzle) {
  const row = game.grade(puzzle);
  yield { row };
  if (["invalid", "unsolvable"].includes(row.status)) yield { faults: row.status === "invalid" ? [] : game.check(puzzle) };
  else yield { steps: game.steps(puzzle, { only_needed: row.status === "fair" }) };
  if (row.status === "ambiguous") yield { differs: game.differences(puzzle) };
  if (row.status === "fair") yield { row: game.grade(puzzle, { effort: true }) };
  else if (row.status !== "invalid") yield { repairs: game.repairs(puzzle) };
}

function* read(game, text) {
  const { status, error, puzzle } = game.grade(text);
  yield status === "invalid" ? { unreadable: error } : { puzzle };
}

function* generate(game, options) {
  yield { puzzle: game.generate(options)[0].puzzle };
}

const startGame = async (packed, rules, messages) => (await startEngine(packed)).rules(rules, { messages });

onmessage = async ({ data: { setUp, job, given } }) => {
  try {
    const game = await (starting ??= startGame(...setUp));
    for (const finding of { examine, read, generate }[job](game, given)) postMessage(finding);
  } catch (error) {
    postMessage({ failure: error.message });
  }
  postMessage({ isDone: true });
};
