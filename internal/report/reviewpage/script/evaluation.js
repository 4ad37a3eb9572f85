// A Review as an evaluation file, and back. Work in progress has the same form,
// with "unfinished": true, which evolve refuses to resolve.

function writeEvaluation(review, evaluator) {
  const { trial_id, packet_sha256, condition_sha256, case_ids } = review.trial;
  const case_evaluations = case_ids.map((case_id, index) => ({ case_id, ...writeCase(review.trial, review.marks(index)) }));
  const unfinished = review.unfinished().length > 0 || undefined;
  return { trial_id, packet_sha256, condition_sha256, evaluator, unfinished, case_evaluations };
}

function writeCase(trial, marks) {
  const written = { abstain: marks.abstain || undefined };
  for (const variant of VARIANTS) {
    const own = marks[variant];
    written[variant] = {
      score: marks.abstain ? undefined : own.score,
      critical_failure: own.critical || undefined,
      notes: own.notes?.toWellFormed?.() || own.notes || undefined,
      outcome: trial.outcome_trial ? writeOutcome(trial, own, variant) : undefined,
    };
  }
  return written;
}

function writeOutcome(trial, own, variant) {
  const outcome = { variant, condition_sha256: trial.condition_sha256 };
  if (isDigest(own.artifact)) outcome.artifact_sha256 = own.artifact.toLowerCase();
  for (const name in SIGNALS) outcome[name] = own[name] === undefined ? undefined : { value: own[name] };
  return outcome;
}

// readEvaluation returns a file's evaluator, and its marks by the index of their
// case. If the file does not fit, it throws the end of a sentence that says why.
async function readEvaluation(review, text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new Error("is not JSON, or is cut short");
  }
  if (!Array.isArray(file?.case_evaluations)) throw new Error("is not an evaluation");
  if (String(file.packet_sha256).toLowerCase() !== review.trial.packet_sha256) {
    throw new Error("is for another packet, in which A and B may be the other way round");
  }
  const indexes = new Map(review.trial.case_ids.map((id, index) => [id, index]));
  const cases = new Map();
  for (const written of file.case_evaluations) {
    const index = indexes.get(written?.case_id);
    if (index === undefined || cases.has(index)) throw new Error("has a case twice, or one that is not in this packet");
    const marks = { abstain: written.abstain === true };
    for (const variant of VARIANTS) {
      marks[variant] = readAnswer(written[variant] ?? {}, written.case_id);
      marks[variant].misfit = await review.misfit(index, variant, marks[variant].artifact);
    }
    cases.set(index, marks);
  }
  return { evaluator: file.evaluator, cases };
}

function readAnswer(written, caseID) {
  const take = (value, fits) => {
    if (value === undefined || value === null) return undefined;
    if (!fits(value)) throw new Error(`has a mark in ${caseID} that this page cannot show`);
    return value;
  };
  const own = {
    score: take(written.score, (n) => typeof n === "number" && n >= 0 && n <= 10),
    critical: take(written.critical_failure, (flag) => typeof flag === "boolean"),
    notes: take(written.notes, (text) => typeof text === "string"),
    artifact: take(written.outcome?.artifact_sha256, (text) => typeof text === "string"),
  };
  for (const name in SIGNALS) own[name] = take(written.outcome?.[name]?.value, (reply) => [true, false, "unknown"].includes(reply));
  return own;
}

// compareMarks sorts loaded cases into those that only add to the review, and
// those that would replace other marks. The rest bring nothing.
function compareMarks(review, cases) {
  const form = (marks) => JSON.stringify(writeCase(review.trial, marks));
  const blank = form({ variant_a: {}, variant_b: {} });
  const fresh = [];
  const clashing = [];
  for (const [index, marks] of cases) {
    const here = form(review.marks(index));
    if (form(marks) !== blank && form(marks) !== here) (here === blank ? fresh : clashing).push(index);
  }
  return { fresh, clashing };
}
