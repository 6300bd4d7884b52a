// The site: it shows the state, edits it as the student types, and puts it to Python.
//
// Each place is a module of its own name, whose default export takes `site` and its <main>, wires
// its controls, and gives the function that brings its replies up to date.

import { Address } from "./address.js";
import { toLink, upgraded } from "./link.js";
import { $, $$, TYPING, button, clearProblems, drawFields, fitTables, fits, help, make, pointAt, showProblems, valueOf } from "./page.js";
import { Python } from "./python.js";
import { State } from "./state.js";
import * as store from "./store.js";

const manifest = {}; // what Python worked out at the build: the fields, the examples and the opening views
const refresh = {};
const asked = new Map(); // for each part of the page, its latest request
let state, python, typing;

const site = {
  manifest,

  get fields() {
    return state.fields;
  },

  /** Edit fields. The replies that they bear on are dimmed. */
  note: (fields) => state.set(fields),

  /** Edit fields, and ask Python again. */
  change: (fields) => site.replace(undefined, fields),

  /** The same, for a `deed` that the student can undo, such as "loading the zebra". */
  replace(deed, fields, entry) {
    notify();
    state.set(fields, deed, entry);
    update();
  },

  /** Show a job's reply, and say whether it had one. The job reads the fields that its parameters
   * name, unless `extra` has them. `part` is dimmed for as long as it shows any other reply. */
  async run(job, show, part, extra = {}) {
    const request = () => {
      const fields = { ...state.fields, ...extra };
      return [job, manifest.reads[job].map((name) => fields[name])];
    };
    const [sent, insists] = [request(), site.submitted];
    const holds = () => JSON.stringify(request()) === JSON.stringify(sent);
    const asking = { holds, problems: asked.get(part)?.problems ?? [] };
    asked.set(part, asking);
    dim();
    const wanted = () => asked.get(part) === asking && holds() && !part.closest("[hidden]");
    const reply = await python.ask(sent, part, wanted, insists);
    if (!reply || asked.get(part) !== asking) return false;
    clearProblems(asking.problems);
    asking.problems.push(...showProblems(part, reply, () => update(true)));
    Object.assign(asking, { answered: true, shown: !reply.error });
    if (reply.error && insists && holds()) pointAt(reply.error);
    if (asking.shown) show(reply);
    fitTables(part.closest("main") ?? part);
    dim();
    return asking.shown;
  },

  /** A part that has nothing to ask is no longer dimmed, and has no error. */
  forget(part) {
    clearProblems(asked.get(part)?.problems ?? []);
    asked.delete(part);
    part.classList.remove("stale");
  },
};

function dim() {
  for (const [part, { holds, answered, shown, problems }] of asked) {
    const current = answered && holds();
    part.classList.toggle("stale", !(shown && current));
    for (const box of problems) box.classList.toggle("stale", !current);
    if (!part.isConnected) site.forget(part);
  }
}

function draw() {
  drawFields(state.fields);
  dim();
  for (const way of ["undo", "redo"]) {
    const [control, last] = [$(`#${way}`), state.desk()[way].at(-1)];
    control.disabled = !last;
    control.title = last ? `${way === "undo" ? "Undo" : "Redo"} ${last.deed}` : "";
  }
  $("#borrowed").hidden = !state.desk().lent;
  $("#forked").hidden = !state.forked.has(state.place) || !$("#borrowed").hidden;
}

/** After a submit, a stopped search starts again and an error takes the cursor. */
function update(submitted = false) {
  clearTimeout(typing);
  site.submitted = submitted;
  refresh[state.place](submitted);
  site.submitted = false;
  for (const [part, { holds, problems }] of asked) {
    if (holds()) continue;
    clearProblems(problems);
    if (!part.firstChild) site.forget(part);
  }
}

/** A notice is a bar under the header, which covers nothing and goes at the next edit. */
function notify(...content) {
  $("#notice").hidden = !content.length;
  $("#notice").replaceChildren(...content, button("Close", () => notify()));
}

