// Practice: drawn problems of every kind, one at a time, with a tally.

import { $, button, make } from "./page.js";
import { Question, Table, tally } from "./question.js";

const TITLES = {
  entailment: "Entailment",
  validity: "Validity",
  count: "Count the models",
  model: "Find a model",
  "truth-table": "Truth table",
  cnf: "Convert to CNF",
  dnf: "Convert to DNF",
  proof: "Write a proof",
  labels: "Label a cave",
  values: "Value iteration",
  policy: "Find a policy",
  resolution: "Entailment by resolution",
  dpll: "Entailment by DPLL",
  forward: "Forward chaining",
  backward: "Backward chaining",
};

const PAGE = `
  <div class="picking">
    <label class="kind">Kind <select name="kind"></select></label>
    <label>Difficulty <select name="difficulty"></select></label>
    <label class="number">Number <input name="number" inputmode="numeric" autocomplete="off" data-live></label>
    <button class="previous">Previous</button>
    <button class="next">Next problem</button>
    <p class="tally"><output></output> <button title="Start the tally again">Reset</button></p>
  </div>
  <div class="sheet" role="region" aria-label="The problem">
    <p class="warning" data-when="released=on" hidden>The problems have changed since this exercise was saved or linked to. This one is of the same kind, but is not the same problem.</p>
    <div class="problem"></div>
    <div class="posed"><p class="help">The problem appears once Python has loaded.</p></div>
    <p class="help scoring">Try as often as you like. A problem counts once you get it right, unless its worked answer was shown first.</p>
  </div>`;

export default function practice(site, root) {
  root.innerHTML = PAGE;
  const [works, tries] = [new Table(site, "works"), new Table(site, "tries")];
  const { choices } = site.manifest;
  let question;

  function move(step) {
    const number = /^\d+$/.test(site.fields.number.trim()) ? BigInt(site.fields.number) + BigInt(step) : 1;
    site.change({ number: String(number < 1 ? 1 : number), released: "" });
  }

  function drawTally() {
    $(".tally output", root).textContent = tally(Object.values(tries.all()));
    $(".tally", root).hidden = !$(".tally output", root).textContent;
  }

  function pose(blank, recipe, where) {
    const next = Object.assign(
      button("Next problem", () => move(1)),
      { className: "main" },
    );
    const [key, hadFocus] = [Object.values(where).join(" "), $(".posed", root).contains(document.activeElement)];
    question = new Question(site, { blank, recipe, works, tries, key, where, onTry: drawTally, onRight: [next] });
    const title = make(
      "h2",
      { tabIndex: -1 },
      TITLES[where.kind] ?? where.kind,
      " ",
      make("small", {}, `${where.difficulty}, number ${where.number}`),
    );
    $(".posed", root).replaceChildren(title, question.element);
    question.refresh();
    $(".sheet", root).scrollTop = 0;
    if (hadFocus) title.focus();
  }

  $("[name=kind]", root).append(...choices.kind.map((kind) => new Option(TITLES[kind] ?? kind, kind)));
  $("[name=difficulty]", root).append(...choices.difficulty.map((level) => new Option(level)));
  $(".previous", root).onclick = () => move(-1);
  $(".next", root).onclick = () => move(1);
  $(".tally button", root).onclick = () => site.replace("resetting the tally", { tries: "" });
  $(".picking", root).addEventListener("input", ({ target }) =>
    site.note({ [target.name]: target.value, released: "" }),
  );

  return (submitted) => {
    const { kind, difficulty } = site.fields;
    const where = { kind, difficulty, number: site.fields.number.trim().replace(/^0+(?=\d)/, "") };
    const recipe = JSON.stringify(where);
    drawTally();
    if (question?.recipe !== recipe)
      return site.run("practice:pose", (blank) => pose(blank, recipe, where), $(".posed", root), { recipe });
    site.forget($(".posed", root));
    question.refresh(submitted);
  };
}
