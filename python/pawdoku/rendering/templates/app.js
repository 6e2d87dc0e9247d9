// Names and notes only ever go into a page as text. A board is an array of symbols.
const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("page").textContent);

function add(parent, tag, properties = {}) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

function saveFile(name, type, text) {
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}

function cannotRun(error) {
  byId("no-engine").textContent = `This browser cannot run the page; try a newer one. (${error.message})`;
  byId("no-engine").hidden = false;
}

const game = await startEngine(byId("engine").textContent, page.rules, page.messages).catch((error) => {
  cannotRun(error);
  throw error;
});

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
// Without a choice, as the system has it.
const setDark = (choice) => document.documentElement.classList.toggle("dark", choice ?? darkSystem.matches);
