// A teacher's assignments: each is one page of questions, whose answers are saved as files.

import { $, $$, button, clone, make } from "./page.js";
import { Question, Table, tally } from "./question.js";

export default function sheet(site, root) {
  const { sheets } = site.manifest;
  const [summary, checking] = [$(".summary", root), $(".checking", root)];
  const tries = new Table(site, "marks");
  let shown, parts, typed; // the assignment on show, its questions, and those that are answered here
  let id, student; // whose problems are on show: folded, and as it was typed
  let latest, wishesToSave;

  function open(assignment) {
    shown = assignment;
    parts = shown.questions.map(part);
    typed = parts.filter(({ field }) => field);
    $("h2", root).textContent = shown.title;
    $(".identity", root).hidden = parts.every(({ blank }) => blank);
    const isMarked = parts.some(({ marked }) => marked);
    [$(".with-marks", root).hidden, $(".without-marks", root).hidden] = [!isMarked, isMarked];
    $(".parts", root).replaceChildren(...parts.map(({ element }) => element));
    summary.replaceChildren();
  }

  function part(published) {
    const { name, points, text, file, field, blank } = published;
    const element = clone("part");
    const [heading, body] = [$("h3", element), $(".body", element)];
    element.setAttribute("aria-label", name);
    heading.append(name, " ", make("small", {}, `${points} point${points === 1 ? "" : "s"}`));
    $(".result", element).innerHTML = text;
    if (!field) body.append(make("div", { className: "result", innerHTML: blank.html }));
    for (const spot of $$(".file", element)) spot.textContent = file;
    [$(".own-file", element).hidden, $(".saved-file", element).hidden] = [Boolean(field), !(field && file)];
    return { ...published, element, heading, body };
  }

  /** Work on a drawn problem is kept under the id for which it was drawn. */
  async function pose(part, id, submitted) {
    const key = `${part.field} ${id}`;
    const recipe = JSON.stringify({ ...part.recipe, student: id });
    const show = (blank) => {
      const kept = { works: new Table(site, part.field), tries, key };
      const events = { onEdit: () => summary.replaceChildren(), onTry: drawTally };
      part.question = new Question(site, { blank, recipe: part.marked ? recipe : "", ...kept, ...events });
      part.body.replaceChildren(part.question.element);
    };
    if (part.question?.key !== key) {
      part.question = undefined;
      site.forget(part.body);
      const waiting = id ? "Drawing your problem…" : "Give your id at the top of the page to see this problem.";
      if (part.blank) show(part.blank);
      else part.body.replaceChildren(make("p", { className: "help" }, waiting));
      if (id) await site.run("practice:pose", show, part.body, { recipe });
    }
    part.question?.refresh(submitted);
  }

  function drawTally() {
    $(".tally", root).value = tally(parts.flatMap(({ question }) => (question && tries.get(question.key)) || []));
  }

  async function save() {
    if (typed.some(({ question }) => !question)) {
      const toId = ["Give your id first. ", button("Go to it", () => $("[name=student]").focus())];
      const why = id ? ["Some of your problems are not drawn yet. Try again."] : toId;
      return summary.replaceChildren(make("p", { className: "warning" }, ...why));
    }
    const answer = ({ name, file, question }) => [name, file, question?.blank, question?.isAnswered ? question.work : ""];
    const answers = () => JSON.stringify(typed.map(answer));
    const sent = { title: shown.title, names: JSON.stringify(shown.labels), student, answers: answers() };
    await site.run("sheet:hand_in", (reply) => answers() === sent.answers && offer(reply), summary, sent);
  }

  /** The files are saved at once, unless some answer cannot be read. */
  function offer({ files, unread }) {
    const goTo = ({ name, heading }) => button(name, () => heading.focus());
    const fault = (part) => make("p", { className: "error" }, goTo(part), ` cannot be read: ${unread[part.name]}.`);
    const faults = parts.filter(({ name }) => Object.hasOwn(unread, name)).map(fault);
    const lacking = (what, lacks) => {
      const buttons = typed.filter(({ question }) => lacks(question)).flatMap((part) => [" ", goTo(part)]);
      return buttons.length ? make("p", { className: "warning" }, what, ...buttons) : "";
    };
    const saved = shown.files.filter((file) => files[file]);
    const links = saved.map((file) => {
      const href = URL.createObjectURL(new Blob([files[file]], { type: "application/octet-stream" }));
      const words = `Download ${file}${faults.length ? " all the same" : ""}`;
      return make("a", { href, download: file.split("/").at(-1) }, words);
    });
    const due = new Set([...saved, ...parts.filter(({ field }) => !field).map(({ file }) => file)]);
    summary.replaceChildren(
      ...faults,
      lacking("Not answered:", ({ isAnswered }) => !isAnswered),
      lacking("Not all filled in:", ({ isAnswered, hasGaps }) => isAnswered && hasGaps),
      make("p", { className: "controls" }, ...links),
      due.size ? make("p", {}, `Nothing has been sent to your teacher. Hand in ${new Intl.ListFormat("en").format(due)}.`) : "",
    );
    if (!faults.length && links.length === 1) links[0].click(); // a browser may block a second
    summary.scrollIntoView({ block: "nearest" });
  }

  $("[name=assignment]").append(...sheets.map(({ title }) => new Option(title)));
  $(".chooser", root).hidden = sheets.length < 2;
  $(".foot form", root).onsubmit = () => (wishesToSave = true);

  return async (submitted) => {
    const [turn, saves] = [(latest = Symbol()), submitted && wishesToSave];
    wishesToSave = false;
    const chosen = sheets.find(({ title }) => title === site.fields.assignment) ?? sheets[0];
    site.note({ assignment: chosen.title }); // as the last one may have left the site
    if (chosen !== shown) open(chosen);
    const posing = typed.filter(({ blank }) => blank).map((part) => pose(part, "", submitted));
    const drawn = typed.filter(({ blank }) => !blank);
    let given = "";
    if (drawn.length && site.fields.student.trim()) await site.run("sheet:identify", (reply) => (given = reply.id), checking);
    else site.forget(checking);
    if (turn !== latest) return; // a later refresh has taken over
    if (given !== id) summary.replaceChildren();
    [id, student] = [given, given && site.fields.student];
    await Promise.all([...posing, ...drawn.map((part) => pose(part, id, submitted))]);
    drawTally();
    if (saves) await save();
  };
}
