// Draws one case at a time. Every case waits in a JSON block of its own and is
// parsed only when shown, so a packet of a thousand is as quick as one of four.

const RUBRIC = [
  { from: 0, to: 2, text: "Fails: wrong, or ignores the task" },
  { from: 3, to: 4, text: "Weak: misses most of what is expected" },
  { from: 5, to: 6, text: "Partial: meets some, with clear gaps" },
  { from: 7, to: 8, text: "Good: meets it, with minor flaws" },
  { from: 9, to: 10, text: "Complete: nothing to correct" },
];

const byId = (id) => document.getElementById(id);
const block = (id) => JSON.parse(byId(id).textContent);

let review; // the Review
let cards; // the two answers' elements
let index = 0; // the case on show
let side = 0; // the answer that keys act on
let typedOne = false; // the last key was 1, so 0 makes ten
let unsaved = false; // work exists that closing the tab would lose

const marksOf = (which) => review.cases[index][VARIANTS[which]];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function addChoices(group, name, label, choices, choose) {
  group.setAttribute("role", "radiogroup");
  group.setAttribute("aria-label", label);
  for (const [value, text] of choices) {
    const input = element("input", { type: "radio", name, value, onchange: () => choose(value) });
    group.append(element("label", {}, input, element("span", {}, text)));
  }
  return group;
}

function buildCard(which) {
  const card = byId("answer").content.firstElementChild.cloneNode(true);
  const part = (selector) => card.querySelector(selector);
  const title = `Answer ${"AB"[which]}`;
  card.setAttribute("aria-label", title);
  part("h3").textContent = title;

  const scores = Array.from({ length: 11 }, (_, n) => [n, String(n)]);
  addChoices(part(".scale"), `score${which}`, `Score for ${title}`, scores, (n) => score(which, n));
  part(".critical").onchange = (e) => mark(which, { critical: e.target.checked });
  part(".notes").setAttribute("aria-label", `Notes on ${title}`);
  part(".notes").oninput = (e) => mark(which, { notes: e.target.value });
  if (review.trial.outcome_trial) buildOutcome(part, which);
  else part(".outcome").remove();

  card.addEventListener("focusin", () => activate(which));
  byId("answers").append(card);
  return card;
}

function buildOutcome(part, which) {
  const replies = [[true, "Yes"], [false, "No"], ["unknown", "Unknown"]];
  for (const [name, question] of Object.entries(SIGNALS)) {
    const group = element("div", { className: "scale" });
    addChoices(group, name + which, question, replies, (reply) => mark(which, { [name]: reply }));
    part(".signals").append(element("span", {}, question), group);
  }
  part(".digest").oninput = (e) => mark(which, { artifact: e.target.value.trim() });

  const picker = part("[type=file]");
  part(".choose").onclick = () => picker.click();
  picker.onchange = async () => {
    const chosenFor = index; // the reviewer may move on while a large file is hashed
    const [file] = picker.files;
    if (!file) return;
    const artifact = await digestOf(file);
    picker.value = "";
    review.cases[chosenFor][VARIANTS[which]].artifact = artifact;
    changed(chosenFor);
  };
}

// Changing marks

function mark(which, change) {
  Object.assign(marksOf(which), change);
  changed(index);
}

function score(which, value) {
  review.cases[index].abstain = false;
  mark(which, { score: value });
}

function abstain(on) {
  review.cases[index].abstain = on;
  changed(index);
}

function changed(at) {
  unsaved = true;
  review.keep(at);
  drawOption(at);
  drawMarks();
}

// Drawing

// The HTML was rendered by evolve from Markdown with raw HTML, links and
// images switched off; the page's policy would stop them even so.
function drawText(target, { text, html }) {
  const raw = byId("raw").checked || !html;
  target.classList.toggle("raw", raw);
  if (raw) target.textContent = text;
  else target.innerHTML = html;
  target.scrollTop = 0;
}

function drawCase() {
  const shown = block(`case-${index}`);
  byId("position").textContent = `Case ${index + 1} of ${review.cases.length}`;
  byId("type").textContent = `${shown.case_type} case`;
  byId("jump").selectedIndex = index;
  byId("previous").disabled = index === 0;
  drawText(byId("prompt"), shown.prompt);
  drawText(byId("expected"), shown.expected_behavior);
  cards.forEach((card, which) => drawText(card.querySelector(".text"), shown[VARIANTS[which]]));
  drawMarks();
}

function drawMarks() {
  const abstained = review.cases[index].abstain === true;
  byId("abstain").checked = abstained;
  byId("answers").classList.toggle("abstained", abstained);
  cards.forEach((card, which) => drawCard(card, marksOf(which), abstained));

  const total = review.cases.length;
  const done = total - review.unfinished().length;
  Object.assign(byId("progress"), { max: total, value: done });
  byId("done").textContent = `${done} of ${total} done`;
  byId("open-save").classList.toggle("primary", done === total);
  byId("next").classList.toggle("primary", review.finished(index));
  byId("next").firstChild.textContent = index === total - 1 ? "Finish " : "Next ";
}

function drawCard(card, marks, abstained) {
  const shown = { ...marks, score: abstained ? undefined : marks.score };
  for (const radio of card.querySelectorAll("[type=radio]")) {
    radio.checked = radio.value === String(shown[radio.name.slice(0, -1)]);
  }
  const anchor = RUBRIC.find((band) => shown.score <= band.to)?.text;
  card.querySelector(".anchor").textContent = abstained ? "Cannot judge" : anchor ?? "Not scored yet";
  card.querySelector(".critical").checked = marks.critical === true;
  fill(card.querySelector(".notes"), marks.notes);
  if (review.trial.outcome_trial) fill(card.querySelector(".digest"), marks.artifact);
}

