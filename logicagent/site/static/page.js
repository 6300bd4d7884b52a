// The page's elements: fields that show the state, and the display of replies and errors.

import { decorate } from "./editor.js";

export const TYPING = 250; // milliseconds without a key, after which what was typed is put to Python
const SMALLEST = 0.6; // of its size, to which a table may shrink

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Strings among the children become text, never markup. A property with a hyphen in its name, such
 * as "aria-label" or "data-live", is an attribute, and so is `role`. */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children);
  return element;
}

export const button = (text, onclick, more) => make("button", { type: "button", onclick, ...more }, text);
export const clone = (template) => document.importNode($(`template#${template}`).content.firstElementChild, true);
export const help = (topic) => clone(`help-${topic}`);
const named = (name) => $$("input, select, textarea").filter((field) => field.name === name);
export const valueOf = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);

/** Whether the field of this name could show the text: a choice must be one of those on offer. */
export function fits(name, text) {
  const choices = named(name).flatMap((field) => (field.type === "radio" ? field : [...(field.options ?? [])]));
  return typeof text === "string" && (!choices.length || choices.some((choice) => choice.value === text));
}

/** Make every field show its text, and hide each part whose `data-when` does not hold. */
export function drawFields(fields) {
  for (const field of $$("input, select, textarea")) {
    if (!Object.hasOwn(fields, field.name)) continue;
    const text = fields[field.name];
    if (["radio", "checkbox"].includes(field.type)) field.checked = text === field.value;
    else if (field.value !== text) field.value = text;
  }
  for (const part of $$("[data-when]")) {
    const [name, value] = part.dataset.when.split("=");
    part.hidden = fields[name] !== value;
  }
  $$("textarea[name], [data-keys]").forEach(decorate);
}

/** Python's own markup, in which it has escaped all that a user wrote. */
export function showResult(element, { verdict = "", headline, html = "" } = {}) {
  element.innerHTML = (headline ? `<div class="headline">${headline}</div>` : "") + html;
  element.dataset.verdict = verdict;
  element.scrollTo(0, 0);
  return element;
}

/** A table that is wider than its result shrinks to fit. If it would be too small to read, it
 * scrolls, and says so. */
export function fitTables(root) {
  const tables = $$("table", root).filter((table) => table.closest(".result")?.clientWidth);
  for (const table of tables) {
    table.style.zoom = "";
    if (table.parentNode.matches(".wide")) table.parentNode.replaceWith(table);
  }
  const room = (table) => table.closest(".result").getBoundingClientRect().right - table.getBoundingClientRect().left;
  const scales = tables.map((table) => room(table) / table.offsetWidth);
  tables.forEach((table, at) => {
    if (scales[at] > 0.995 * (parseFloat(getComputedStyle(table).zoom) || 1)) return;
    table.style.zoom = Math.max(SMALLEST, scales[at] - 0.03); // borders do not shrink
    if (scales[at] >= SMALLEST) return;
    const scroller = make("div", { className: "wide", tabIndex: 0 });
    table.before(scroller);
    scroller.append(table);
  });
}

/** A message's first line is its cause. The rest is an excerpt, with a mark under the fault. */
export function complaint(message, properties) {
  const [cause, ...excerpt] = message.split("\n");
  return make("div", properties, cause, excerpt.length ? make("pre", {}, excerpt.join("\n")) : "");
}

/** Show a reply's warnings and its error, and give their elements. An error stands under its field,
 * or else in the place for problems that is nearest to `part`. */
export function showProblems(part, { error, warnings = [] }, retry) {
  const boxes = warnings.map((warning) => make("p", { className: "warning" }, warning));
  const field = error && fieldOf(error);
  if (error) {
    const message = field?.matches("input") ? error.message.replace(/^line 1, c/, "C") : error.message.replace(/^line/, "Line");
    const box = complaint(message, { className: "error", role: "alert" });
    if (error.retry) box.append(" ", button("Try again", retry));
    boxes.push(box);
  }
  let around = part;
  while (around && !around.matches("main") && !$(".problem", around)) around = around.parentElement;
  const spot = around && $(".problem", around);
  if (spot) spot.append(...boxes);
  else part.before(...boxes);
  if (field) {
    const box = Object.assign(boxes.at(-1), { field, onclick: () => pointAt(error) });
    field.setAttribute("aria-invalid", true);
    (field.closest(".row") ?? field.closest("label") ?? field.closest(".typing") ?? field).after(box);
    for (const details of $$("details")) details.open ||= details.contains(field);
  }
  return boxes;
}

export function clearProblems(boxes) {
  for (const box of boxes.splice(0)) {
    box.field?.removeAttribute("aria-invalid");
    box.remove();
  }
}

const fieldOf = ({ field }) => field && named(field).find((each) => !each.closest("[hidden]"));

/** Select the faulty character or, with no column, the line. */
export function pointAt(place) {
  const field = fieldOf(place);
  field?.focus();
  if (!field?.setSelectionRange || field.selectionStart === null || !place.line) return;
  const lines = field.value.split("\n");
  const line = [...(lines[place.line - 1] ?? "")]; // Python counts code points
  const begin = lines.slice(0, place.line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  const offset = (column) => begin + line.slice(0, column).join("").length;
  field.setSelectionRange(offset((place.column ?? 1) - 1), offset(place.column ?? line.length));
  field.closest(".lines")?.firstChild.children[place.line - 1]?.scrollIntoView({ block: "nearest" });
}