function turn(way) {
  notify();
  state.turn(way);
  update();
}

async function share() {
  notify();
  try {
    const link = new URL(await toLink(state.linked()), location).href;
    const field = make("input", { value: link, readOnly: true, "aria-label": "Link" });
    const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    const shows = state.place === "sheet" ? "this sheet, without your answers" : "your work on this page";
    notify(`${copied ? "Link copied." : "Copy this link."} It shows ${shows}.`, field);
    field.select();
  } catch (error) {
    notify(error.message);
  }
}

/** Of a link or an older site's storage, pass over whatever this page could not show. */
const accept = (work) => Object.fromEntries(Object.entries(upgraded(work)).filter((field) => fits(...field)));

function fill() {
  for (const [name, forms] of manifest.rules) {
    const cell = make("td", {}, ...forms.map((form) => make("div", {}, form)));
    $(".forms", $("#help-rules").content).append(make("tr", {}, make("th", {}, name), cell));
  }
  for (const [list, examples] of Object.entries(manifest.examples)) {
    const offer = ([name, fields]) => button(name, () => site.replace(`loading ${name}`, fields));
    $(`#${list}`).append(...Object.entries(examples).map(offer));
  }
  for (const spot of $$("[data-help]")) spot.append(...spot.dataset.help.split(" ").map(help));
  for (const tab of $$("[name=place]")) if (!(tab.value in manifest.places)) tab.parentNode.remove();
}

function listen() {
  const isField = (target) => Object.hasOwn(state.fields, target.name ?? "");
  $("#share").onclick = share;
  $("#undo").onclick = $("#forked .open").onclick = () => turn("undo");
  $("#redo").onclick = () => turn("redo");
  $("#forked .close").onclick = () => state.forked.delete(state.place) && draw();
  $("#borrowed button").onclick = () => {
    state.giveBack();
    update();
  };
  addEventListener("input", ({ target }) => {
    if (!isField(target)) return;
    notify();
    site.note({ [target.name]: valueOf(target) });
    clearTimeout(typing);
    if ("live" in target.dataset) typing = setTimeout(update, TYPING);
  });
  addEventListener("change", ({ target }) => {
    const waitsForSubmit = target.form && target.matches("textarea, [type=text], input:not([type])");
    if (isField(target) && !waitsForSubmit) site.change({ [target.name]: valueOf(target) });
  });
  let width = innerWidth; // a phone changes the height as it scrolls
  addEventListener("resize", () => {
    if (innerWidth !== width) fitTables(document);
    width = innerWidth;
  });
  addEventListener("submit", (event) => {
    event.preventDefault();
    update(true);
  });
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (key === "Escape" && !$("#stop").hidden) python.stop();
    else if (key === "Escape") notify();
    if (key === "Enter" && (ctrlKey || metaKey) && target.matches("textarea")) {
      if (target.form) target.form.requestSubmit();
      else update(true);
    }
  });
}

export async function start() {
  Object.assign(manifest, await (await fetch("logicagent-site.json", { cache: "no-cache" })).json());
  const places = Object.keys(manifest.places);
  const modules = await Promise.all(places.map((place) => import(`./${place}.js`)));
  python = new Python(manifest);
  fill();
  store.trouble.addEventListener("full", () => ($("#unsaved").hidden = false));
  state = new State(manifest.places, accept(store.released()));
  for (const [at, place] of places.entries()) refresh[place] = modules[at].default(site, $(`#${place}`));
  state.addEventListener("change", draw);
  const address = new Address(state, accept, notify);
  const open = async () => {
    document.body.setAttribute("aria-busy", true);
    notify();
    await address.read();
    state.changed();
    update();
    document.body.setAttribute("aria-busy", false);
  };
  await open();
  listen();
  addEventListener("hashchange", open);
}
