// The numbers and the marks of a layout. Each has a `place`, its key in puzzle text.
// The room for numbers beside a board, in cells.
const GUTTER = 0.76;

// The square for a place's number. Rows have theirs to the right and columns below, as hints label the other two sides.
function numberCorner({ kind, cell }, side) {
  const [x, y, size] = [(cell % side) * 100, Math.floor(cell / side) * 100, side * 100];
  return { row: [size, y], column: [x, size], board: [size / 2 - 50, -100] }[kind] ?? [x, y];
}

// Where the grid lies in a square that also has room for these places, as a CSS inset.
function gridInset(places, side) {
  const [above, right, below] = ["board", "row", "column"].map((kind) => GUTTER * places.some((place) => place.kind === kind));
  const span = side + Math.max(above + below, right);
  const left = (span - side - right) / 2;
  return [above, left + right, span - side - above, left].map((cells) => `${(100 * cells) / span}%`).join(" ");
}

// The cells that a number beside the board, or in a region, is about.
function cellsUnder({ kind, cell }, { cells, units }) {
  if (kind === "board") return [...cells.keys()];
  return units.find((unit) => unit.kind.replace("box", "region") === kind && unit.cells[0] === cell)?.cells ?? [];
}

// The places of the marks, and of the numbers of units, that are about exactly one of these lists of cells.
function placesAbout(lists, layout) {
  const isListed = (cells) => lists.some((list) => String(list) === String(cells));
  return [...layout.numbers.filter((number) => isListed(cellsUnder(number, layout))), ...layout.marks.filter((mark) => isListed(mark.cells))].map(({ place }) => place);
}

// All but the numbers in cells. The `picked` places get a solid frame, and the `broken` ones a dashed one.
function entryShapes({ game, pictures, layout: { side, numbers, marks } }, picked, broken) {
  const drawn = (place, corner, shape, outline) => {
    const look = picked.includes(place) ? "picked" : broken.includes(place) ? "faulty" : "";
    return `<g data-place="${place}" transform="translate(${corner})">${shape}${look && `<${outline} class="${look}"/>`}</g>`;
  };
  const markShapes = marks.map(({ place, name, cells: [cell, other] }) => {
    const [[x, y], isBeside] = [numberCorner({ cell }, side), other - cell === 1];
    return drawn(place, isBeside ? [x + 50, y] : [x, y + 50], pictures.use((isBeside ? "|" : "-") + named(game.marks, name).symbol), 'circle cx="50" cy="50" r="26"');
  });
  const numberShapes = numbers.filter(({ kind }) => kind !== "cell").map((number) => {
    return drawn(number.place, numberCorner(number, side), pictures.number(number.value, number.kind), `rect ${PARTS.number_frames[number.kind]} rx="16"`);
  });
  return [...markShapes, ...numberShapes].join("");
}

// For a screen reader: the number of each of a cell's units, by kind, and the marks on its edges.
function entryWords(cell, { game, layout }) {
  const own = layout.numbers.filter((number) => cellsUnder(number, layout).includes(cell));
  const ways = { [-layout.side]: "above", [-1]: "to the left", 1: "to the right", [layout.side]: "below" };
  const marks = layout.marks.filter(({ cells }) => cells.includes(cell));
  return {
    ...Object.fromEntries(own.map(({ kind, value }) => [kind, ` (number ${value})`])),
    marks: marks.map(({ name, cells }) => `${named(game.marks, name).label} ${ways[cells.find((other) => other !== cell) - cell]}`),
  };
}
