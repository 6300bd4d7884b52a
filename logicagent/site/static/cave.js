// The cave: watch the agent or play, draw a cave, edit the axioms, and ask at any step.

import { Drawing } from "./drawing.js";
import { $, $$, make, showResult } from "./page.js";
import { Stage } from "./stage.js";

const BRUSHES = [["Pit", "P"], ["Wumpus", "W"], ["Gold", "G"], ["Start", "A"], ["Erase", "."]];
const ANEW = { moves: "", labels: "", quizzes: "", review: "", step: "0", square: "" };

export default function cave(site, root) {
  const onDraw = (deed, cave) => site.replace(deed, { cave, ...ANEW });
  const drawing = new Drawing($(".drawing", root), onDraw, { brushes: BRUSHES, start: "A", mix: true });
  const stage = new Stage($(".stage", root), looked, press);
  const controls = $$("[data-key]", root);
  const keys = controls.map(({ dataset, textContent }) => [dataset.key.toUpperCase(), textContent]);
  const playing = () => site.fields.mode === "play";
  const moves = () => site.fields.moves.split(" ").filter(Boolean);
  let over = false; // whether the game on show has ended
  let quizzed; // the quiz on show, whose ticks stay until there is another

  /** A finished game can be reviewed at any step. One that is going on hides the truth. */
  function looked({ step, square, truth }) {
    if (playing() && !over) return site.note({ square });
    const name = playing() ? "review" : "step";
    const moved = String(step) !== site.fields[name];
    site.note({ [name]: String(step), square, truth: truth ? "on" : "" });
    if (moved) ask();
  }

  /** Each move keeps the labels that were given before it, for the quiz's total. */
  function play(next, deed) {
    const given = [...moves().map((_, at) => site.fields.quizzes.split("\n")[at] ?? ""), site.fields.labels];
    const quizzes = given.slice(0, next.length).join("\n");
    const labels = deed ? "" : (given[next.length] ?? "");
    site.replace(deed, { moves: next.join(" "), labels, quizzes, review: "", square: "" });
  }

  function ask() {
    const part = $("#answer");
    if (site.fields.formula.trim()) return site.run("cave:ask", (reply) => showResult(part, reply), part);
    site.forget(part);
    showResult(part);
  }

  function press(key) {
    const control = playing() && controls.find(({ dataset }) => dataset.key === key.toLowerCase());
    if (control) control.click();
    return Boolean(control);
  }

  function watch({ page, stuck }) {
    $("#stuck").hidden = !stuck;
    const { square, truth, review } = site.fields;
    const step = playing() ? review || moves().length : site.fields.step;
    stage.show(page, { step, square, truth: Boolean(truth), blind: false });
  }

  function showGame(reply) {
    const { page, quiz, hint, score, total, results, played } = reply;
    // Keys that were pressed before the end was known are no moves.
    if (reply.over && played !== site.fields.moves) return site.change({ moves: played });
    over = Boolean(reply.over);
    if (over) watch(reply);
    else stage.show(page, { step: moves().length, square: site.fields.square, blind: true, keys });
    $("#game").replaceChildren(...results.map((result) => showResult(make("div", { className: "result" }), result)));
    showResult($("#hint div"), { html: hint });
    [$("#hint").hidden, $("#quiz").hidden, $("#stuck").hidden] = [!hint, !quiz, true];
    [$("#score").value, $("#total").value] = [score, total];
    for (const action of $$("#actions button")) action.disabled = over;
    const asking = JSON.stringify([played, quiz]);
    if (asking !== quizzed) showQuiz(quiz ?? []);
    quizzed = asking;
  }

  function showQuiz(squares) {
    const box = (value) => make("label", { className: "check" }, make("input", { type: "checkbox", value }), value);
    const square = ([name, labels]) => make("fieldset", {}, make("legend", {}, name), ...labels.map(box));
    $("#quiz div").replaceChildren(...squares.map(square));
  }

  /** A job whose reply is new text for some fields. */
  async function fill(job, deed, part, extra, also) {
    const take = ({ warnings, ...fields }) => site.replace(deed, { ...fields, ...also });
    if (await site.run(job, take, part, extra)) site.forget(part);
  }

  const generate = (job, extra) => fill(job, "making a cave", $("#made"), extra, ANEW);
  $("#generate").onsubmit = (event) => {
    event.stopPropagation();
    event.preventDefault();
    generate("cave:generate");
  };
  $("#dice").onclick = () => generate("cave:pick", { seed: String(Math.floor(Math.random() * 10000)) });
  $("#textbook").onclick = () => fill("cave:rules", "filling in the axioms", $("#filled"));
  $("[name=cave]").oninput = ({ target }) => site.replace(site.fields.moves && "editing the cave", { cave: target.value, ...ANEW });
  $("#quiz").onsubmit = () => {
    const ticked = (set) => $$(":checked", set).map((box) => box.value).join(" ") || "none";
    site.note({ labels: $$("#quiz fieldset").map(ticked).join(";") });
    $("#actions .main").focus({ preventScroll: true }); // as the quiz is about to go
  };
  for (const action of $$("#actions button")) action.onclick = () => play([...moves(), action.value]);
  $("#back").onclick = () => play(moves().slice(0, -1));
  $("#restart").onclick = () => play([], "restarting the game");

  return async () => {
    drawing.draw(site.fields.cave);
    $("#rules").open ||= Boolean(site.fields.axioms);
    const [job, show] = playing() ? ["cave:play", showGame] : ["cave:watch", watch];
    if (await site.run(job, show, stage.root)) await ask();
  };
}
