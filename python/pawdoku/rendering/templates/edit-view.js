// What the designer sees.
const boardView = board._view;
const placeButtons = add(board, "div", { className: "places" });
const spoken = (name) => name.replaceAll("_", " ");
const gradeText = ({ tier, hardest, effort }) => [tier, hardest && `up to ${spoken(hardest)}`, effort != null && `effort ${effort.toFixed(1)}`].filter(Boolean).join(" · ");
const isBrush = ({ layer }) => ["terrain", "region"].includes(layer);
const view = { tool: null, drawn: {} };

// Lists are made anew only when they change, so that they keep their scroll and their focus.
function drawList(id, items, make) {
  if (view.drawn[id] === items) return;
  view.drawn[id] = items;
  byId(id).replaceChildren();
  items?.forEach((item, index) => make(byId(id), item, index));
}

function listButton(list, text, remark, onclick) {
  const button = add(list, "button", { textContent: text, onclick });
  add(button, "small", { textContent: remark });
  return button;
}

function show(shown) {
  editor.shown = shown;
  draw();
}

// The engine letters regions as they first appear, whatever their labels in the text.
function regionTools() {
  const map = editor.puzzle.split(":")[LAYERS.region];
  const labels = map ? [...Array(editor.layout.side).keys()].map((place) => String.fromCharCode(65 + place)) : [];
  const order = [...new Set([...(map ?? ""), ...labels])];
  return labels.map((symbol) => {
    const letter = labels[order.indexOf(symbol)];
    return { layer: "region", symbol, colour: editor.colours[symbol] ?? "#fff", label: `region ${letter}`, html: letter };
  });
}

const markPicture = (symbol) => `<svg viewBox="18 18 64 64" aria-hidden="true">${pictures.use(`|${symbol}`)}</svg>`;

function tellOfTool(message) {
  Object.assign(byId("tool-note"), { textContent: message, hidden: !message });
}

function allTools() {
  return [
    ...[...game.clues, ...game.entities].map(({ symbol, label }) => ({ layer: "piece", symbol, label, html: pictures.svg(symbol) })),
    ...game.terrain.map(({ symbol, label }) => ({ layer: "terrain", symbol, label, html: pictures.svg(`~${symbol}`) })),
    ...game.marks.map(({ symbol, label }) => ({ layer: "mark", symbol, label, html: markPicture(symbol) })),
    ...(game.numbered.length ? [{ layer: "number", symbol: "", label: "number", html: "123" }] : []),
    ...regionTools(),
  ];
}

function drawTools() {
  const tools = allTools();
  view.tool = tools.find(({ layer, symbol }) => layer === view.tool?.layer && symbol === view.tool.symbol) ?? tools[0];
  if (byId("tools").children.length !== tools.length) byId("tools").replaceChildren(...tools.map(() => document.createElement("button")));
  tools.forEach((tool, index) => {
    const button = Object.assign(byId("tools").children[index], { className: "tool", title: tool.label });
    if (button.html !== tool.html) button.innerHTML = button.html = tool.html;
    Object.assign(button.dataset, { layer: tool.layer, symbol: tool.symbol });
    button.style.background = tool.colour ?? "";
    button.setAttribute("aria-label", tool.label);
    button.setAttribute("aria-pressed", tool === view.tool);
    button.onclick = () => {
      view.tool = tool;
      tellOfTool("");
      show(null);
    };
  });
  byId("value-label").hidden = view.tool.layer !== "number";
}

function verdict({ row, differs, steps, failure }) {
  if (!row) return failure ? ["The engine failed.", failure] : ["Working…", ""];
  const shown = `${counted(row.clues, "clue")}, ${counted(row.givens, "given")}`;
  return {
    fair: ["Fair.", `${gradeText(row)} · ${shown}`],
    needs_trial: ["Needs trial.", `It has one solution, but the techniques stall${steps ? ` after ${counted(steps.length, "step")}` : ""}.`],
    ambiguous: ["Ambiguous.", differs ? `Its solutions differ in ${counted(differs.length, "cell")}, marked “?”.` : "It has several solutions."],
    unsolvable: ["Unsolvable.", row.error ? `${row.error[0].toUpperCase()}${row.error.slice(1)}.` : "It has no solution."],
    invalid: ["Not a puzzle yet:", `${row.error}.`],
    undecided: ["Undecided.", "The search reached its limit."],
  }[row.status];
}

