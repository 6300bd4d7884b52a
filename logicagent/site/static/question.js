// One question: its statement, its blank, how the work is read and, in practice, marks and hints.

import { inputFor } from "./blanks.js";
import { $, $$, TYPING, button, clone, complaint, help, make, showResult } from "./page.js";
import { tableIn, withEntry } from "./state.js";

const STAGES = ["Hint", "Show next step", "Show the answer"];
const TITLES = ["Where to look", "The next step", "The worked answer"];
const TONES = { right: "correct", wrong: "wrong" };
const TICKS = { right: "✓", wrong: "✗" };

/** A field of the state that holds a table. */
export class Table {
  constructor(site, field) {
    Object.assign(this, { site, field });
  }

  all = () => tableIn(this.site.fields[this.field]);
  get = (key) => this.all()[key];
  with = (key, text) => ({ [this.field]: withEntry(this.site.fields[this.field], key, text) });
}

/** A try is "open", "right" or "shown". Whichever of the last two comes first stands. */
export function tally(tries) {
  return tries.length ? `${tries.filter((outcome) => outcome === "right").length} of ${tries.length} right` : "";
}

export class Question {
  stage = 0;
  element = clone("question");
  readBack = $(".read-back", this.element);
  verdict = $(".verdict", this.element);
  hints = $(".hints", this.element);
  hintButton = $(".hinting", this.element);

  /** The work is kept in the table `works`, and the outcome in `tries`, each under `key`. Without a
   * `recipe` there are no marks. `where` has the fields that lead here, for Undo to restore. */
  constructor(site, { blank, recipe = "", works, tries, key, where = {}, onEdit, onTry, onRight = [] }) {
    Object.assign(this, { site, blank, recipe, works, tries, key, where, onEdit, onTry, onRight });
    this.input = inputFor(blank);
    $(".statement", this.element).innerHTML = blank.html;
    this.readBack.before(this.input.element);
    this.verdict.after(...this.input.topics.map(help));
    if (!recipe) for (const control of $$(".controls > :not(.clear)", this.element)) control.remove();
    $(".clear", this.element).onclick = () => this.replace("clearing an answer", undefined);
    this.element.oninput = () => this.edit();
    // The site then calls `refresh`, as it does for "Try again".
    this.element.onsubmit = ({ submitter }) => (this.wish = submitter === this.hintButton ? this.hint : this.check);
  }

  get isAnswered() {
    return !["", this.blank.start.trim()].includes(this.work.trim());
  }

  get hasGaps() {
    return this.blank.shape === "cells" && this.work.split("\n").length < this.blank.cells.length;
  }

  /** Follow the state, which Undo or a link may have changed. */
  refresh(submitted) {
    const kept = this.works.get(this.key);
    if (this.work === undefined || (kept ?? this.blank.start) !== this.work) {
      this.input.write(kept);
      this.changed();
    }
    if (!this.isRead) this.read();
    if (submitted && this.recipe) this.wish?.();
  }

  edit() {
    if (this.input.read() === this.work) return;
    this.site.note(this.works.with(this.key, this.input.read()));
    this.changed();
    this.timer = setTimeout(() => this.read(), TYPING);
  }

  replace(deed, work) {
    this.site.replace(deed, { ...this.where, ...this.works.with(this.key, work) }, [this.works.field, this.key]);
  }

  /** No verdict outlives the text that it was for. A hint stays, as the student is following it. */
  changed() {
    if (this.input.read() === this.work) return;
    clearTimeout(this.timer);
    Object.assign(this, { work: this.input.read(), stage: 0, wish: null, isRead: false });
    this.verdict.replaceChildren();
    this.readBack.classList.add("outdated");
    this.input.point?.([]);
    for (const hint of [...this.hints.children]) {
      if (hint.matches(".passing")) hint.remove();
      hint.classList.add("earlier");
      hint.querySelector("button")?.remove();
    }
    this.drawStage();
    this.onEdit?.();
  }

  drawStage() {
    this.hintButton.textContent = STAGES[Math.min(this.stage, STAGES.length - 1)];
  }

