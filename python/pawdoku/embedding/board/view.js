// A board on the screen. Each kind of mark has a shape of its own, so none rests on colour.
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
// A finger that slips less far than this, in pixels, still taps.
const SHORTEST_DRAG = 10;
const framed = (style) => `<rect x="6" y="6" width="88" height="88" rx="8" fill="none" ${style}/>`;
const DASHED = framed('class="no" stroke-width="7" stroke-dasharray="14 8"');
const MARKS = {
  blocked: '<path class="shade" d="M0 0h100v100H0z"/>',
  crossed: `<g opacity=".35">${scaled(CROSS, 76)}</g>`,
  closed: '<circle class="dot" cx="50" cy="50" r="8"/>',
  cause: '<circle class="ring" cx="50" cy="50" r="46" stroke-width="7"/>',
  differs: '<path d="M50 16l34 34l-34 34l-34-34z" fill="#ffd166" stroke="#222" stroke-width="4"/><text x="50" y="65" font-size="42" font-weight="700" text-anchor="middle" fill="#222">?</text>',
  place: framed('stroke="#fff" stroke-width="15"') + framed('class="yes" stroke-width="10"'),
  empty: `${DASHED}<g opacity=".5">${CROSS}</g>`,
  out: DASHED,
  wrong: `${framed('class="bad" stroke-width="10"')}<path d="M74 2l26 44H48z" fill="#b3261e" stroke="#fff" stroke-width="3"/><path d="M74 17v14m0 7v1" stroke="#fff" stroke-width="6" stroke-linecap="round"/>`,
};
// What a screen reader says of them.
const MARK_WORDS = { broken: "breaks a rule", differs: "solutions differ", wrong: "a mistake", place: "hint: place here", empty: "hint: empty", out: "hint: rule out" };

// Names only ever go into a page as text.
function add(parent, tag, properties = {}) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

class BoardView {
  constructor(stage, game, pictures) {
    Object.assign(this, { stage, game, pictures, cells: [], focus: 0 });
    this.names = new Map([...game.entities, ...game.clues].map((piece) => [piece.symbol, piece.label]));
    const layers = '<div class="board" role="grid"></div><svg class="lines" aria-hidden="true"></svg><svg class="entries" aria-hidden="true"></svg><div class="labels" aria-hidden="true"></div>';
    stage.innerHTML = `<div class="frame">${layers}<slot></slot></div>${pictures.definitions}`;
    this.frame = stage.firstChild;
    [this.element, this.lines, this.entries, this.labels] = this.frame.children;
  }

  rowOf = (cell) => Math.floor(cell / this.side);
  columnOf = (cell) => cell % this.side;
  cornerOf = (cell) => [this.columnOf(cell) * 100, this.rowOf(cell) * 100];
  symbolOf = (name) => named(this.game.entities, name).symbol;
  cellsOf = ({ kind, number }) => this.layout.units.find((unit) => unit.kind === kind && unit.number === number).cells;

  // Takes what the engine's `layout` gives, and draws its ground. It leaves room for the numbers of `places`.
  layOut(layout, places = layout.numbers) {
    if (this.layout === layout) return;
    const { side, cells, borders, units } = (this.layout = layout);
    if (side !== this.side) this.makeCells(side);
    this.frame.style.inset = gridInset(places, side);
    this.words = cells.map((_, cell) => entryWords(cell, this));
    this.element.setAttribute("aria-label", `${this.game.title}, ${side} by ${side}${this.words[0].board ?? ""}`);
    this.element.classList.toggle("regions", Boolean(cells[0].colour));
    for (const [cell, { region, letter, colour, terrain }] of cells.entries()) {
      const [element, ground] = [this.cells[cell], named(this.game.terrain, terrain)];
      const data = { region: cells.find((first) => first.letter && first.region === region)?.letter, terrain: ground?.label, letter };
      for (const [name, value] of Object.entries(data)) value ? (element.dataset[name] = value) : delete element.dataset[name];
      element.querySelector(".tile")?.remove();
      if (ground) element.insertAdjacentHTML("afterbegin", `<span class="tile">${this.pictures.svg(`~${ground.symbol}`)}</span>`);
      element.style.setProperty("--region", colour ? `var(--pawdoku-region-${region}, ${colour})` : "");
    }
    const walls = borders.map(([one, other]) => `M${this.cornerOf(other)}${other - one === 1 ? "v" : "h"}100`);
    for (const svg of [this.lines, this.entries]) svg.setAttribute("viewBox", `0 0 ${side * 100} ${side * 100}`);
    this.lines.innerHTML = `<path class="walls" d="${walls.join("")}"/>${units.map(this.extraUnit).join("")}<path class="blocks"/>`;
  }

