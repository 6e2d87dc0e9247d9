// The dialog from which any level can be chosen. The course lays it out.
let resumesAfterMap = false;

function goTo(index) {
  session.pause();
  session.state.current = index;
  course.remember?.();
  if (isPack) begin();
}

function mapGroup(title, className = "tiles") {
  add(byId("map-groups"), "h3", { textContent: title });
  return add(byId("map-groups"), "div", { className });
}

function mapTile(tiles, level, text, remark, isDone) {
  const index = page.levels.indexOf(level);
  const tile = add(tiles, "button", { textContent: text, className: isDone ? "done" : "" });
  add(tile, "small", { textContent: remark });
  tile.setAttribute("aria-current", index === session.state.current);
  tile.onclick = action(() => {
    byId("map").close("chosen");
    goTo(index);
  });
  return tile;
}

function showMap() {
  resumesAfterMap = session.isRunning;
  session.pause();
  byId("map-groups").replaceChildren();
  const [value, max] = course.fillMap();
  byId("map-title").textContent = `${value} of ${max} solved`;
  Object.assign(byId("map").querySelector("progress"), { max, value });
  byId("map").returnValue = "";
  byId("map").showModal();
  byId("map").querySelector('[aria-current="true"]')?.focus();
}
