// The dialogs that save the work to a file, and load it from one.

let unsaved = false; // there are marks that no file has

const nameOf = (actor) => `${actor?.actor_id}@${actor?.provider_lineage}`.toLowerCase();

function openSave() {
  const left = review.unfinished().length;
  const unknown = review.unknown().length;
  byId("summary").textContent = left
    ? `${count(left, "case")} ${left === 1 ? "is" : "are"} unfinished. You can save what you have, and load it later in any browser.`
    : "Every case is done. Save the file, and send it to whoever gave you this page.";
  byId("unknown").hidden = unknown === 0;
  byId("unknown").textContent = `An outcome is “Unknown” in ${count(unknown, "case")}. The trial cannot accept a version while any is.`;
  byId("download").textContent = left ? "Save unfinished work" : "Save file";
  byId("download").classList.toggle("primary", left === 0);
  byId("unfinished").hidden = left === 0;
  byId("identity").hidden = byId("identity").disabled = left > 0 || Boolean(panellist);
  byId("save").showModal();
  const empty = [...byId("save").querySelectorAll("input:enabled")].find((field) => !field.value);
  (empty ?? byId(left ? "unfinished" : "download")).focus();
}

function download(event) {
  event.preventDefault();
  const typed = (id) => byId(id).value.trim().toLowerCase();
  const evaluator = panellist ?? { actor_id: typed("actor"), provider_lineage: typed("lineage") };
  const named = evaluator.actor_id !== "";
  if (named) review.shelf.set("evaluator", evaluator);

  const evaluation = writeEvaluation(review, named ? evaluator : undefined);
  const parts = [trial.file_stem, panellist && nameOf(panellist), evaluation.unfinished ? "unfinished" : "evaluation", "json"];
  const name = parts.filter(Boolean).join(".");
  const href = URL.createObjectURL(new Blob([JSON.stringify(evaluation, null, 2), "\n"], { type: "application/json" }));
  element("a", { href, download: name }).click();
  unsaved = false;
  const then = evaluation.unfinished ? "To go on later, open this page and choose Load." : "Send that file to whoever gave you this page.";
  byId("summary").textContent = `Your browser is saving ${name}. ${then}`;
}

// load takes the cases that are blank here, and asks before it replaces any others.
async function load(file) {
  const tell = (text, replace) => {
    byId("loaded").textContent = text;
    Object.assign(byId("replace"), { hidden: !replace, onclick: replace });
    byId("close-load").textContent = replace ? "Keep the marks here" : "Close";
    if (!byId("load").open) byId("load").showModal();
    byId("close-load").focus();
  };
  let loaded;
  try {
    loaded = await readEvaluation(review, await file.text());
    if (panellist && nameOf(loaded.evaluator) !== nameOf(panellist)) throw new Error("is another reviewer’s");
  } catch (problem) {
    return tell(`Nothing was loaded: ${file.name} ${problem.message}.`);
  }
  const take = (indexes) => {
    for (const at of indexes) review.shelf.set(at, loaded.cases.get(at));
    drawAllMarks();
  };
  const { fresh, clashing } = compareMarks(review, loaded.cases);
  take(fresh);
  const done = `Loaded the marks of ${count(fresh.length, "case")}.`;
  if (clashing.length === 0) return tell(done);
  tell(`${done} In ${count(clashing.length, "case")}, first ${trial.case_ids[clashing[0]]}, the file and this page differ.`, () => {
    take(clashing);
    tell(`Loaded the marks of ${count(fresh.length + clashing.length, "case")}.`);
  });
}

function wireFiles() {
  byId("open-save").onclick = openSave;
  byId("close-save").onclick = () => byId("save").close();
  byId("save-form").onsubmit = download;
  byId("unfinished").onclick = () => {
    byId("save").close();
    goToUnfinished();
  };
  byId("open-load").onclick = () => byId("load-file").click();
  byId("close-load").onclick = () => byId("load").close();
  onFile(byId("load-file"), load);
  window.onbeforeunload = (event) => {
    if (unsaved && !byId("no-storage").hidden) event.preventDefault();
  };
}
