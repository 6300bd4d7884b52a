// A teacher's assignments: each is one page of questions, whose answers are saved as files.

import { $, button, make } from "./page.js";
import { Question, Table, tally } from "./question.js";

const listed = (names) => new Intl.ListFormat("en").format(names);

export default function sheet(site, root) {
  const sheets = site.manifest.sheets.map((published) => new Sheet(site, published));
  const options = sheets.map(({ title }) => new Option(title));
  const chooser = make(
    "label",
    { hidden: sheets.length < 2 },
    "Assignment",
    make("select", { name: "assignment" }, ...options),
  );
  const identity = make(
    "form",
    { className: "identity" },
    make("p", {}, "Some problems are drawn for you alone. Give your student id just as your teacher has it."),
    make(
      "div",
      { className: "row" },
      make("label", {}, "Your id", make("input", { name: "student", autocapitalize: "off", spellcheck: false })),
      make("button", { className: "main" }, "Draw my problems"),
    ),
  );
  root.append(
    make(
      "div",
      { className: "sheet" },
      make("div", { className: "paper" }, chooser, ...sheets.map(({ element }) => element)),
    ),
  );

  return (submitted) => {
    const chosen = sheets.find(({ title }) => title === site.fields.assignment) ?? sheets[0];
    for (const { element } of sheets) element.hidden = element !== chosen.element;
    if (chosen.isDrawn && !chosen.element.contains(identity)) $("h2", chosen.element).after(identity);
    site.draw();
    chosen.refresh(submitted);
  };
}

class Sheet {
  student = ""; // whose problems are on show
  summary = make("div", { className: "summary", role: "status" });
  score = make("output", { className: "tally" });
  checking = make("div", {}); // the part of the page that waits for the id to be read

  constructor(site, { title, files, labels, questions }) {
    Object.assign(this, { site, title, files, labels });
    this.tries = new Table(site, "marks");
    this.parts = questions.map((published) => this.part(published));
    this.isDrawn = questions.some(({ blank }) => !blank);
    const isMarked = questions.some(({ marked }) => marked);
    const opening = isMarked
      ? "Check each answer as often as you like, or ask for a hint."
      : "This page checks only that each answer can be read, not that it is right. When you have finished, save your answers at the foot of the page, and hand them in.";
    const saving = make(
      "form",
      { onsubmit: () => (this.wishesToSave = true) },
      make("button", { className: "main" }, "Save my answers"),
      this.score,
    );
    const foot = make("section", { className: "foot" }, saving, make("div", { className: "problem" }), this.summary);
    const head = [
      make("h2", {}, title),
      make("div", {}, make("div", { className: "problem" }), this.checking),
      make("p", {}, `${opening} Your work stays in this browser.`),
    ];
    this.element = make("article", {}, ...head, ...this.parts.map(({ element }) => element), foot);
  }

  part(published) {
    const { name, points, text, file, field, blank } = published;
    const heading = make(
      "h3",
      { tabIndex: -1 },
      name,
      " ",
      make("small", {}, `${points} point${points === 1 ? "" : "s"}`),
    );
    const body = make("div", {});
    const element = make(
      "section",
      { "aria-label": name },
      heading,
      make("div", { className: "result", innerHTML: text }),
      make("div", { className: "problem" }),
      body,
    );
    if (!field) {
      const handing = make(
        "p",
        { className: "warning" },
        `This is not answered on the page. Write the file ${file} yourself, and hand it in too.`,
      );
      body.append(make("div", { className: "result", innerHTML: blank.html }), handing);
    } else if (file) element.append(make("p", { className: "help" }, `This answer is saved as ${file}.`));
    return { ...published, element, heading, body };
  }

  async refresh(submitted) {
    const { site } = this;
    const wishesToSave = submitted && this.wishesToSave;
    this.wishesToSave = false;
    const typed = this.parts.filter(({ field }) => field);
    const drawing = typed.filter(({ blank }) => blank).map((part) => this.pose(part, "", submitted));
    const turn = (this.turn = Symbol());
    let id = "";
    if (this.isDrawn && site.fields.student.trim())
      await site.run("sheet:identify", (reply) => (id = reply.id), this.checking);
    else site.forget(this.checking);
    if (turn !== this.turn) return; // a later refresh has taken over
    if (id !== this.id) this.summary.replaceChildren();
    Object.assign(this, { id, student: id && site.fields.student });
    drawing.push(...typed.filter(({ blank }) => !blank).map((part) => this.pose(part, id, submitted)));
    await Promise.all(drawing);
    this.drawTally();
    if (wishesToSave) await this.save(typed);
  }

