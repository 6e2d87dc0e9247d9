// <pawdoku-board>: its attributes and properties, and the loading of what they name. See docs/board.md.
const SETTINGS = ["engine", "rules", "messages", "icons", "src", "level", "puzzle", "progress", "tool", "assists", "theme", "controls", "readonly", "laterRules", "message"];
const shared = { engine: null, styles: null };

// All boards share one engine. If it fails to load, the next board tries again.
function sharedEngine() {
  return (shared.engine ??= load().catch((error) => {
    shared.engine = null;
    throw error;
  }));
}

async function fetchLevels(src) {
  const response = await fetch(src).catch((error) => ({ status: error.message }));
  if (!response.ok) throw new Error(`${src}: cannot be fetched (${response.status})`);
  const file = await response.json().catch(() => null);
  if (!file?.rules || !Array.isArray(file.levels)) throw new Error(`${src}: not a pack's levels.json`);
  return file;
}

// Every call carries the rules to the engine, so the game that is played has them without their images.
function withoutImages(engine, rules, messages) {
  const game = engine.rules(rules, { messages });
  const pieces = [...game.entities, ...game.clues, ...game.terrain, ...game.marks].filter(({ icon }) => isImage(icon));
  const longestFirst = pieces.map(({ icon }) => icon).sort((a, b) => b.length - a.length);
  const source = longestFirst.reduce((text, icon) => text.replaceAll(icon, "image"), game.source);
  const icons = Object.fromEntries(pieces.map(({ name, icon }) => [name, icon]));
  return { game: pieces.length ? engine.rules(source, { messages }) : game, icons };
}