  // A line along a diagonal, or a dashed outline with its number around a group.
  extraUnit = ({ kind, number, cells }) => {
    const [size, [x, y]] = [this.side * 100, this.cornerOf(cells.at(-1))];
    if (kind === "diagonal") return `<path class="extra" opacity=".6" d="${number === 1 ? `M0 0L${size} ${size}` : `M0 ${size}L${size} 0`}"/>`;
    return kind === "group" ? `<path class="extra" d="${this.outline(cells, 9)}"/><text class="group" x="${x + 88}" y="${y + 86}">${number}</text>` : "";
  };

  // A path just inside the edge of some cells.
  outline(cells, inset) {
    return cells.flatMap((cell) => {
      const [x, y] = this.cornerOf(cell);
      const has = (down, right) => cells.some((other) => this.rowOf(other) === this.rowOf(cell) + down && this.columnOf(other) === this.columnOf(cell) + right);
      return [[-1, 0], [1, 0], [0, -1], [0, 1]].filter((way) => !has(...way)).map(([down, right]) => {
        const ends = [-1, 1].map((way) => {
          const along = way * (50 + (has(way * right, way * down) ? inset * has(way * right + down, way * down + right) : -inset));
          return [x + 50 + right * (50 - inset) + along * down, y + 50 + down * (50 - inset) + along * right];
        });
        return `M${ends[0]}L${ends[1]}`;
      });
    }).join("");
  }

  makeCells(side) {
    [this.side, this.focus, this.cells] = [side, 0, []];
    const numbers = Array.from({ length: side }, (_, line) => `<span>${line + 1}</span>`).join("");
    this.labels.innerHTML = `<div>${numbers}</div>`.repeat(2);
    this.element.replaceChildren();
    for (let cell = 0; cell < side * side; cell++) {
      const [row, column] = [this.rowOf(cell), this.columnOf(cell)];
      if (column === 0) add(this.element, "div").setAttribute("role", "row");
      const element = add(this.element.lastChild, "div", { className: "cell", innerHTML: '<span class="marks"></span>' });
      element.setAttribute("role", "gridcell");
      element.setAttribute("part", "cell");
      element.dataset.cell = cell;
      element.style.setProperty("--wave", `${(row + column) * 40}ms`);
      this.cells.push(element);
    }
  }

  // What a step looks at and what it concludes, as `draw` takes them.
  marksOf({ sources, causes, args, placements, eliminations, empty }) {
    const symbols = (pairs) => pairs.map(([cell, name]) => [cell, this.symbolOf(name)]);
    const ruledOut = symbols(eliminations.filter(([cell]) => !empty.includes(cell)));
    const subjects = [...(args.subject ?? []), ...(args.other_subject ?? [])];
    const wholes = subjects.map(({ unit, board, cells }) => (unit ? this.cellsOf(unit) : board ? [...this.cells.keys()] : cells)).filter(Boolean);
    // Where a step is about a clue or a number, that is ringed as its causes are.
    const ringed = subjects.filter(({ piece, number }) => piece || number !== undefined).flatMap(({ cell }) => cell ?? []);
    return {
      source: sources, cause: [...causes, ...ringed], picked: placesAbout(wholes, this.layout), blocks: args.blocks, empty, ghosts: symbols(placements), ruledOut,
      place: placements.map(([cell]) => cell), out: ruledOut.map(([cell]) => cell),
    };
  }

  // The board before one of a solve's steps, and the marks of that step.
  at(puzzle, steps, index) {
    const [board, shown, held] = [[...puzzle], this.marksOf(steps[index]), []];
    for (const earlier of steps.slice(0, index).map((step) => this.marksOf(step))) {
      for (const cell of earlier.empty) board[cell] = "x";
      for (const [cell, symbol] of earlier.ghosts) board[cell] = symbol;
      held.push(...earlier.ruledOut);
    }
    return [board, { ...shown, ruledOut: [...held, ...shown.ruledOut] }];
  }

