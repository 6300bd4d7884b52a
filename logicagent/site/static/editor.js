// What a field for formulas has around it: line numbers, and buttons for the connectives.

import { button, make } from "./page.js";

const NUMBERED = 3000; // lines of a text, at most
const KEYS = [
  ["¬", "not, or type ~"],
  [" ∧ ", "and, or type &"],
  [" ∨ ", "or, or type |"],
  [" ⇒ ", "implies, or type =>"],
  [" ⇔ ", "if and only if, or type <=>"],
  ["(", "open a bracket"],
  [")", "close a bracket"],
];
const drawn = new WeakMap(); // the text that each field had when its lines were last numbered

export function decorate(field) {
  if (!drawn.has(field)) wrap(field);
  if (field.matches("textarea") && drawn.get(field) !== field.value) {
    // An unseen copy lies under the text and wraps as it does, so each number is beside its line.
    const lines = field.value.split("\n", NUMBERED);
    field.previousSibling.replaceChildren(...lines.map((line) => make("p", {}, line)));
  }
  drawn.set(field, field.value);
}

/** Tint one line of an editor, counted from 1, and no other. */
export function markLine(field, number) {
  [...field.previousSibling.children].forEach((line, at) => line.classList.toggle("faulty", at + 1 === number));
}

function wrap(field) {
  const [typing, focused] = [make("div", { className: "typing" }), field === document.activeElement];
  Object.assign(field, { spellcheck: false, autocomplete: "off" });
  for (const habit of ["autocapitalize", "autocorrect"]) field.setAttribute(habit, "off");
  field.before(typing);
  if (field.matches("textarea")) {
    const lines = make("div", { className: "lines" }, make("div", { "aria-hidden": true }), field);
    typing.append(make("div", { className: "editor", tabIndex: -1 }, lines));
    typing.style.setProperty("--rows", field.rows);
  } else typing.append(field);
  if ("keys" in field.dataset) typing.append(keysFor(field));
  if (focused) field.focus();
}

/** The buttons are no tab stops, since a keyboard has a spelling for each. */
function keysFor(field) {
  const keys = field.dataset.numbers === "own" ? [...KEYS, ["⊥", "false, or type False"]] : KEYS;
  const key = ([sign, title]) => {
    const onmousedown = (event) => event.preventDefault(); // so a phone keeps its keyboard open
    return button(sign.trim(), () => type(field, sign), { title, tabIndex: -1, onmousedown });
  };
  return make("div", { className: "keys" }, ...keys.map(key));
}

function type(field, sign) {
  field.focus();
  const text = /\S$/.test(field.value.slice(0, field.selectionStart)) ? sign : sign.trimStart();
  // Only this older call keeps the field's own Ctrl+Z working.
  if (document.execCommand("insertText", false, text)) return;
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
