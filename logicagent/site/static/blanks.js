// The input for each shape of blank. Whatever it looks like, it holds the text that `grade` reads.
//
// Each has an `element`, the `topics` of its help, `read()` and `write(text)`, and fires "input" when
// it is edited. One in which anything is typed has `point(places)`, to show where that cannot be read.

import { decorate, markLine } from "./editor.js";
import { button, make } from "./page.js";

let groups = 0; // of radio buttons, each of which needs a name of its own

export const inputFor = (blank) => (blank.shape === "cells" ? cells(blank) : text(blank));

function text({ shape, how, start, kind }) {
  const isOneLine = shape === "formula";
  const field = make(isOneLine ? "input" : "textarea", {
    className: shape === "prose" ? "prose" : "code",
    "aria-label": "Your answer",
  });
  if (!isOneLine) field.rows = shape === "proof" ? 10 : 6;
  if (shape !== "prose") field.dataset.keys = "";
  if (shape === "proof") field.dataset.numbers = "own";
  return {
    element: make("div", {}, make("div", { className: "help", innerHTML: how }), field),
    topics: shape === "prose" ? [] : ["notation", ...({ proof: ["rules"], axioms: ["templates"] }[kind] ?? [])],
    read: () => field.value,
    write(work) {
      field.value = work ?? start;
      if (shape !== "prose") decorate(field);
    },
    point: shape === "prose" ? undefined : ([line]) => isOneLine || markLine(field, line),
  };
}

/** Each cell is a line of the text: its name, and then what it holds. */
function cells(blank) {
  const isTyped = !Object.keys(blank.choices).length;
  const palette = blank.board.length && !isTyped && new Palette(blank);
  const cellFor = (name) => (isTyped ? number(name) : palette ? palette.square(name) : choice(name, blank.choices));
  const all = new Map(blank.cells.map((name) => [name, cellFor(name)]));
  const element = make("div", {}, blank.board.length ? board(blank, all) : table(blank, all));
  if (palette) element.append(palette.element);
  const start = (name) => name && `${name} `;
  return {
    element,
    topics: [],
    read: () => [...all].flatMap(([name, cell]) => (cell.get() ? start(name) + cell.get() : [])).join("\n"),
    write(work = "") {
      // One name may begin another, as "Low" does "Low battery". A line is that of the longest.
      const longestFirst = blank.cells.map(start).sort((a, b) => b.length - a.length);
      const lines = new Map(work.split("\n").map((line) => [longestFirst.find((name) => line.startsWith(name)), line]));
      for (const [name, cell] of all) cell.set(lines.get(start(name))?.slice(start(name).length) ?? "");
      if (palette) palette.draw();
    },
    point: isTyped
      ? (names) => all.forEach(({ element }, name) => element.setAttribute("aria-invalid", names.includes(name)))
      : undefined,
  };
}

function number(name) {
  // A phone's keypad for decimals has no minus sign.
  const element = make("input", {
    className: "number",
    autocomplete: "off",
    inputMode: name ? "text" : "numeric",
    "aria-label": name || "Your answer",
  });
  return { element, get: () => element.value.trim(), set: (value) => (element.value = value) };
}

function choice(name, choices) {
  const group = `group ${groups++}`;
  const radios = Object.keys(choices).map((value) => make("input", { type: "radio", name: group, value }));
  const labels = radios.map((radio) => make("label", {}, radio, choices[radio.value]));
  return {
    element: make("div", { className: "choice", role: "radiogroup", "aria-label": name || "Your answer" }, ...labels),
    get: () => radios.find((radio) => radio.checked)?.value ?? "",
    set: (value) => radios.forEach((radio) => (radio.checked = radio.value === value)),
  };
}

function table({ heading }, all) {
  if (all.has("")) return make("div", { className: "row" }, make("span", {}, "Your answer"), all.get("").element);
  const rows = [...all].map(([name, cell]) => {
    const words = heading.length > 2 ? name.split(" ") : [name];
    return make("tr", {}, ...words.map((word) => make("td", {}, word)), make("td", {}, cell.element));
  });
  const titles = make("tr", {}, ...heading.map((innerHTML) => make("th", { innerHTML, scope: "col" })));
  return make("div", { className: "scrolls" }, make("table", { className: "cells" }, titles, ...rows));
}

function board({ board: rows }, all) {
  const squares = rows.flat().map(({ name, text, style }) => {
    const [cell, corner] = [all.get(name), make("small", {}, name)];
    if (!cell) return make("div", { className: style }, corner, text);
    return make("label", { className: "asked" }, corner, make("span", { className: "sign" }, text), cell.element);
  });
  const element = make("div", { className: "squares", role: "group", "aria-label": "The squares" }, ...squares);
  element.style.setProperty("--columns", rows[0].length);
  return make("div", { className: "scrolls" }, element);
}

/** A square is too small for its choices, so one is selected, and they stand under the board. */
class Palette {
  squares = [];
  group = `group ${groups++}`;
  title = make("span", {});

  constructor({ choices, several }) {
    Object.assign(this, { choices, several });
    this.buttons = Object.keys(choices).map((value) => {
      const words = choices[value] === value ? value : `${choices[value]} ${value}`;
      return button(words, () => this.toggle(value), { value });
    });
    const advice = make("p", { className: "help" }, "Choose a square, and then press what belongs there. Press it again to take it back.");
    this.element = make("div", {}, make("div", { className: "palette" }, this.title, ...this.buttons), advice);
  }

  get selected() {
    return this.squares.find(({ radio }) => radio.checked);
  }

  square(name) {
    const radio = make("input", {
      type: "radio",
      name: this.group,
      checked: !this.squares.length,
      onchange: () => this.draw(),
    });
    const square = { name, radio, values: [], shown: make("b", {}) };
    this.squares.push(square);
    return {
      element: make("span", {}, radio, square.shown),
      get: () => square.values.join(" "),
      set: (text) => (square.values = text.split(" ").filter((value) => Object.hasOwn(this.choices, value))),
    };
  }

  toggle(value) {
    const { selected, several } = this;
    const holds = (other) => selected.values.includes(other);
    selected.values = Object.keys(this.choices).filter((other) =>
      other === value ? !holds(other) : several && holds(other),
    );
    this.draw();
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  draw() {
    for (const { name, radio, values, shown } of this.squares) {
      shown.textContent = values.map((value) => this.choices[value]).join(" ");
      radio.setAttribute("aria-label", `${name} ${values.join(" ")}`.trim());
    }
    this.title.textContent = `At ${this.selected.name}:`;
    for (const control of this.buttons)
      control.setAttribute("aria-pressed", this.selected.values.includes(control.value));
  }
}
