// Small helpers for the other files. All of them become one script.

const byId = (id) => document.getElementById(id);
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) made.append(child);
  return made;
}

// Assigning an unchanged value would move the caret.
function fill(field, value = "") {
  if (field.value !== value) field.value = value;
}

// onFile calls use with each file that is chosen in a file input.
function onFile(picker, use) {
  picker.onchange = async () => {
    const [file] = picker.files;
    if (file) await use(file);
    picker.value = ""; // so that the same file can be chosen again
  };
}