  async ask(job, part, show, extra = {}) {
    const { work, recipe } = this;
    const ifCurrent = (reply) => work === this.work && show(reply);
    await this.site.run(`practice:${job}`, ifCurrent, part, { work, recipe, ...extra });
  }

  read() {
    if (!this.input.point) return;
    const show = ({ lines, faults, right }) => {
      const rows = lines.map(([number, innerHTML], at) => {
        const mark = at < right ? "right" : at === right ? "wrong" : "";
        const tick = make("span", { className: `tick ${mark}`, role: "img", "aria-label": mark }, TICKS[mark] ?? "");
        const margin = this.blank.shape === "formulas" ? make("small", {}, number) : "";
        return make("div", { className: "line" }, typeof right === "number" ? tick : "", margin, make("div", { innerHTML }));
      });
      const title = lines.length ? [make("p", { className: "help" }, "Read as")] : [];
      const unread = ([place, cause]) => complaint(`${this.nameOf(place)} cannot be read: ${cause}`, { className: "warning" });
      this.readBack.replaceChildren(...title, ...rows, ...faults.map(unread));
      this.readBack.classList.remove("outdated");
      this.readBack.scrollTop = (faults.length ? undefined : rows[right]?.offsetTop) ?? this.readBack.scrollHeight;
      this.input.point(faults.length ? faults.map(([place]) => place) : [lines[right]?.[0]]);
      this.isRead = true;
    };
    if (this.isAnswered) return this.ask("read", this.readBack, show, { blank: JSON.stringify(this.blank) });
    this.site.forget(this.readBack);
    show({ lines: [], faults: [] });
  }

  /** Of a cell, or of a line. A proof has its own numbers, and the editor shows no others. */
  nameOf(place) {
    const names = { cells: place, formula: "This", proof: "The tinted line" };
    return place ? (names[this.blank.shape] ?? `Line ${place}`) : "This";
  }

  check() {
    return this.ask("mark", this.verdict, ({ status, headline, html, stage }) => {
      const counts = this.record(status === "right" ? "right" : status === "missing" ? undefined : "open");
      showResult(this.verdict, { verdict: TONES[status] ?? "unknown", headline, html });
      if (status === "right") {
        if (!counts) this.verdict.append(make("p", { className: "help" }, "It does not count, as the worked answer was shown."));
        this.verdict.append(...this.onRight);
        this.hints.replaceChildren();
      }
      Object.assign(this, { stage: Math.max(stage, this.stage), wish: null });
      this.drawStage();
      this.verdict.scrollIntoView({ block: "nearest" });
    });
  }

  hint() {
    const stage = Math.min(this.stage, STAGES.length - 1);
    const show = ({ html, then, seen }) => {
      const isHint = then !== null;
      const box = make("div", { className: isHint ? "hint result" : "hint result passing", innerHTML: html, stage });
      if (isHint) box.prepend(make("h3", {}, TITLES[stage]));
      const isWorking = ["formulas", "proof"].includes(this.blank.shape);
      if (isHint && isWorking && stage === 1) box.append(button("Take this step", () => this.take(then)));
      const before = [...this.hints.children].filter((hint) => hint.stage < stage && !hint.matches(".earlier"));
      this.hints.replaceChildren(...before, box);
      if (isHint) this.record(seen ? "shown" : "open");
      Object.assign(this, { stage: isHint ? stage + 1 : 0, wish: null });
      this.drawStage();
      box.scrollIntoView({ block: "nearest" });
    };
    return this.ask("hint", this.hints, show, { stage: String(stage) });
  }

  take(work) {
    this.replace("taking a step", `${work}\n`);
    this.hints.replaceChildren();
    this.hintButton.focus();
  }

  /** Gives whether the question counts as right. */
  record(outcome) {
    if (outcome && (this.tries.get(this.key) ?? "open") === "open") this.site.note(this.tries.with(this.key, outcome));
    this.onTry?.();
    return this.tries.get(this.key) === "right";
  }
}
