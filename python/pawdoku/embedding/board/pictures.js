// A picture for each piece, terrain, mark and number. Python picks from the same shapes in rendering/pieces.py.
const CROSS = '<path d="M37 37l26 26m0-26l-26 26" stroke="currentColor" stroke-width="7" stroke-linecap="round"/>';
const XML_SIGNS = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" };
const xmlText = (text) => text.replace(/[&<>"']/g, (sign) => XML_SIGNS[sign]);
const isImage = (icon) => Boolean(icon?.startsWith("data:image/"));
const filledIn = (template, fields) => template.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
const part = (name, shape = "", fields = {}) => filledIn(PARTS.shapes[name], { shape, ...fields });
const scaled = (shape, percent, right = 0, down = 0) => part("moved", shape, { x: 50 - percent / 2 + right, y: 50 - percent / 2 + down, scale: percent / 100 });
const svgOf = (shapes) => (shapes ? `<svg viewBox="0 0 100 100" aria-hidden="true">${shapes}</svg>` : "");
const named = (pieces, name) => pieces.find((piece) => piece.name === name);

// As an image, an SVG file runs no script and loads nothing.
function plainShape({ icon }, name, letter, isClue = false) {
  if (isImage(icon)) return part("image", "", { address: xmlText(icon) });
  if (Object.hasOwn(ART, name)) return ART[name];
  const text = icon || letter;
  const size = [...text].length <= 2 ? 68 : Math.floor(150 / [...text].length);
  const letters = part("letters", "", { y: Math.round(50 + size * 0.36), size, text: xmlText(text) });
  return isClue && /^[\0-\x7f]*$/.test(text) ? part("on_plate", letters) : letters;
}

function artName({ name, icon, looks, numbered }) {
  const own = icon || (looks.length ? name.replace(/_(up|down|left|right)$/, "") : name);
  return numbered && `${own}_plate` in PARTS.plate_inks ? `${own}_plate` : own;
}

function pieceShape(piece, isClue) {
  const shape = plainShape(piece, artName(piece), piece.symbol, isClue);
  const rays = Object.keys(PARTS.rays).filter((name) => piece.looks.includes(name)).map((name) => PARTS.rays[name]);
  if (!rays.length || (rays.length === 4 && !isClue)) return isImage(piece.icon) ? scaled(shape, 88) : shape;
  const shift = (axis) => rays.reduce((sum, ray) => sum - 11 * ray[axis], 0);
  const arrow = part(rays.length === 1 ? "arrow" : "small_arrow");
  return scaled(shape, 78, shift("right"), shift("down")) + rays.map((ray) => part("turned", arrow, ray)).join("");
}

function tileShape(kind, tint, hasRegions) {
  const name = kind.icon || kind.name;
  const style = `${isImage(kind.icon) ? "image_" : ""}tile${hasRegions ? "_in_region" : ""}`;
  return part(style, plainShape(kind, name, kind.symbol.toLowerCase()), { tint: name === "water" ? PARTS.water_tint : tint });
}

function markShape(mark, isAcross) {
  if (mark.icon || mark.shape === "symbol") {
    const own = plainShape(mark, mark.icon || mark.name, mark.symbol);
    return isImage(mark.icon) ? scaled(own, 50) : part("disc", scaled(own, 40));
  }
  return mark.shape === "bar" ? part("turned", part("bar"), { degrees: 90 * isAcross }) : part("disc", part(mark.shape));
}

// Our art is drawn in dark ink, so a dark board puts a light rim around it.
function rimOf(svg) {
  const wider = svg.replace(/stroke-width=.(\d+)./g, (_, width) => `stroke-width="${Number(width) + 5}"`);
  return `<g class="rim">${wider.replace(/stroke=.#\w+./g, 'stroke="#d5d9e2"')}</g>`;
}

class Pictures {
  // `icons` replace the game's own, by name. `ids` name the definitions, by the keys of `drawn`.
  constructor(game, icons, ids) {
    const dressed = (pieces) => pieces.map((piece) => (Object.hasOwn(icons, piece.name) ? { ...piece, icon: icons[piece.name] } : piece));
    const [entities, clues, hasRegions] = [dressed(game.entities), dressed(game.clues), ["irregular", "jigsaw"].includes(game.regions)];
    const pieces = [...entities, ...clues];
    const shapes = [
      ...pieces.map((piece) => [piece.symbol, pieceShape(piece, clues.includes(piece))]),
      ...dressed(game.terrain).map((kind, index) => [`~${kind.symbol}`, tileShape(kind, PARTS.tints[index % PARTS.tints.length], hasRegions)]),
      ...dressed(game.marks).flatMap((mark) => ["|", "-"].map((edge) => [edge + mark.symbol, markShape(mark, edge === "-")])),
    ];
    const drawnAs = (table) => pieces.filter((piece) => Object.hasOwn(table, artName(piece)));
    this.drawn = new Map(shapes.map(([key, shape]) => [key, part("pen", shape)]));
    this.ids = ids ?? Object.fromEntries(shapes.map(([key], index) => [key, `p${index}`]));
    this.inks = new Map(drawnAs(PARTS.plate_inks).map((piece) => [piece.symbol, PARTS.plate_inks[artName(piece)]]));
    this.rimmed = drawnAs(ART).map(({ symbol }) => symbol).filter((symbol) => !this.isPlate(symbol));
    this.openStyle = game.numbered.includes("region") ? "open_beside_tag" : "open";
  }

  get definitions() {
    const each = [...this.drawn].map(([key, svg]) => `<g id="${this.ids[key]}">${this.rimmed.includes(key) ? rimOf(svg) : ""}${svg}</g>`);
    return `<svg class="definitions" width="0" height="0" aria-hidden="true"><defs>${each.join("")}</defs></svg>`;
  }

  // Whether that piece fills its cell, and has its number in the middle.
  isPlate(symbol) { return this.inks.has(symbol); }
  use(key) { return key === "x" ? CROSS : `<use href="#${this.ids[key]}"/>`; }
  svg(key, number = null) { return svgOf((key === "." ? "" : this.use(key)) + (number === null ? "" : this.number(number, "cell", key))); }

  // A letter is smaller than a picture, and has to be read under the stroke.
  struck(symbol) {
    const isLetter = this.drawn.get(symbol).includes("<text");
    return `<g opacity=".85">${scaled(this.use(symbol), isLetter ? 140 : 100)}</g><path class="strike" d="${isLetter ? "M14 66l72-32" : "M14 86l72-72"}"/>`;
  }

  // For a square of 100 by 100. In a cell, its look depends on the `symbol` there.
  number(value, kind, symbol) {
    const inks = this.inks.get(symbol);
    const style = inks ? "plate" : symbol === "." ? this.openStyle : kind;
    return part("number", filledIn(PARTS.numbers[style], { value, ink: inks?.[value % inks.length] }));
  }
}
