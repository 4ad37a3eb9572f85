// The reviewer's work: what has been marked, where it is kept, and the
// evaluation file it becomes. Nothing here draws.

const VARIANTS = ["variant_a", "variant_b"];
const SIGNALS = {
  discovery: "Found what the task needed",
  action: "Did what was asked",
  correctness: "The result is correct",
};

class Review {
  // onLoss is called when the browser cannot keep the work across a reload.
  constructor(trial, onLoss) {
    this.trial = trial;
    this.onLoss = onLoss;
    this.reload();
  }

  // Each case has its own key under the packet's commitment, so neither
  // another packet nor a second tab on this one can overwrite the work.
  #key(name) {
    return `evolve/${this.trial.packet_sha256}/${name}`;
  }

  recall(name) {
    try {
      return JSON.parse(localStorage.getItem(this.#key(name)));
    } catch {
      return null;
    }
  }

  remember(name, value) {
    try {
      localStorage.setItem(this.#key(name), JSON.stringify(value));
    } catch {
      this.onLoss();
    }
  }

  reload() {
    this.cases = this.trial.case_ids.map(
      (_, i) => this.recall(i) ?? this.cases?.[i] ?? { variant_a: {}, variant_b: {} },
    );
  }

  keep(index) {
    this.remember(index, this.cases[index]);
  }

  // Scoring is enough to finish an answer. In an outcome trial each signal
  // needs a reply too, and "unknown" is one.
  #answered(marks) {
    if (marks.score === undefined) return false;
    if (!this.trial.outcome_trial) return true;
    const replies = Object.keys(SIGNALS).map((name) => marks[name]);
    if (replies.includes(undefined)) return false;
    return isDigest(marks.artifact) || (!marks.artifact && replies.includes("unknown"));
  }

  finished(index) {
    const marks = this.cases[index];
    return marks.abstain === true || VARIANTS.every((v) => this.#answered(marks[v]));
  }

  unfinished() {
    return [...this.cases.keys()].filter((i) => !this.finished(i));
  }

  evaluation(evaluator) {
    const { trial_id, packet_sha256, condition_sha256, case_ids } = this.trial;
    const case_evaluations = this.cases.map((marks, i) => ({
      case_id: case_ids[i],
      abstain: marks.abstain || undefined,
      variant_a: this.#variant(marks, "variant_a"),
      variant_b: this.#variant(marks, "variant_b"),
    }));
    return { trial_id, packet_sha256, condition_sha256, evaluator, case_evaluations };
  }

  #variant(both, variant) {
    const marks = both[variant];
    return {
      score: both.abstain ? undefined : marks.score,
      critical_failure: marks.critical || undefined,
      notes: marks.notes?.toWellFormed?.() || marks.notes || undefined,
      outcome: this.trial.outcome_trial ? this.#outcome(marks, variant) : undefined,
    };
  }

  #outcome(marks, variant) {
    const outcome = { variant, condition_sha256: this.trial.condition_sha256 };
    if (isDigest(marks.artifact)) outcome.artifact_sha256 = marks.artifact.toLowerCase();
    for (const name in SIGNALS) outcome[name] = { value: marks[name] ?? "unknown" };
    return outcome;
  }
}

function isDigest(text) {
  return /^[0-9a-f]{64}$/i.test(text ?? "");
}

async function digestOf(file) {
  const sum = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
  return Array.from(new Uint8Array(sum), (b) => b.toString(16).padStart(2, "0")).join("");
}
