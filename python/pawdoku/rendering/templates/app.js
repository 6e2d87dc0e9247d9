// Names and notes only ever go into a page as text.
const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("page").textContent);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function saveFile(name, type, text) {
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}

function cannotRun(error) {
  byId("no-engine").textContent = `This browser cannot run the page; try a newer one. (${error.message})`;
  byId("no-engine").hidden = false;
}

const icons = Object.fromEntries(Object.entries(page.images).flatMap(([image, names]) => names.map((name) => [name, image])));
const boards = [...document.querySelectorAll("pawdoku-board")];
const board = byId("board");
try {
  const settings = { engine: startEngine(byId("engine").textContent), rules: page.rules, messages: page.messages, icons };
  await Promise.all(boards.map((one) => Object.assign(one, settings).ready));
} catch (error) {
  cannotRun(error);
  throw error;
}
const { game } = board;
// For the legend, and whatever else stands outside a board.
const pictures = new Pictures(game, icons, page.sprites);
document.body.insertAdjacentHTML("beforeend", pictures.definitions);

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

// Without a choice, as the system has it.
function setDark(choice) {
  const isDark = document.documentElement.classList.toggle("dark", choice ?? darkSystem.matches);
  for (const one of boards) one.theme = isDark ? "dark" : "light";
  return isDark;
}
