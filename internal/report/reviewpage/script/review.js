// The reviewer's work: what has been marked, and where it is kept. Nothing here draws.

const VARIANTS = ["variant_a", "variant_b"];
const SIGNALS = {
  discovery: "Found what the task needed",
  action: "Did what was asked",
  correctness: "The result is correct",
};

// A Shelf keeps values in one of the browser's stores, and in memory what that refuses.
class Shelf {
  #unstored = new Map();

  // storage is "localStorage", which tabs share, or "sessionStorage", which is this tab's.
  constructor(storage, prefix, onLoss = () => {}) {
    Object.assign(this, { storage, prefix, onLoss });
  }

  get(name) {
    try {
      return JSON.parse(this.#unstored.get(name) ?? window[this.storage].getItem(this.prefix + name));
    } catch {
      return null;
    }
  }

  set(name, value) {
    const text = JSON.stringify(value);
    try {
      window[this.storage].setItem(this.prefix + name, text);
      this.#unstored.delete(name);
    } catch {
      this.#unstored.set(name, text);
      this.onLoss();
    }
  }
}

// A Review holds no copy of the marks. Each change reads its case from the shelf
// and writes it back, so a tab that has been asleep cannot undo another's work.
class Review {
  constructor(trial, shelf) {
    Object.assign(this, { trial, shelf });
    this.indexes = [...trial.case_ids.keys()];
  }

  // marks returns {abstain, variant_a, variant_b}. Each variant may have score, critical and
  // notes; and in an outcome trial the SIGNALS, artifact, and misfit if that is the wrong one.
  marks(index) {
    return this.shelf.get(index) ?? { variant_a: {}, variant_b: {} };
  }

  change(index, edit) {
    const marks = this.marks(index);
    edit(marks);
    this.shelf.set(index, marks);
  }

  // lacks says what an answer still needs, or nothing if it is done. To abstain
  // spares the scores, but an outcome trial still asks about the artifacts.
  lacks(marks, variant) {
    const own = marks[variant];
    if (own.score === undefined && !marks.abstain) return "a score";
    if (!this.trial.outcome_trial) return "";
    const replies = Object.keys(SIGNALS).map((name) => own[name]);
    if (replies.includes(undefined)) return "its outcome";
    if (own.artifact) return isDigest(own.artifact) && !own.misfit ? "" : "the right artifact";
    return replies.includes("unknown") ? "" : "its artifact";
  }

  finished(index) {
    const marks = this.marks(index);
    return VARIANTS.every((variant) => !this.lacks(marks, variant));
  }

  unfinished() {
    return this.indexes.filter((index) => !this.finished(index));
  }

  // unknown lists the cases with an outcome that keeps the trial from accepting.
  unknown() {
    const hasUnknown = (own) => Object.keys(SIGNALS).some((name) => own[name] === "unknown");
    return this.indexes.filter((index) => VARIANTS.some((variant) => hasUnknown(this.marks(index)[variant])));
  }

  // misfit says why a digest is not that of the answer's artifact, or nothing if it
  // is. A packet that has no checks cannot tell.
  async misfit(index, variant, digest) {
    const checks = this.trial.artifact_checks?.[index];
    if (!checks || !isDigest(digest)) return "";
    const check = await digestOf(new Blob([`evolve/trial/artifact/v1\n${digest.toLowerCase()}\n`]));
    if (check === checks[variant]) return "";
    if (Object.values(checks).includes(check)) return "This is the other answer’s artifact.";
    return "This is not the artifact that came with this answer, or it has been changed.";
  }
}

function isDigest(text) {
  return /^[0-9a-f]{64}$/i.test(text ?? "");
}

async function digestOf(blob) {
  const sum = await crypto.subtle.digest("SHA-256", await blob.arrayBuffer());
  return Array.from(new Uint8Array(sum), (b) => b.toString(16).padStart(2, "0")).join("");
}
