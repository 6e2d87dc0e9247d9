// The public's edition: a cover, a short how-to-play, and a finish with a result to share.
const CONFETTI = ["#f4b400", "#e8467c", "#4a86d8", "#3a9c55", "#b48be0"];
const hintsTaken = () => session.play.events.filter(({ type }) => type === "hint").length;

// It tells nothing of the board.
function resultText() {
  const lines = [
    `${game.title} ${course.sharedName}`,
    `Solved in ${clockText(session.play.seconds)} with ${hintsTaken() ? counted(hintsTaken(), "hint") : "no hints"}`,
    course.streak > 1 && `🔥 ${course.streak}-day streak`,
    location.protocol.startsWith("http") && location.origin + location.pathname,
  ];
  return lines.filter(Boolean).join("\n");
}

// By a phone's own sheet, or else the clipboard. Where both are refused, the text is there to be copied.
async function share() {
  const text = resultText();
  const tried = async (attempt) => attempt();
  Object.assign(byId("result"), { textContent: text, hidden: false });
  const isShared = matchMedia("(pointer: coarse)").matches && (await tried(() => navigator.share({ text })).then(() => true, ({ name }) => name === "AbortError"));
  if (isShared) return;
  byId("shared").textContent = await tried(() => navigator.clipboard.writeText(text)).then(() => "Copied. Paste it anywhere.", () => "Copy this to share it:");
}

function throwConfetti() {
  const sky = add(document.body, "div", { id: "confetti", ariaHidden: true });
  const falls = Array.from({ length: 48 }, (_, index) => {
    sky.insertAdjacentHTML("beforeend", index % 4 ? "<i></i>" : pictures.svg(game.entities[(index / 4) % game.entities.length].symbol));
    Object.assign(sky.lastChild.style, { left: `${Math.random() * 100}%`, background: index % 4 ? CONFETTI[index % CONFETTI.length] : "" });
    const landed = { translate: `${Math.random() * 30 - 15}vw 115vh`, rotate: `${Math.random() * 900 - 450}deg` };
    return sky.lastChild.animate([landed], { duration: 1400 + Math.random() * 1200, delay: Math.random() * 600, easing: "ease-in" }).finished;
  });
  Promise.allSettled(falls).then(() => sky.remove());
}

// What one tap gives, and two, and so on.
function drawTaps() {
  const { symbols, writable } = blankPosition();
  const turns = symbols.length > LONGEST_CYCLE ? [] : writable;
  for (const list of document.querySelectorAll(".taps")) {
    if (list.children.length === turns.length) continue;
    list.replaceChildren();
    for (const [index, symbol] of turns.entries()) {
      const label = game.entities.find((entity) => entity.symbol === symbol)?.label ?? "empty";
      add(list, "li", { innerHTML: pictures.svg(symbol) }).append(`${counted(index + 1, "tap")}: ${label}`);
    }
  }
}

function drawEnding() {
  const { play } = session;
  const isSolved = play.outcome === "solved";
  const facts = isSolved ? [[hintsTaken(), hintsTaken() === 1 ? "hint" : "hints"], ...course.facts] : [];
  board.message = isSolved ? `Solved in ${clockText(play.seconds)}!` : "Here is the solution.";
  setTexts({ "ending-title": board.message, next: course.nextName, coming: course.coming });
  showOnly({ share: isSolved, again: course.canReplay });
  byId(course.canReplay ? "next" : "share").className = "primary";
  byId("facts").replaceChildren();
  for (const [figure, meaning] of facts) {
    const fact = add(byId("facts"), "li");
    add(fact, "b", { textContent: figure });
    fact.append(` ${meaning}`);
  }
}

const edition = {
  clicks: { share, next: () => course.next() },

  setUp() {
    const cast = [...game.entities, ...game.clues.filter(({ numbered }) => !numbered)].slice(0, 3);
    byId("cast").innerHTML = cast.map(({ symbol }) => pictures.svg(symbol)).join("");
    document.querySelector("h1").insertAdjacentHTML("afterbegin", pictures.svg(cast[0].symbol));
    const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">${pictures.drawn.get(cast[0].symbol)}</svg>`;
    document.querySelector('link[rel="icon"]').href = `data:image/svg+xml,${encodeURIComponent(icon)}`;
  },

  solved() {
    byId("ending-title").focus({ preventScroll: true });
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) throwConfetti();
  },

  draw() {
    const { level, play, isOver } = session;
    showOnly({ ending: isOver, start: course.isOpen, bar: course.isOpen, pause: !isOver, storage: !session.canSave });
    setTexts({
      "level-name": course.name,
      "level-tier": level.tier,
      "cover-title": course.title,
      "cover-text": play && course.isOpen ? "Paused. The clock is stopped." : (course.coverText ?? "One solution, and no guessing."),
    });
    drawTaps();
    if (isOver) drawEnding();
    if (!isOver || byId("result").textContent !== resultText()) [byId("result").hidden, byId("shared").textContent] = [true, ""];
    course.draw?.();
  },
};
