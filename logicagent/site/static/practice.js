// Practice: drawn problems of every kind, one at a time, with a tally.

import { $, button, make } from "./page.js";
import { Question, Table, tally } from "./question.js";

export default function practice(site, root) {
  const [works, tries] = [new Table(site, "works"), new Table(site, "tries")];
  const posed = $(".posed", root);
  let question;

  function move(step) {
    const number = /^\d+$/.test(site.fields.number.trim()) ? BigInt(site.fields.number) + BigInt(step) : 1;
    site.change({ number: String(number < 1 ? 1 : number), released: "" });
  }

  function drawTally() {
    $(".tally output", root).value = tally(Object.values(tries.all()));
    $(".tally", root).hidden = !$(".tally output", root).value;
  }

  function pose(blank, recipe, where) {
    const { kind, difficulty, number } = where;
    const next = button("Next problem", () => move(1), { className: "main" });
    const [key, hadFocus] = [`${kind} ${difficulty} ${number}`, posed.contains(document.activeElement)];
    question = new Question(site, { blank, recipe, works, tries, key, where, onTry: drawTally, onRight: [next] });
    const name = $(`option[value="${kind}"]`, root).text;
    const title = make("h2", { tabIndex: -1 }, name, " ", make("small", {}, `${difficulty}, number ${number}`));
    posed.replaceChildren(title, question.element);
    question.refresh();
    $(".sheet", root).scrollTop = 0;
    if (hadFocus) title.focus();
  }

  $(".previous", root).onclick = () => move(-1);
  $(".next", root).onclick = () => move(1);
  $(".tally button", root).onclick = () => site.replace("resetting the tally", { tries: "" });
  $(".picking", root).oninput = ({ target }) => site.note({ [target.name]: target.value, released: "" });

  return (submitted) => {
    const { kind, difficulty } = site.fields;
    const where = { kind, difficulty, number: site.fields.number.trim().replace(/^0+(?=\d)/, "") };
    const recipe = JSON.stringify(where);
    drawTally();
    if (question?.recipe !== recipe) return site.run("practice:pose", (blank) => pose(blank, recipe, where), posed, { recipe });
    site.forget(posed);
    question.refresh(submitted);
  };
}
