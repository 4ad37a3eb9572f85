// Draws a text as it was written. Every character is kept, in its order, and
// Markdown only decides the typeface: code runs from left to right and never wraps.

const RTL = String.raw`\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}`;
const RTL_LETTER = new RegExp(`[${RTL}]`, "u");
// Right-to-left words, with what may stand between them without ending the phrase.
const RTL_IN_CODE = new RegExp(`([${RTL}](?:[${RTL} \\u200c\\u200d]*[${RTL}])?)`, "u");
const RTL_IN_PROSE = new RegExp(`([${RTL}](?:[${RTL} \\u200c\\u200d\\d.,:!?-]*[${RTL}])?)`, "u");
// Characters that show nothing, or that reorder their neighbours. Joiners and
// direction marks are part of ordinary writing, so they are shown only in code.
const UNSEEN = String.raw`\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u200b\u2028-\u202e\u2060-\u206f\ufeff\u{e0000}-\u{e007f}`;
const UNSEEN_IN_PROSE = new RegExp(`([${UNSEEN}]|\\r(?!\\n|$))`, "u");
const UNSEEN_IN_CODE = new RegExp(`([${UNSEEN}\\u061c\\u200c-\\u200f]|\\r(?!\\n|$))`, "u");
const INLINE_CODE = /((?<!`)`(?!`)[^`]+`(?!`)|(?<!`)``(?!`).+?``(?!`))/;
const LIST_ITEM = /^\s*([-*+•]|\d+[.)])\s/;

// split gives what pattern's one group matches to hit, and the text between to miss.
function split(text, pattern, hit, miss) {
  return text.split(pattern).flatMap((piece, i) => (i % 2 ? hit(piece) : piece ? miss(piece) : []));
}

function unseen(character) {
  const mark = element("span", { className: "unseen" }, element("span", {}, character));
  mark.dataset.code = "U+" + character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return mark;
}

// Each right-to-left phrase is set apart, or f("א", "ב") would swap its arguments.
function leftToRight(text, phrase) {
  return split(text, phrase, (words) => element("bdi", { dir: "rtl" }, words), (rest) => rest);
}

// Latin text is set apart with its signs, or the ");" of f(x); would jump in front of it.
function rightToLeft(text) {
  const latin = (run) => {
    if (!/[a-z]/i.test(run)) return run;
    // The sentence keeps its own full stop, list marker and unmatched brackets.
    let start = run.match(/^(\s*([-*+>]|#+|\d+[.)])?\s|[.,:]\s)?\s*/)[0].length;
    let end = run.length;
    while (" .,:!?".includes(run[end - 1])) end--;
    if (run[start] === "(" && !run.includes(")")) start++;
    if (run[end - 1] === ")" && !run.includes("(")) end--;
    return [run.slice(0, start), element("bdi", { dir: "ltr" }, run.slice(start, end)), run.slice(end)];
  };
  return split(text, /([ -~]+)/, latin, (rest) => rest);
}

const codeNodes = (text) => split(text, UNSEEN_IN_CODE, unseen, (rest) => leftToRight(rest, RTL_IN_CODE));

function proseNodes(line, dir) {
  const words = (text) => (dir === "rtl" ? rightToLeft(text) : leftToRight(text, RTL_IN_PROSE));
  const code = (text) => element("code", { dir: "ltr" }, codeNodes(text));
  const nodes = split(line, INLINE_CODE, code, (text) => split(text, UNSEEN_IN_PROSE, unseen, words));
  return /^#{1,6} /.test(line) ? element("strong", {}, nodes) : nodes;
}

// Code without a fence: a diff, a table, or lines that are indented or end as statements do.
function looksLikeCode(paragraph) {
  const some = (pattern) => paragraph.some((line) => pattern.test(line));
  if (some(/^(@@ |diff --git |\+\+\+ )/) || (some(/^\+/) && some(/^-(?!--)/))) return true;
  if (some(/^(\$ |>>> |#!|\s*\|.*\|\s*$)/) || some(/([{}]|[\])]\s?;)\s*$/)) return true;
  return !some(LIST_ITEM) && some(/^( {2}|\t)/);
}

// kindsOf says of each line whether it is "code", or prose that runs "ltr" or "rtl".
function kindsOf(lines) {
  const kinds = [];
  let fence = "";
  let paragraph = [];
  const endParagraph = () => {
    const code = looksLikeCode(paragraph);
    for (const line of paragraph) {
      const firstLetter = line.replace(new RegExp(INLINE_CODE, "g"), "").match(/\p{L}/u)?.[0] ?? "";
      kinds.push(code ? "code" : RTL_LETTER.test(firstLetter) ? "rtl" : "ltr");
    }
    paragraph = [];
  };
  for (const line of lines) {
    const [, marker, after] = line.match(/^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})([^`]*)$/) ?? [];
    if (fence || marker) {
      endParagraph();
      kinds.push("code");
      const closes = fence && marker?.startsWith(fence) && !after.trim();
      fence = closes ? "" : fence || marker;
    } else if (line.trim()) {
      paragraph.push(line);
    } else {
      endParagraph();
      kinds.push("blank");
    }
  }
  endParagraph();
  return joinBlanks(kinds);
}

// A blank line goes with the prose before it, or else with whatever follows it.
function joinBlanks(kinds) {
  for (let i = 1; i < kinds.length; i++) {
    if (kinds[i] === "blank" && kinds[i - 1] !== "code") kinds[i] = kinds[i - 1];
  }
  for (let i = kinds.length - 1; i >= 0; i--) {
    if (kinds[i] === "blank") kinds[i] = kinds[i + 1] ?? "ltr";
  }
  return kinds;
}

function drawAsWritten(target, text) {
  const lines = text.split("\n");
  const kinds = kindsOf(lines);
  let block;
  target.replaceChildren();
  lines.forEach((line, i) => {
    const kind = kinds[i];
    if (kind === kinds[i - 1]) {
      block.append("\n");
    } else {
      block = kind === "code" ? element("pre", { dir: "ltr" }) : element("div", { className: "lines", dir: kind });
      target.append(i > 0 ? "\n" : "", block);
    }
    for (const node of [kind === "code" ? codeNodes(line) : proseNodes(line, kind)].flat()) block.append(node);
  });
}

// The HTML was rendered by evolve from Markdown with raw HTML, links and
// images switched off; the page's policy would stop them even so.
function drawFormatted(target, html) {
  target.innerHTML = html;
  for (const block of target.children) block.dir = "auto";
  for (const code of target.querySelectorAll("code")) code.replaceWith(element("code", {}, codeNodes(code.textContent)));
  for (const code of target.querySelectorAll("pre, code")) code.dir = "ltr";
}

function drawText(target, { text, html }, formatted) {
  if (formatted && html) drawFormatted(target, html);
  else drawAsWritten(target, text);
  target.scrollTo(0, 0);
}