  /** Work on a drawn problem is kept under the id for which it was drawn. */
  async pose(part, id, submitted) {
    const { site, tries } = this;
    const key = `${part.field} ${id}`;
    const recipe = JSON.stringify({ ...part.recipe, student: id });
    const show = (blank) => {
      const events = { onEdit: () => this.summary.replaceChildren(), onTry: () => this.drawTally() };
      part.question = new Question(site, {
        blank,
        recipe: part.marked ? recipe : "",
        works: new Table(site, part.field),
        tries,
        key,
        ...events,
      });
      part.body.replaceChildren(part.question.element);
    };
    if (part.question?.key !== key) {
      part.question = undefined;
      site.forget(part.body);
      if (part.blank) show(part.blank);
      else
        part.body.replaceChildren(
          make(
            "p",
            { className: "help" },
            id ? "Drawing your problem…" : "Give your id at the top of the page to see this problem.",
          ),
        );
      if (id) await site.run("practice:pose", show, part.body, { recipe });
    }
    part.question?.refresh(submitted);
  }

  drawTally() {
    this.score.textContent = tally(
      this.parts.flatMap(({ question }) => (question && this.tries.get(question.key)) || []),
    );
  }

  async save(typed) {
    if (typed.some(({ question }) => !question)) {
      const why = this.id ? "Some of your problems are not drawn yet. Try again." : "Give your id first. ";
      const toId = this.id ? [] : [button("Go to it", () => $("[name=student]").focus())];
      return this.summary.replaceChildren(make("p", { className: "warning" }, why, ...toId));
    }
    const answers = () =>
      JSON.stringify(
        typed.map(({ name, file, question }) => [
          name,
          file,
          question?.blank,
          question?.isAnswered ? question.work : "",
        ]),
      );
    const sent = { title: this.title, names: JSON.stringify(this.labels), student: this.student, answers: answers() };
    await this.site.run(
      "sheet:hand_in",
      (reply) => answers() === sent.answers && this.offer(typed, reply),
      this.summary,
      sent,
    );
  }

  /** The files are saved at once, unless some answer cannot be read. */
  offer(typed, { files, unread }) {
    const faults = this.parts.filter(({ name }) => Object.hasOwn(unread, name));
    const goTo = ({ name, heading }) => button(name, () => heading.focus());
    const lines = faults.map((part) =>
      make("p", { className: "error" }, goTo(part), ` cannot be read: ${unread[part.name]}.`),
    );
    const lacking = {
      "Not answered: ": typed.filter(({ question }) => !question.isAnswered),
      "Not all filled in: ": typed.filter(({ question }) => question.isAnswered && question.hasGaps),
    };
    for (const [what, parts] of Object.entries(lacking)) {
      if (parts.length)
        lines.push(make("p", { className: "warning" }, what, ...parts.flatMap((part) => [goTo(part), " "])));
    }
    const saved = this.files.filter((file) => files[file]);
    const links = saved.map((file) => {
      const href = URL.createObjectURL(new Blob([files[file]], { type: "application/octet-stream" }));
      return make(
        "a",
        { href, download: file.split("/").at(-1) },
        `Download ${file}${faults.length ? " all the same" : ""}`,
      );
    });
    const own = this.parts.filter(({ field }) => !field).map(({ file }) => file);
    const due = [...new Set([...saved, ...own])];
    const handing = due.length ? `Nothing has been sent to your teacher. Hand in ${listed(due)}.` : "";
    this.summary.replaceChildren(...lines, make("p", { className: "controls" }, ...links), make("p", {}, handing));
    if (!faults.length && links.length === 1) links[0].click(); // a browser may block a second
    this.summary.scrollIntoView({ block: "nearest" });
  }
}