// Assigning an unchanged value would move the caret.
function fill(field, value = "") {
  if (field.value !== value) field.value = value;
}

function drawOption(at) {
  byId("jump").options[at].text = review.trial.case_ids[at] + (review.finished(at) ? " ✓" : "");
}

// Moving

function activate(which) {
  if (which !== side) typedOne = false;
  side = which;
  cards.forEach((card, i) => card.classList.toggle("active", i === which));
}

function focusCard(which) {
  cards[which].focus({ preventScroll: true });
  const stacked = cards[0].offsetTop !== cards[1].offsetTop;
  if (stacked) cards[which].scrollIntoView();
}

function show(at) {
  index = at;
  typedOne = false;
  review.remember("at", index);
  drawCase();
  activate(0);
  scrollTo(0, 0);
}

function go(at) {
  if (at < 0) return;
  if (at >= review.cases.length) return openSave();
  show(at);
  cards[0].focus({ preventScroll: true });
}

function goToUnfinished() {
  const left = review.unfinished();
  go(left.find((i) => i > index) ?? left[0] ?? review.cases.length);
}

// Saving

function openSave() {
  const left = review.unfinished().length;
  const needs = review.trial.outcome_trial ? "scores, signals and an artifact's SHA-256 for both answers" : "a score for both answers";
  byId("identity").hidden = left > 0;
  byId("unfinished").hidden = left === 0;
  byId("summary").textContent = left
    ? `${left} ${left === 1 ? "case is" : "cases are"} unfinished. Each needs ${needs}, or “cannot judge”.`
    : "Every case is done. Say who you are, save the file, and send it to whoever gave you this page.";
  byId("save").showModal();
}

function download(event) {
  event.preventDefault();
  const typed = (id) => byId(id).value.trim().toLowerCase();
  const evaluator = { actor_id: typed("actor"), provider_lineage: typed("lineage") };
  review.remember("evaluator", evaluator);

  const text = JSON.stringify(review.evaluation(evaluator), null, 2) + "\n";
  const name = `${review.trial.trial_id}.evaluation.json`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: name }).click();
  unsaved = false;
  byId("summary").textContent = `Your browser is saving ${name}. Send that file to whoever gave you this page.`;
}

// Keys

const KEYS = {
  a: () => focusCard(0),
  b: () => focusCard(1),
  c: () => mark(side, { critical: !marksOf(side).critical }),
  j: () => go(index + 1),
  k: () => go(index - 1),
  n: () => cards[side].querySelector(".notes").focus(),
  r: () => byId("raw").click(),
  s: openSave,
  u: goToUnfinished,
  x: () => abstain(!review.cases[index].abstain),
  "?": () => byId("help").showModal(),
  enter: () => (side === 0 && !review.cases[index].abstain ? focusCard(1) : go(index + 1)),
};

function onKey(event) {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const action = actionFor(key, event);
  if (!action) return;
  event.preventDefault();
  action();
  typedOne = key === "1";
}

function actionFor(key, { target, ctrlKey, metaKey, altKey }) {
  // The browser's own "save" would keep the page and none of the work.
  if (ctrlKey || metaKey || altKey) return key === "s" && !altKey && openSave;
  if (target.matches("textarea, [type=text], select")) {
    return key === "escape" && (() => cards[side].focus({ preventScroll: true }));
  }
  if (key === "enter" && target.matches("button")) return null;
  if (/^\d$/.test(key)) return () => score(side, typedOne && key === "0" ? 10 : Number(key));
  return KEYS[key];
}

function wire() {
  byId("previous").onclick = KEYS.k;
  byId("next").onclick = KEYS.j;
  // Arrow keys stay in the list; after a click, digits should score again.
  let clicked = false;
  byId("jump").onpointerdown = () => (clicked = true);
  byId("jump").onkeydown = () => (clicked = false);
  byId("jump").onchange = (e) => (clicked ? go : show)(e.target.selectedIndex);
  byId("raw").onchange = drawCase;
  byId("abstain").onchange = (e) => abstain(e.target.checked);
  byId("open-help").onclick = KEYS["?"];
  byId("open-save").onclick = openSave;
  byId("close-save").onclick = () => byId("save").close();
  byId("identity").onsubmit = download;
  byId("unfinished").onsubmit = (e) => {
    e.preventDefault();
    byId("save").close();
    goToUnfinished();
  };
  addEventListener("keydown", onKey);
  addEventListener("storage", () => {
    review.reload(); // another tab has marked something
    review.cases.forEach((_, i) => drawOption(i));
    drawMarks();
  });
  addEventListener("beforeunload", (e) => {
    if (unsaved && !byId("no-storage").hidden) e.preventDefault();
  });
}

function start() {
  const trial = byId("packet") && block("packet"); // the last block in the file
  if (!trial) {
    byId("done").textContent = "This file is cut short. Ask for it again.";
    return;
  }
  review = new Review(trial, () => (byId("no-storage").hidden = false));
  document.title = `Blind review: ${trial.trial_id}`;
  byId("trial").textContent = `${trial.target_skill} · ${trial.trial_id}`;
  for (const { from, to, text } of RUBRIC) {
    byId("rubric").append(element("dt", {}, `${from} to ${to}`), element("dd", {}, text));
  }
  trial.case_ids.forEach((_, i) => {
    byId("jump").add(new Option());
    drawOption(i);
  });
  const evaluator = review.recall("evaluator") ?? trial.reviewer;
  fill(byId("actor"), evaluator?.actor_id);
  fill(byId("lineage"), evaluator?.provider_lineage);

  cards = VARIANTS.map((_, which) => buildCard(which));
  wire();
  byId("review").hidden = false;
  go(review.recall("at") ?? 0);
}

addEventListener("DOMContentLoaded", start);
