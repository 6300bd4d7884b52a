// The site: it keeps the fields, puts them to Python, and carries them in links.

import { fromLink, toLink } from "./link.js";
import { $, $$, button, clearProblems, make, numberLines, pointAt, read, showProblems, write } from "./page.js";
import * as places from "./places.js";
import { Python } from "./python.js";

const manifest = await (await fetch("logicagent-site.json", { cache: "no-cache" })).json();
const python = new Python(manifest);
const STORE = `logicagent 1 ${new URL(".", location).pathname}`;
const here = () => $(`#${read().place}`);
const latest = new Map(); // for each part of the page, the request whose reply it waits for
const offered = new Set(Object.values(manifest.fields)); // texts that the site itself filled in
let shared = false; // work from a link lives in the address, and leaves the student's own alone
let kept; // the fields as they were last saved
let submitted = false; // whether an error should take the cursor

const site = {
  /** Edit fields, and keep the replies that are on show. */
  note(fields) {
    write(fields);
    save();
  },

  /** Edit fields, and ask Python again. */
  change(fields) {
    write(fields);
    update();
  },

  /** Replace some of the work. If that was the student's own, offer to undo it. */
  take(name, fields) {
    const before = Object.fromEntries(Object.entries(read()).filter(([each]) => each in fields));
    const own = $$("textarea").some((each) => each.name in fields && !offered.has(each.value));
    site.change(fields);
    for (const text of Object.values(fields)) offered.add(text);
    const undo = () => {
      site.change(before);
      $("#notice").hidden = true;
    };
    if (own) notify(`Loaded ${name}.`, button("Undo", undo));
  },

  clear: () => clearProblems(here()),

  /** Show a job's reply, and say whether it had one. `part` is dimmed while it is out of date. */
  async run(job, show, part) {
    const [fields, root] = [read(), here()];
    const request = [job, manifest.reads[job].map((name) => fields[name])];
    latest.set(part ?? job, request);
    part?.classList.add("stale");
    const reply = await python.ask(request);
    if (!reply || latest.get(part ?? job) !== request) return false;
    if (reply.error) clearProblems(root);
    showProblems(root, reply);
    if (reply.error && submitted) pointAt(reply.error);
    if (reply.error) return false;
    part?.classList.remove("stale");
    show(reply);
    return true;
  },
};

function update(bySubmit = false) {
  const fields = read();
  for (const each of $$("[data-when]")) {
    const [name, value] = each.dataset.when.split("=");
    each.hidden = fields[name] !== value;
  }
  $$("textarea").forEach(numberLines);
  submitted = bySubmit;
  site.clear();
  save();
  refresh[fields.place](bySubmit);
}

/** Only what has changed is stored, so that one tab does not undo the work of another. */
async function save() {
  const changed = Object.entries(read()).filter(([name, value]) => value !== kept[name]);
  if (!changed.length) return;
  kept = read();
  try {
    if (shared) history.replaceState(null, "", await toLink(kept));
    else localStorage.setItem(STORE, JSON.stringify({ ...saved(), ...Object.fromEntries(changed) }));
  } catch (error) {
    notify(`Your work will not survive a reload. ${error.message}`);
  }
}

function saved() {
  try {
    return { ...JSON.parse(localStorage.getItem(STORE)) };
  } catch {
    return {}; // storage is forbidden, as `save` will say
  }
}

function notify(...content) {
  $("#notice").hidden = false;
  $("#notice").replaceChildren(...content, button("Close", () => ($("#notice").hidden = true)));
}

async function open() {
  let work = saved();
  [shared, $("#notice").hidden] = [false, true];
  if (location.hash) {
    try {
      [work, shared] = [await fromLink(location.hash), true];
      notify("This work came from a link.", make("a", { href: "." }, "Back to your own"));
    } catch (error) {
      notify(error.message);
      history.replaceState(null, "", location.pathname);
    }
  }
  write({ ...manifest.fields, place: "cave" });
  write(work);
  kept = read();
  for (const each of $$(".stage")) each.dispatchEvent(new Event("reset"));
  update();
}

/** A link has only what is on show: the other places' work stays private. */
async function share() {
  try {
    const link = new URL(await toLink({ place: read().place, ...read(here()) }), location).href;
    const field = make("input", { value: link, readOnly: true, ariaLabel: "Link" });
    const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    notify(copied ? "Copied." : "Copy this link:", field);
    field.select();
  } catch (error) {
    notify(error.message);
  }
}

for (const [name, choices] of Object.entries(manifest.choices)) {
  $(`[name=${name}]`).append(...choices.map((each) => new Option(each)));
}
for (const [list, examples] of Object.entries(manifest.examples)) {
  const buttons = Object.entries(examples).map(([name, fields]) => button(name, () => site.take(name, fields)));
  $(`#${list}`).append(...buttons);
}
for (const each of $$("textarea, .code")) {
  Object.assign(each, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
}
const refresh = Object.fromEntries(
  Object.entries(places).map(([name, wire]) => [name, wire(site, $(`#${name}`))]),
);

$("#share").onclick = share;
addEventListener("input", ({ target }) => {
  if (target.matches("textarea")) numberLines(target);
  save();
});
addEventListener("hashchange", open);
addEventListener("change", ({ target }) => {
  const waitsForSubmit = target.form && target.matches("textarea, .code, #generate *");
  if (target.name && !waitsForSubmit) update();
});
addEventListener("submit", (event) => {
  event.preventDefault();
  update(true);
});
addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  if (key === "Escape" && !$("#stop").hidden) python.stop();
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("textarea")) {
    if (target.form) target.form.requestSubmit();
    else target.dispatchEvent(new Event("change", { bubbles: true }));
  }
});
await open();
