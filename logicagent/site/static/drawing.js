// A map to paint on. It only edits the map's text, which Python reads.

import { button, make } from "./page.js";

const LARGEST = 16; // squares across or down; a larger map is edited as text
const TONES = { P: "pit", W: "wumpus", G: "gold", A: "start", S: "start", "#": "wall", "-": "wumpus" };

export class Drawing {
  /** Each of `brushes` is [name, sign or a function that gives it]. With `mix`, signs can share a
   * square. The sign `start` stands on one square only. `onDraw` takes the deed and the new text. */
  constructor(root, onDraw, { brushes, start, mix }) {
    Object.assign(this, { root, onDraw, start, mix, brush: brushes[0][1], at: 0 });
    const palette = brushes.map(([name, sign], index) => {
      const onclick = ({ target }) => {
        this.brush = sign;
        for (const each of palette) each.setAttribute("aria-pressed", each === target);
      };
      return button(name, onclick, { "aria-pressed": !index });
    });
    this.sides = ["Columns", "Rows"].map((name) =>
      make("input", { type: "number", min: 1, max: LARGEST, "aria-label": name, onchange: () => this.resize() }),
    );
    this.board = make("div", { className: "board", onkeydown: (event) => this.move(event) });
    const sides = make("div", { className: "sides" }, this.sides[0], "×", this.sides[1]);
    root.append(make("div", { className: "brushes" }, ...palette), this.board, sides);
  }

  draw(text = this.text) {
    if (text !== this.text) this.cropped = new Map(); // by place, squares that a smaller size cut off
    this.text = text;
    const rows = text.trim().split(/\s*\n\s*/).map((row) => row.split(/\s+/));
    const [width, height] = [rows[0].length, rows.length];
    const drawable = (row) => row.length === width && row.every((cell) => /^([A-Z#]+|[-+.\d]+)$/i.test(cell));
    this.root.hidden = Math.max(width, height) > LARGEST || !rows.every(drawable);
    if (this.root.hidden) return;
    const focused = this.board.contains(document.activeElement);
    [this.cells, this.width] = [rows.flat(), width];
    [this.sides[0].value, this.sides[1].value] = [width, height];
    this.at = Math.min(this.at, this.cells.length - 1);
    this.board.style.setProperty("--columns", width);
    this.board.replaceChildren(
      ...this.cells.map((cell, index) => {
        const sign = cell === "." ? "" : cell;
        const square = `[${(index % width) + 1},${height - Math.floor(index / width)}]`;
        return button(sign, () => this.paint(index), {
          className: sign && (TONES[sign[0]] ?? "gold"),
          "aria-label": `${square} ${sign || "empty"}`,
          tabIndex: index === this.at ? 0 : -1,
        });
      }),
    );
    if (focused) this.board.children[this.at].focus();
  }

  /** Painting a square again takes the sign away. */
  paint(index) {
    const sign = this.brush.call?.() ?? this.brush;
    const without = (cell) => cell.replace(sign, "") || ".";
    const cells = sign === this.start ? this.cells.map(without) : [...this.cells];
    const old = cells[index];
    if (!this.mix || sign === ".") cells[index] = old === sign ? "." : sign;
    else cells[index] = old.includes(sign) ? without(old) : old.replace(".", "") + sign;
    this.at = index;
    this.save("painting a square", this.width, cells.length / this.width, (x, y) => cells[y * this.width + x]);
  }

  /** The bottom left corner stays where it is, and squares that were cut off come back. */
  resize() {
    const side = ({ value }) => Math.max(1, Math.min(LARGEST, Math.round(value) || 1));
    const [[width, height], rows] = [this.sides.map(side), this.cells.length / this.width];
    this.cells.forEach((cell, at) => this.cropped.set(`${at % this.width},${rows - Math.floor(at / this.width)}`, cell));
    const stays = (x, y) => x < this.width && height - y <= rows;
    const hasStart = this.cells.some((cell) => cell.includes(this.start));
    this.save("resizing the map", width, height, (x, y) => {
      const cell = this.cropped.get(`${x},${height - y}`) ?? ".";
      return (hasStart && !stays(x, y) ? cell.replace(this.start, "") : cell) || ".";
    });
  }

  save(deed, width, height, cell) {
    const row = (_, y) => Array.from({ length: width }, (_, x) => cell(x, y)).join(" ");
    this.text = Array.from({ length: height }, row).join("\n");
    this.onDraw(deed, this.text);
  }

  move(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.width, ArrowDown: this.width }[event.key];
    if (!step) return;
    event.preventDefault();
    if (this.cells[this.at + step]) this.at += step;
    this.draw();
  }
}