  // Each "not this one" has its own place in the cell.
  notesShape(symbols) {
    const { game, pictures } = this;
    const count = game.entities.length;
    const across = Math.ceil(Math.sqrt(count));
    const [size, top] = [88 / across, 50 - (44 / across) * Math.ceil(count / across)];
    const placed = ({ symbol }, place) => `<g transform="translate(${6 + (place % across) * size} ${top + Math.floor(place / across) * size}) scale(${size / 100})">${pictures.struck(symbol)}</g>`;
    return game.entities.map((entity, place) => (symbols.includes(entity.symbol) ? placed(entity, place) : "")).join("");
  }

  // `marks` has cells for the names in MARKS and for `source`; pairs of a cell and a symbol for `ghosts`
  // and `ruledOut`; lists of cells for `blocks`; broken rules for `faults`; and places of numbers and marks for `picked`.
  draw(puzzle, board, { faults = [], picked = [], ...others } = {}) {
    const { game, pictures } = this;
    const marks = { ...others, broken: faults.flatMap(({ cells }) => cells) };
    const entries = entryShapes(this, picked, faults.map(({ place }) => place));
    if (this.entries.shapes !== entries) this.entries.innerHTML = this.entries.shapes = entries;
    this.lines.querySelector(".blocks").setAttribute("d", (marks.blocks ?? []).map((cells) => this.around(cells)).join(""));
    this.element.classList.toggle("hinting", Boolean(marks.source));
    const played = game.layout(board);
    this.element.classList.toggle("lighting", played.cells.some(({ lit }) => lit));
    for (const [cell, element] of this.cells.entries()) {
      const [symbol, isFixed, { number }] = [board[cell], puzzle[cell] !== ".", this.layout.cells[cell]];
      if (element.dataset.symbol !== symbol || element.number !== number) {
        element.querySelector(":scope > svg")?.remove();
        element.insertAdjacentHTML("beforeend", pictures.svg(symbol, number));
        [element.dataset.symbol, element.number] = [symbol, number];
      }
      const has = (name) => Boolean(marks[name]?.includes(cell));
      const symbols = (name) => (symbol === "." ? [...new Set((marks[name] ?? []).filter(([at]) => at === cell).map(([, own]) => own))] : []);
      const [own, ruledOut] = [Object.keys(MARKS).filter(has), symbols("ruledOut")];
      const ghosts = symbols("ghosts").map((ghost) => `<g opacity=".5">${pictures.use(ghost)}</g>`);
      const isNotedInFull = has("out") && ruledOut.length === 1;
      const shapes = own.map((name) => MARKS[name]).join("") + ghosts.join("") + (isNotedInFull ? scaled(pictures.struck(ruledOut[0]), 76) : has("empty") ? "" : this.notesShape(ruledOut));
      if (element.shapes !== shapes) element.querySelector(".marks").innerHTML = svgOf((element.shapes = shapes));
      const states = { lit: played.cells[cell].lit, source: has("source"), broken: has("broken"), fixed: isFixed, plate: isFixed && pictures.isPlate(symbol), tagged: this.words[cell].region };
      element.className = ["cell", ...own, ...Object.keys(states).filter((name) => states[name])].join(" ");
      element.tabIndex = cell === this.focus ? 0 : -1;
      const remarks = [...ruledOut.map((one) => `not ${this.names.get(one)}`), isFixed && "fixed", states.lit && "lit", ...Object.keys(MARK_WORDS).filter(has).map((name) => MARK_WORDS[name])];
      element.setAttribute("aria-label", this.labelOf(cell, symbol, remarks));
    }
  }

  cheer(isOn) { this.element.classList.toggle("cheering", isOn); }