// On a server, where there are no elements, importing this does no harm.
export class PawdokuBoard extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = ["rules", "puzzle", "src", "level", "tool", "assists", "theme", "controls", "readonly"];

  #given = { level: 1, laterRules: [] };
  // The engine, the game and any levels file, once all of them are there.
  #loaded = null;
  #ready = Promise.resolve();
  #view = null;
  #table = null;
  #stage;
  #panel;
  #error;
  #darkSystem = matchMedia("(prefers-color-scheme: dark)");

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    // A Content-Security-Policy lets a constructed sheet through, and no <style>.
    if (!shared.styles) (shared.styles = new CSSStyleSheet()).replaceSync(STYLES);
    root.adoptedStyleSheets = [shared.styles];
    root.innerHTML = '<div class="stage" part="board"></div><div class="panel"></div><p class="error" role="alert" hidden></p>';
    [this.#stage, this.#panel, this.#error] = root.children;
    this.addEventListener("keydown", (event) => {
      if (this.#playing?.pressKey(event, event.composedPath()[0].matches(".cell"))) event.preventDefault();
    });
  }

  connectedCallback() {
    // What was set before the element was defined hides our setters.
    for (const name of SETTINGS.filter((own) => Object.hasOwn(this, own))) {
      const value = this[name];
      delete this[name];
      this[name] = value;
    }
    this.#darkSystem.onchange = () => this.#draw();
    this.#draw();
  }

  disconnectedCallback() { this.#darkSystem.onchange = null; }

  attributeChangedCallback(name, old, value) {
    if (old === value) return;
    if (["rules", "puzzle", "src", "level"].includes(name)) this[name] = value;
    else this.#draw();
  }

  get engine() { return this.#loaded?.engine ?? this.#given.engine ?? null; }
  set engine(engine) { this.#load({ engine }); }
  get rules() { return this.#given.rules ?? this.#loaded?.file?.rules ?? null; }
  set rules(rules) { this.#load({ rules }); }
  get messages() { return this.#given.messages ?? null; }
  set messages(messages) { this.#load({ messages }); }
  get icons() { return this.#given.icons ?? null; }
  set icons(icons) { this.#load({ icons }); }
  get src() { return this.#given.src ?? null; }
  set src(src) { this.#load({ src, progress: null }); }

  get level() { return this.#given.level; }
  set level(level) { this.#open({ level: Number(level ?? 1), puzzle: null, progress: null }); }
  get puzzle() { return this.#playing?.position.puzzle ?? this.#given.puzzle ?? null; }
  set puzzle(puzzle) { this.#open({ puzzle, progress: null }); }
  get progress() { return this.#playing?.position.progress ?? null; }
  set progress(progress) { this.#open({ progress }); }

  get tool() { return this.getAttribute("tool"); }
  set tool(tool) { this.#reflect("tool", tool); }
  get assists() { return this.getAttribute("assists") ?? ""; }
  set assists(assists) { this.#reflect("assists", assists); }
  get theme() { return this.getAttribute("theme") ?? "light"; }
  set theme(theme) { this.#reflect("theme", theme); }
  get controls() { return this.hasAttribute("controls"); }
  set controls(isOn) { this.toggleAttribute("controls", Boolean(isOn)); }
  get readonly() { return this.hasAttribute("readonly"); }
  set readonly(isOn) { this.toggleAttribute("readonly", Boolean(isOn)); }
  get laterRules() { return this.#given.laterRules; }
  set laterRules(rules) { this.#given.laterRules = rules ?? []; }
  get message() { return this.#panel.querySelector("#message")?.textContent ?? ""; }
  set message(text) {
    if (!this.#playing) return;
    this.#table.remark = text;
    this.#table.controls.drawMessage();
  }

  get ready() { return this.#ready; }
  get game() { return this.#loaded?.game ?? null; }
  get levels() { return this.#loaded?.file?.levels ?? []; }
  get board() { return this.#playing?.position.board.join("") ?? null; }
  get notes() { return this.#playing?.position.ruledOut ?? []; }
  get solved() { return this.#playing?.position.isSolved ?? false; }
  // Not public: our editor and our cards give the element no puzzle, and draw on its view.
  get _view() { return this.#view; }

  undo() { this.#playing?.undo(); }
  redo() { this.#playing?.redo(); }
  restart() { this.#playing?.restart(); }
  hint({ guided = false } = {}) { this.#playing?.advanceHint(guided); }
  focus(options) { this.#view?.cells[this.#view.focus]?.focus(options); }

  get #playing() { return this.#loaded && !this.#panel.hidden ? this.#table : null; }

  #reflect(name, value) {
    if (value === null || value === undefined) this.removeAttribute(name);
    else this.setAttribute(name, value);
  }

  #draw() {
    const isDark = this.theme === "dark" || (this.theme === "auto" && this.#darkSystem.matches);
    for (const half of [this.#stage, this.#panel]) half.classList.toggle("dark", isDark);
    this.#playing?.draw();
  }

  // It starts once the caller has set all that it wants to, and the newest load wins.
  #load(settings) {
    const isSameGame = !("rules" in settings || "src" in settings);
    Object.assign(this.#given, { progress: isSameGame ? this.progress ?? this.#given.progress : null }, settings);
    this.#loaded = null;
    const loading = Promise.resolve()
      .then(() => loading === this.#ready && this.#gather())
      .then((loaded) => (loading === this.#ready ? loaded && this.#begin(loaded) : this.#ready))
      .catch((error) => (loading === this.#ready ? this.#fail(error) : this.#ready));
    this.#expect(loading);
  }

  // The `error` event tells of a failure, so nobody has to wait for `ready`.
  #expect(promise) { (this.#ready = promise).catch(() => {}); }

  async #gather() {
    const { engine: own, rules, messages, icons, src } = this.#given;
    if (!rules && !src) return null;
    const [engine, file] = await Promise.all([own ?? sharedEngine(), src && fetchLevels(src)]);
    const lean = withoutImages(engine, rules ?? file.rules, messages);
    return { engine, file, game: lean.game, pictures: new Pictures(lean.game, { ...lean.icons, ...icons }) };
  }

  #begin(loaded) {
    [this.#loaded, this.#table] = [loaded, null];
    this.#view = new BoardView(this.#stage, loaded.game, loaded.pictures);
    this.#show();
  }

  #open(settings) {
    Object.assign(this.#given, settings);
    if (!this.#loaded) return;
    try {
      this.#show();
      this.#expect(Promise.resolve());
    } catch (error) {
      this.#expect(this.#fail(error));
    }
  }

  #show() {
    const [{ engine, game, file }, { puzzle, level, src, progress }] = [this.#loaded, this.#given];
    const text = puzzle ?? file?.levels[level - 1]?.puzzle;
    if (file && !text) throw new Error(`${src}: no level ${level}; they run from 1 to ${file.levels.length}`);
    [this.#error.hidden, this.#panel.hidden, this.#stage.hidden] = [true, !text, Boolean(!text && this.#table)];
    if (!text) return;
    const position = new Position(game, engine.call({ call: "identify", rules: game.source, puzzle: text }).puzzle);
    try {
      if (progress) position.restore(progress);
    } catch (error) {
      // The level can still be played from its start.
      this.#report(error);
    }
    (this.#table ??= new Table(this, this.#view, this.#panel)).show(position);
  }

  #report(error) { this.dispatchEvent(new ErrorEvent("error", { error, message: error.message })); }

  #fail(error) {
    [this.#error.textContent, this.#error.hidden, this.#panel.hidden, this.#stage.hidden] = [error.message, false, true, true];
    this.#report(error);
    return Promise.reject(error);
  }
}

if (globalThis.customElements && !customElements.get("pawdoku-board")) customElements.define("pawdoku-board", PawdokuBoard);
