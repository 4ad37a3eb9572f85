// One answer of one case, with its marks. A card is built for its case and thrown
// away with it, so that nothing typed, restored or undone in it can reach another.

const RUBRIC = [
  { from: 0, to: 2, text: "Fails: wrong, or ignores the task" },
  { from: 3, to: 4, text: "Weak: misses most of what is expected" },
  { from: 5, to: 6, text: "Partial: meets some, with clear gaps" },
  { from: 7, to: 8, text: "Good: meets it, with minor flaws" },
  { from: 9, to: 10, text: "Complete: nothing to correct" },
];
const SCORES = Array.from({ length: 11 }, (_, value) => ({ value, text: String(value) }));
const REPLIES = [
  { value: true, text: "Yes", key: "y" },
  { value: false, text: "No", key: "n" },
  { value: "unknown", text: "Unknown", key: "u" },
];

class Card {
  // changed is called with the case's index after each new mark.
  constructor(review, index, side, changed) {
    Object.assign(this, { review, index, changed, variant: VARIANTS[side] });
    this.root = byId("answer").content.firstElementChild.cloneNode(true);
    this.steps = [this.root]; // where Enter stops

    const title = `Answer ${"AB"[side]}`;
    this.root.setAttribute("aria-label", title);
    this.part("h3").textContent = title;
    this.addChoices(this.part(".marks .scale"), "score", `Score for ${title}`, SCORES, (value) => this.score(value));
    this.part(".critical").onchange = (e) => this.mark({ critical: e.target.checked });
    this.part(".notes").setAttribute("aria-label", `Notes on ${title}`);
    this.part(".notes").oninput = (e) => this.mark({ notes: e.target.value });
    if (review.trial.outcome_trial) this.addOutcome();
    else this.part(".outcome").remove();
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  // These are buttons and not radios, whose value the arrow keys would change.
  addChoices(group, name, label, choices, choose) {
    Object.assign(group, { role: "group", ariaLabel: label, tabIndex: -1 });
    group.dataset.mark = name;
    for (const { value, text } of choices) {
      const onclick = (event) => {
        choose(value);
        if (event.detail > 0) group.focus({ preventScroll: true }); // after the mouse, Enter goes on
      };
      group.append(element("button", { type: "button", value, onclick }, text));
    }
  }

  addOutcome() {
    for (const [name, question] of Object.entries(SIGNALS)) {
      const group = element("div", { className: "scale signal" });
      this.addChoices(group, name, question, REPLIES, (reply) => this.mark({ [name]: reply }));
      this.part(".signals").append(element("span", {}, question), group);
      this.steps.push(group);
    }
    const digest = this.part(".digest");
    digest.oninput = () => this.examine(digest.value.trim());
    this.part(".choose").onclick = () => this.part("[type=file]").click();
    onFile(this.part("[type=file]"), async (file) => {
      try {
        await this.examine(await digestOf(file));
      } catch {
        this.mark({ artifact: "", misfit: "The browser could not read that file. Paste its SHA-256 instead." });
      }
    });
    this.steps.push(digest);
  }

  get marks() {
    return this.review.marks(this.index)[this.variant];
  }

  mark(change, ofCase = {}) {
    this.review.change(this.index, (marks) => {
      Object.assign(marks, ofCase);
      Object.assign(marks[this.variant], change);
    });
    this.changed(this.index);
  }

  score(score) {
    this.mark({ score }, { abstain: false });
  }

  async examine(artifact) {
    this.mark({ artifact, misfit: "" });
    const misfit = await this.review.misfit(this.index, this.variant, artifact);
    if (this.marks.artifact === artifact) this.mark({ misfit });
  }

  draw() {
    const marks = this.review.marks(this.index);
    const shown = { ...marks[this.variant] };
    if (marks.abstain) delete shown.score;
    for (const button of this.root.querySelectorAll(".scale button")) {
      button.ariaPressed = button.value === String(shown[button.parentNode.dataset.mark]);
    }
    this.part(".anchor").textContent = this.summary(marks, shown.score);
    this.part(".critical").checked = shown.critical === true;
    fill(this.part(".notes"), shown.notes);
    if (!this.review.trial.outcome_trial) return;
    fill(this.part(".digest"), shown.artifact);
    const fits = this.review.trial.artifact_checks && isDigest(shown.artifact);
    this.part(".fit").textContent = shown.misfit || (fits ? "This is the right artifact." : "");
    this.part(".fit").classList.toggle("wrong", Boolean(shown.misfit));
  }

  summary(marks, score) {
    if (score === undefined && !marks.abstain) return "Not scored yet";
    const lacks = this.review.lacks(marks, this.variant);
    const given = marks.abstain ? "Cannot judge" : String(score);
    if (lacks) return `${given} · still needs ${lacks}`;
    return marks.abstain ? given : `${given} · ${RUBRIC.findLast((band) => score >= band.from).text}`;
  }
}
