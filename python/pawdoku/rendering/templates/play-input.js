// What the player does around the board. Every change is saved and drawn.
function action(change) {
  return (...given) => {
    change(...given);
    session.save();
    draw();
  };
}

// The button that was pressed gives way to the board, which must not strand the keyboard.
const andFocus = (change) => () => {
  action(change)();
  if (session.isRunning) board.focus({ preventScroll: true });
};

function listenToButtons() {
  const clicks = {
    pause: () => session.pause(),
    levels: showMap,
    "show-card": () => showCard(session.level.teaches, rulesOf([session.level])),
    dark: () => (session.state.isDark = byId("dark").checked),
  };
  for (const [id, change] of Object.entries(clicks)) byId(id).onclick = action(change);
  for (const [id, change] of Object.entries({ start: begin, again: () => session.playAgain(), ...edition.clicks })) byId(id).onclick = andFocus(change);
  for (const name of ["shading", "crosses"]) byId(name).onclick = action(() => {
    session.state.assists = ["crosses", "shading"].filter((assist) => byId(assist).checked);
    if (session.isRunning) session.noteAssists();
  });
  byId("card").onclose = andFocus(() => course.isOpen && session.start());
  byId("welcome").onclose = andFocus(endWelcome);
  byId("map").onclose = andFocus(() => resumesAfterMap && !byId("map").returnValue && session.start());
}

function listenToBoard() {
  board.addEventListener("change", ({ detail }) => {
    session.recordChanges(detail.changes, board.progress);
    session.save();
  });
  board.addEventListener("hint", action(() => session.record("hint")));
  board.addEventListener("solved", () => {
    action(() => {
      session.finish("solved");
      course.solved?.();
    })();
    edition.solved?.();
  });
  // Its keys work wherever the focus is, unless they mean something there.
  document.onkeydown = (event) => {
    if (!session.isRunning || event.target.closest("input, dialog, pawdoku-board")) return;
    if (!board.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  };
}

function listenToBrowser() {
  const pauseIfRunning = () => session.isRunning && action(() => session.pause())();
  document.addEventListener("visibilitychange", () => (document.hidden ? pauseIfRunning() : course.tick?.()));
  window.addEventListener("pagehide", pauseIfRunning);
  // The same batch in another tab.
  window.addEventListener("storage", (event) => event.key === storageKey && restore());
  darkSystem.onchange = draw;
  setInterval(() => {
    course.tick?.();
    if (!session.isRunning) return;
    drawClock();
    session.save();
  }, 1000);
}

function restore() {
  session.load();
  course.open?.();
  draw();
}

edition.setUp();
listenToButtons();
listenToBoard();
listenToBrowser();
restore();
byId("start").disabled = false;