  labelOf(cell, symbol, remarks) {
    const [{ region: letter, terrain }, { region, number }, words] = [this.cells[cell].dataset, this.layout.cells[cell], this.words[cell]];
    const area = letter ? `region ${letter}` : words.region && `box ${region}`;
    const where = [`Row ${this.rowOf(cell) + 1}${words.row ?? ""}`, `column ${this.columnOf(cell) + 1}${words.column ?? ""}`, area && area + (words.region ?? ""), terrain];
    const what = [this.names.get(symbol) ?? (symbol === "x" ? "marked empty" : "open"), number !== null && `number ${number}`, ...remarks, ...words.marks];
    return [where, what].map((parts) => parts.filter(Boolean).join(", ")).join(": ");
  }

  // A frame around cells that a step counts as one.
  around(cells) {
    const [rows, columns] = [cells.map(this.rowOf), cells.map(this.columnOf)];
    const [top, left] = [Math.min(...rows) * 100 + 12, Math.min(...columns) * 100 + 12];
    return `M${left} ${top}H${Math.max(...columns) * 100 + 88}V${Math.max(...rows) * 100 + 88}H${left}z`;
  }

  // The cells under a straight line between two pointer events. A fast pointer reports few.
  cellsBetween(from, to) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const [start, end] = [from, to].map(({ clientX, clientY }) => [((clientY - top) / height) * this.side, ((clientX - left) / width) * this.side]);
    const [count, cells] = [Math.ceil(8 * Math.hypot(end[0] - start[0], end[1] - start[1])), new Set()];
    for (let step = 0; step <= count; step++) {
      const [row, column] = [0, 1].map((axis) => Math.floor(start[axis] + ((end[axis] - start[axis]) * step) / (count || 1)));
      if (Math.min(row, column) >= 0 && Math.max(row, column) < this.side) cells.add(row * this.side + column);
    }
    return [...cells];
  }

  // `press(cell, event)` may return a function, which then gets the cells that the pointer is dragged over. If it returns
  // none, `drag(cell)` may, once the pointer leaves that cell. If neither does, `tap(cell, event)` waits for the click.
  listen({ press, drag, tap }) {
    let touch = null;
    this.element.onpointerdown = (event) => {
      const [cell] = event.isPrimary ? this.cellsBetween(event, event) : [];
      touch = cell === undefined ? null : { cell, last: event, brush: press(cell, event) };
    };
    this.element.onpointermove = (event) => {
      if (!touch || touch.isOver || !event.buttons || !event.isPrimary) return;
      const { cell, last } = touch;
      const cells = this.cellsBetween(last, event);
      const hasLeft = cells.length > 1 && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) >= SHORTEST_DRAG;
      if (hasLeft && event.buttons === 1) touch.brush ||= drag?.(cell);
      if (!touch.brush) return;
      if (cells.length > 1 && event.isTrusted) this.element.setPointerCapture(event.pointerId);
      touch.last = event;
      touch.brush(cells);
    };
    this.element.onpointerup = () => touch && (touch.isOver = true);
    // A click that no pointer made comes from a screen reader or a script.
    this.element.onclick = (event) => {
      const [own, target] = [event.detail > 0 && touch, event.target.closest(".cell")];
      const isNear = own && Math.hypot(event.clientX - own.last.clientX, event.clientY - own.last.clientY) < SHORTEST_DRAG;
      touch = null;
      if (!own?.brush && (isNear || target)) tap(isNear ? own.cell : Number(target.dataset.cell), event);
    };
    this.element.oncontextmenu = (event) => event.preventDefault();
    this.element.addEventListener("focusin", ({ target }) => {
      this.cells[this.focus].tabIndex = -1;
      [this.focus, target.tabIndex] = [Number(target.dataset.cell), 0];
    });
  }

  // The cell that an arrow key leads to, if the board has one.
  beside(cell, key) {
    const [row, column] = [this.rowOf(cell) + ARROWS[key][0], this.columnOf(cell) + ARROWS[key][1]];
    return Math.min(row, column) >= 0 && Math.max(row, column) < this.side ? row * this.side + column : undefined;
  }

  // Returns whether `key` is an arrow, Home or End.
  moveFocus(key) {
    const first = this.focus - this.columnOf(this.focus);
    const cell = key in ARROWS ? (this.beside(this.focus, key) ?? this.focus) : { Home: first, End: first + this.side - 1 }[key];
    this.cells[cell]?.focus();
    return cell !== undefined;
  }
}
