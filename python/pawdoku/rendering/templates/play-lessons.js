// The first lesson, and the cards that teach a rule or a technique.
const cardView = byId("card-board")._view;
const FIRST_LESSON = "first lesson";

// The level's own first use of what is new. A rule that only closes cells has no step, and is shown broken.
function cardPicture(technique, rules) {
  const { puzzle } = session.level;
  const steps = game.steps(puzzle, { only_needed: true });
  const index = steps.findIndex((step) => (technique ? step.technique === technique : rules.includes(step.rule)));
  if (index >= 0) return { shown: cardView.at(puzzle, steps, index), caption: `In this level: ${steps[index].text}` };
  const broken = rules.length === 1 && breach(puzzle, rules[0]);
  return broken ? { shown: [broken.board, broken.marks], caption: "The piece with the warning sign would break this rule." } : null;
}

function showCard(technique, rules) {
  const lesson = game.lessons[technique];
  session.pause();
  cardView.layOut(blankPosition().layout);
  const example = cardPicture(lesson && technique, rules);
  if (example) cardView.draw(session.level.puzzle, ...example.shown);
  listRules(byId("card-rules").querySelector("ul"), rules);
  byId("card-rules").querySelector("h2").textContent = rules.length > 1 ? "New rules" : "New rule";
  byId("card-rules").hidden = !rules.length;
  byId("card-board").hidden = !example;
  const texts = { "card-title": lesson && `New: ${lesson.title}`, "card-idea": lesson?.text, "card-step": example?.caption };
  for (const [id, text] of Object.entries(texts)) Object.assign(byId(id), { textContent: text ?? "", hidden: !text });
  byId("card").showModal();
}

// Starts the clock, unless something is to be taught first.
function begin() {
  const { level, state } = session;
  if (!course.isOpen) return;
  const isNewcomer = isPack && !Object.keys(state.plays).length && !state.taught.includes(FIRST_LESSON);
  const hasNews = game.lessons[level.teaches] && !state.taught.includes(level.teaches) && !session.play;
  const rules = untaughtRules();
  // The lesson lists the rules so far, and on the first level it does all of a card's work.
  state.taught.push(...rules.map(lessonOf));
  if (hasNews && (!isNewcomer || !state.current)) state.taught.push(level.teaches);
  if (isNewcomer) byId("welcome").showModal();
  else if (hasNews || rules.length) showCard(hasNews ? level.teaches : null, rules);
  else session.start();
}

function endWelcome() {
  session.state.taught.push(FIRST_LESSON);
  if (byId("welcome").returnValue !== "guide" || !course.isOpen) return begin();
  session.start();
  draw();
  board.hint({ guided: true });
}
