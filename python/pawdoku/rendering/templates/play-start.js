// The page's data and its engine, which knows all the rules. A board is an array of symbols.
const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("page").textContent);

async function startEngine() {
  const packed = Uint8Array.from(atob(byId("engine").textContent), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await load(new Response(unpacked).arrayBuffer())).rules(page.rules, { messages: page.messages });
}

const game = await startEngine().catch((error) => {
  byId("no-engine").textContent = `This browser cannot run the game; try a newer one. (${error.message})`;
  byId("no-engine").hidden = false;
  throw error;
});
