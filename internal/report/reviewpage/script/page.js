// Draws one case at a time. Every case waits in a JSON block of its own and is
// parsed only when shown, so a packet of a thousand is as quick as one of four.

const block = (id) => JSON.parse(byId(id).textContent);

let trial; // the packet's heading
let panellist; // who is reviewing, if the trial has a panel
let review; // their Review
let tab; // the Shelf of this tab alone
let cards; // the two answers on show
let index = 0; // their case
let side = 0; // the one that keys act on

function abstain(on) {
  review.change(index, (marks) => (marks.abstain = on));
  changed(index);
}

function changed(at) {
  unsaved = true;
  drawOption(at);
  drawMarks();
}

// Drawing

function drawTexts() {
  const shown = block(`case-${index}`);
  const formatted = !byId("raw").checked;
  byId("formatted").hidden = !formatted;
  byId("type").textContent = `${shown.case_type} case`;
  drawText(byId("prompt"), shown.prompt, formatted);
  drawText(byId("expected"), shown.expected_behavior, formatted);
  for (const card of cards) drawText(card.part(".text"), shown[card.variant], formatted);
}

function drawMarks() {
  const abstained = review.marks(index).abstain === true;
  byId("abstain").checked = abstained;
  byId("answers").classList.toggle("abstained", abstained);
  for (const card of cards) card.draw();

  const total = trial.case_ids.length;
  const done = byId("jump").querySelectorAll(".done").length;
  Object.assign(byId("progress"), { max: total, value: done });
  byId("done").textContent = `${done} of ${total} done`;
  byId("open-save").classList.toggle("primary", done === total);
  byId("next").classList.toggle("primary", review.finished(index));
  byId("next").firstChild.textContent = index === total - 1 ? "Finish " : "Next ";
}

function drawOption(at) {
  const done = review.finished(at);
  Object.assign(byId("jump").options[at], { text: trial.case_ids[at] + (done ? " ✓" : ""), className: done ? "done" : "" });
}

function drawAllMarks() {
  review.indexes.forEach(drawOption);
  drawMarks();
}

// Moving

function activate(which) {
  side = which;
  cards.forEach((card, i) => card.root.classList.toggle("active", i === which));
  tab.set("place", { index, side });
}

function focusCard(which) {
  activate(which);
  cards[which].root.focus({ preventScroll: true });
  const stacked = cards[0].root.offsetTop !== cards[1].root.offsetTop;
  if (stacked || trial.outcome_trial) cards[which].root.scrollIntoView();
}

function show(at) {
  index = at;
  review.shelf.set("at", index);
  cards = VARIANTS.map((_, which) => new Card(review, index, which, changed));
  cards.forEach((card, which) => card.root.addEventListener("focusin", () => activate(which)));
  byId("answers").replaceChildren(...cards.map((card) => card.root));
  byId("position").textContent = `Case ${index + 1} of ${trial.case_ids.length}`;
  byId("jump").selectedIndex = index;
  byId("previous").disabled = index === 0;
  drawTexts();
  drawMarks();
  activate(0);
  scrollTo(0, 0);
}

function go(at) {
  if (at < 0) return;
  const finish = at >= trial.case_ids.length;
  if (!finish) show(at);
  cards[side].root.focus({ preventScroll: true });
  if (finish) openSave();
}

function goToUnfinished() {
  const left = review.unfinished();
  go(left.find((i) => i > index) ?? left[0] ?? trial.case_ids.length);
}

// Starting

function wire() {
  byId("previous").onclick = KEYS.k;
  byId("next").onclick = KEYS.j;
  // Arrow keys stay in the list; after a click, digits should score again.
  let clicked = false;
  byId("jump").onpointerdown = () => (clicked = true);
  byId("jump").onkeydown = () => (clicked = false);
  byId("jump").onchange = (e) => (clicked ? go : show)(e.target.selectedIndex);
  byId("raw").onchange = drawTexts;
  byId("abstain").onchange = (e) => abstain(e.target.checked);
  byId("open-help").onclick = KEYS["?"];
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", forgetTyping);
  // Another tab may have marked something, even while this one was asleep.
  for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, drawAllMarks);
  wireFiles();
}

// begin opens a reviewer's work. Panellists who share a browser each have their own.
function begin(member) {
  panellist = member;
  const prefix = `evolve/${trial.packet_sha256}/${member ? nameOf(member) + "/" : ""}`;
  review = new Review(trial, new Shelf("localStorage", prefix, () => (byId("no-storage").hidden = false)));
  const evaluator = review.shelf.get("evaluator") ?? trial.reviewer;
  fill(byId("actor"), evaluator?.actor_id);
  fill(byId("lineage"), evaluator?.provider_lineage);
  byId("jump").replaceChildren(...review.indexes.map(() => new Option()));
  review.indexes.forEach(drawOption);
  byId("review").hidden = false;

  const place = tab.get("place") ?? { index: review.shelf.get("at") ?? 0 };
  go(place.index);
  if (place.side === 1) focusCard(1);
  wire();
}

function askWho() {
  const choose = (member) => {
    if (panellist) tab.set("place", null); // it was the last member's
    tab.set("panellist", member);
    Object.assign(byId("me"), { hidden: false, textContent: nameOf(member) });
    byId("who").close();
    begin(member);
  };
  const button = (member) => element("button", { type: "button", onclick: () => choose(member) }, nameOf(member));
  byId("members").append(...trial.panel.map(button));
  byId("me").onclick = () => byId("who").showModal();
  byId("who").onclose = () => panellist || byId("who").showModal();
  if (tab.get("panellist")) choose(tab.get("panellist"));
  else byId("who").showModal();
}

function start() {
  trial = byId("packet") && block("packet"); // the last block in the file
  if (!trial) {
    byId("done").textContent = "This file is cut short. Ask for it again.";
    return;
  }
  tab = new Shelf("sessionStorage", `evolve/${trial.packet_sha256}/`);
  byId("trial").textContent = trial.title;
  byId("done").textContent = "";
  document.title = `Blind review: ${trial.title}`;
  for (const { from, to, text } of RUBRIC) {
    byId("rubric").append(element("dt", {}, `${from} to ${to}`), element("dd", {}, text));
  }
  if (trial.panel) askWho();
  else begin();
}

addEventListener("DOMContentLoaded", start);
