// The keyboard.

const KEYS = {
  a: () => focusCard(0),
  b: () => focusCard(1),
  c: () => cards[side].mark({ critical: !cards[side].marks.critical }),
  j: () => go(index + 1),
  k: () => go(index - 1),
  n: () => cards[side].part(".notes").focus(),
  r: () => byId("raw").click(),
  s: () => openSave(),
  t: () => cards[side].score(10),
  u: () => goToUnfinished(),
  x: () => abstain(!review.marks(index).abstain),
  "?": () => byId("help").showModal(),
  enter: () => stepOn(),
};

// A 0 within this many milliseconds of a 1 is the rest of "10". A later one corrects it.
const TEN_WITHIN = 600;
let typedOneAt = -Infinity;

function forgetTyping() {
  typedOneAt = -Infinity;
}

function onKey(event) {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const action = actionFor(key, event);
  if (!action) return;
  event.preventDefault();
  action();
  typedOneAt = key === "1" ? event.timeStamp : -Infinity;
}

function actionFor(key, { target, ctrlKey, metaKey, altKey, timeStamp }) {
  // The browser's own "save" would keep the page and none of the work.
  if (ctrlKey || metaKey || altKey) return key === "s" && !altKey && KEYS.s;
  if (key === "enter" && target.matches(".digest")) return leaveDigest;
  if (target.matches("textarea, [type=text], select")) return key === "escape" && (() => focusCard(side));
  if (key === "enter" && target.matches("button")) return null;

  const signal = target.closest(".signal");
  const reply = REPLIES.find((choice) => choice.key === key);
  if (signal && reply) {
    return () => {
      cards[side].mark({ [signal.dataset.mark]: reply.value });
      stepOn();
    };
  }
  if (key === "0" && timeStamp - typedOneAt < TEN_WITHIN) return KEYS.t;
  if (/^\d$/.test(key)) return () => cards[side].score(Number(key));
  return Object.hasOwn(KEYS, key) && KEYS[key];
}

// stepOn goes through the active answer's outcome, then to answer B, then to the next case.
function stepOn() {
  const { steps } = cards[side];
  const at = Math.max(0, steps.findLastIndex((step) => step.contains(document.activeElement)));
  const nothingForB = review.marks(index).abstain && !review.trial.outcome_trial;
  if (steps[at + 1]) steps[at + 1].focus();
  else if (side === 0 && !nothingForB) focusCard(1);
  else go(index + 1);
}

// Enter asks for the artifact while the right one is lacking, and otherwise goes on.
function leaveDigest() {
  const card = cards[side];
  if (review.lacks(review.marks(index), card.variant).endsWith("artifact")) card.part(".choose").click();
  else stepOn();
}
