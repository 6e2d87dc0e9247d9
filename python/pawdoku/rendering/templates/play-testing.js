// The testers' edition: it asks how a puzzle felt and where they were stuck, and gives them their results to send back.
function download() {
  session.tick();
  const { session: id, name, revision } = session.state;
  const plays = Object.values(session.state.plays).map(({ board, undo, redo, notes, ...play }) => play);
  const results = { ...page.results, session: id, name, revision, plays: plays.sort((a, b) => a.started - b.started) };
  saveFile(`results-${page.results.player ?? "pack"}-${page.results.batch.slice(0, 6)}.json`, "application/json", JSON.stringify(results));
}

function endingText() {
  const { level, play, state } = session;
  if (play.outcome !== "solved") return "Here is the solution.";
  const best = session.bestTime(level);
  const record = best < play.seconds ? `Your best is ${clockText(best)}.` : state.replays[level.puzzle] ? "That is your best." : "";
  return `Solved in ${clockText(play.seconds)}! ${isPack ? record : "How did it feel?"}`;
}

function progressText() {
  const warmUps = page.levels.filter((other) => other.warm_up).length;
  return session.level.warm_up ? "Warm-up" : `Puzzle ${session.state.current + 1 - warmUps} of ${page.levels.length - warmUps}`;
}

const edition = {
  clicks: {
    // Writing a note is not solving, so the clock stops for it.
    stuck: () => {
      session.record("stuck").note = byId("note").value = "";
      session.pause();
      byId("stuck-dialog").showModal();
    },
    "give-up": () => byId("give-up-dialog").showModal(),
    "confirm-give-up": () => session.finish("gave_up"),
    next: () => (course.isAtEnd && !isPack ? download() : course.next()),
    download,
  },

  setUp() {
    board.tool = game.entities[0].symbol;
    for (const button of byId("feelings").children) button.onclick = action(() => (session.play.felt = button.dataset.felt));
    byId("note").oninput = action(() => (session.play.events.findLast((event) => event.type === "stuck").note = byId("note").value));
    byId("name").oninput = action(() => (session.state.name = byId("name").value.trim()));
    byId("stuck-dialog").onclose = action(() => session.start());
  },

  draw() {
    const { level, play, state, isRunning, isOver } = session;
    const solved = play?.outcome === "solved";
    // Testers choose a piece and then tap, also after a level on which crosses had no use.
    if (!blankPosition().writable.includes(board.tool)) board.tool = game.entities[0].symbol;
    showOnly({
      levels: isPack, extras: !isOver, feelings: solved && !isPack, again: isPack, "assists-fixed": !isPack,
      ending: isOver && (isPack || !solved || play.felt),
    });
    setTexts({
      progress: isPack ? "" : progressText(),
      "level-number": course.name,
      "level-tier": ` · ${level.tier}`,
      "cover-text": play ? "Paused. The clock is stopped." : "Read the rules first. The clock runs while the board shows.",
      next: isPack ? course.nextName : course.isAtEnd ? "All done: download results to send back" : "Next puzzle",
    });
    if (isOver) board.message = endingText();
    for (const id of ["stuck", "give-up"]) byId(id).disabled = !isRunning;
    for (const button of byId("feelings").children) button.setAttribute("aria-pressed", button.dataset.felt === play?.felt);
    if (byId("name").value.trim() !== state.name) byId("name").value = state.name;
    // A name links a tester's rounds, so it is asked for before the first puzzle.
    const namePlace = byId(isPack || Object.keys(state.plays).length ? "name-later" : "name-first");
    if (!namePlace.contains(byId("name"))) namePlace.append(byId("name").parentElement);
    if (!session.canSave) setTexts({ storage: "This browser does not save your progress: download your results before you close the page." });
  },
};