// A repair rings its cell, or picks out its number or mark: the new one if there is one.
function previewOf({ kind, cell, grade }) {
  if (!["number", "mark"].includes(kind)) return [editor.layout, { cause: [cell] }];
  const after = game.layout(grade.puzzle);
  const [old, now] = [editor.layout, after].map((layout) => new Map(entriesOf(layout)));
  const place = [...now.keys(), ...old.keys()].find((key) => old.get(key) !== now.get(key));
  const cells = editor.layout.cells.map((own, at) => ({ ...own, number: after.cells[at].number }));
  const isInCell = findPlace(editor.layout.places, { kind: "cell", cell })?.place === place;
  return [now.has(place) ? { ...after, cells } : editor.layout, isInCell ? { cause: [cell] } : { picked: [place] }];
}

function drawBoard() {
  const { puzzle, found, shown } = editor;
  const [layout, marks] = shown?.repair ? previewOf(shown.repair) : [editor.layout, {}];
  boardView.layOut(layout, layout.places);
  boardView.element.classList.toggle("dragging", isBrush(view.tool));
  if (shown?.step !== undefined) boardView.draw(puzzle, ...boardView.at(puzzle, found.steps, shown.step));
  else boardView.draw(puzzle, [...puzzle], { differs: found.differs, faults: found.faults, ...marks });
  drawPlaces();
}

function drawFindings() {
  const { found, shown } = editor;
  const [status, facts] = verdict(found);
  const isFair = found.row?.status === "fair";
  Object.assign(byId("status"), { textContent: status, className: isFair ? "fair" : "" });
  byId("facts").textContent = shown?.step === undefined ? facts : found.steps[shown.step].text;
  byId("verdict").setAttribute("aria-busy", engine.isBusy);
  byId("pick").disabled = !isFair;
  byId("mending").hidden = !found.row || isFair || found.row.status === "invalid";
  const count = found.repairs?.length;
  const none = count === 0 ? "No single change makes it fair." : (found.failure ?? "Looking…");
  byId("repairs-note").textContent = count ? `${counted(count, "single change")} would make it fair. Choose one to make it.` : none;
  drawList("repairs", found.repairs, (list, repair) => {
    const { text, grade } = repair;
    const button = listButton(list, text, `${gradeText(grade)} · ${counted(grade.givens, "given")}`, () => editor.set(grade.puzzle));
    button.onpointerenter = button.onfocus = () => show({ repair });
    button.onpointerleave = button.onblur = () => editor.shown?.repair === repair && show(null);
  });
  byId("solving").hidden = !found.steps?.length;
  byId("path-note").textContent = `${isFair ? "The steps that it needs." : "As far as the techniques get."} Choose one to see it on the board.`;
  drawList("path", found.steps, (list, { text, technique }, step) => {
    listButton(list, `${step + 1}. ${text}`, spoken(technique), () => {
      show(editor.shown?.step === step ? null : { step });
      byId("stage").scrollIntoView({ block: "nearest" });
    });
  });
  [...byId("path").children].forEach((button, step) => button.setAttribute("aria-pressed", shown?.step === step));
}

function drawPicks() {
  drawList("picks", editor.picks, (list, pick, index) => {
    const line = add(list, "div", { className: "pick" });
    listButton(line, `${index + 1}. ${pick.tier || "its own tier"}${pick.position && `, position ${pick.position}`}`, pick.grade, () => editor.set(pick.puzzle));
    add(line, "button", { textContent: "Remove", onclick: () => editor.setPicks(editor.picks.filter((other) => other !== pick)) });
  });
  byId("save").disabled = !editor.picks.length;
  if (!store.canSave) byId("storage").textContent = "This browser keeps nothing: save your picks before you close the page.";
}

function draw() {
  setDark();
  drawTools();
  drawBoard();
  drawFindings();
  drawPicks();
  byId("undo").disabled = !editor.history.length;
  // Text that could not be read stays, to be mended.
  if (view.drawn.text === editor.puzzle) return;
  [byId("text").value, byId("text-error").hidden] = [(view.drawn.text = editor.puzzle), true];
  tellOfTool("");
}
