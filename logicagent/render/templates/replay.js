// The page of a trace. All of it is drawn from the player's `view`.

const LISTED = 40; // sentences or new labels, until more are asked for

const story = new Story(await Story.unpacked(byId("story").textContent));
const player = new Player(story, draw);
const { view } = player;
const update = (changes) => player.update(changes);
const choose = (subject) => player.choose(subject);
const boards = story.isDrawn ? new Boards(story, byId("boards"), choose) : null;

function draw({ moved, turned }) {
  if (moved) view.listed = LISTED;
  if (moved) byId("about").open = view.frame === 0 || !story.sentences.length;
  if (turned) Object.assign(view, { trail: [], unfolded: false, imagined: false });
  const why = new Why(story, view, update).drawIn(byId("why"));
  byId("now").replaceChildren(...now(story.frames[view.frame]).filter(Boolean));
  byId("kb").replaceChildren(...knowledge(story.frames[view.frame], why.cited));
  if (boards) boards.draw({ ...view, evidence: why.evidence });
  else byId("boards").replaceChildren(...labelList());
  for (const item of byId("legend").querySelectorAll(".hidden")) item.hidden = !view.reveal;
  return view.frame < story.last ? `${view.frame + 1} of ${story.last}` : "the end";
}

/** What is perceived, concluded and done at this step. */
function now(frame) {
  const at = frame.at && `at [${frame.at}]${frame.lost ? ", unknown to the agent" : ""}`;
  const place = [(view.reveal || !frame.lost) && at, frame.facing && `facing ${frame.facing}`];
  if (frame.ending) {
    const last = story.frames[story.last - 1];
    const cause = row("after", view.reveal && last?.remark && action(last));
    return [make("h2", "The end", make("small", place[0])), blocks(frame.ending), cause, offMap(), frame.gave_up && blocks(frame.gave_up)];
  }
  const [planned, plan] = story.plans.at(view.frame);
  return [
    make("h2", `Step ${view.frame + 1}`, make("small", place.filter(Boolean).join(" "))),
    row("percept", frame.percept),
    frame.calls && blocks(frame.calls),
    row("asks", frame.asks && `${frame.asks.length} in all; choose a square to see those about it`),
    row("learns", frame.labels && chips(frame.labels.map(([subject]) => subject), 8)),
    offMap(),
    frame.work && blocks(frame.work),
    row("plan", plan && make("span", plan, planned < view.frame && make("small", ` (made at step ${planned + 1})`))),
    row("action", action(frame)),
    row("risk", frame.risk),
  ];
}

/** A remark is the world's word on what the action did, so it goes with the truth. */
function action(frame) {
  return make("span.action", make("b", frame.action), view.reveal && frame.remark && ` (${frame.remark})`);
}

/** A label beside its content, if there is any. It lines up with the labels of blocks. */
function row(label, content) {
  return content && make("div.labelled", make("b", label), make("div", content));
}

/** Labels on what is not a square of the map, which only a list can show. */
function offMap() {
  const isOld = (subject) => story.labels.at(subject, view.frame)[0] < view.frame;
  const known = story.offMap.filter((each) => isOld(each) && story.labelsOf(each, view.frame)[0]);
  return boards && row("knows", known.length && chips(known, 8));
}

/** With no map, this stands in its place: under each label, the subjects that have it. */
function labelList() {
  const subjects = new Map();
  for (const subject of story.labels.keys()) {
    for (const label of story.labelsOf(subject, view.frame)) {
      subjects.set(label, [...(subjects.get(label) ?? []), subject]);
    }
  }
  const entry = ([label, all]) => [
    make("dt", story.badge([label]), ` ${story.meanings.get(label) ?? ""}`),
    make("dd", chips(all, LISTED, false)),
  ];
  const list = subjects.size ? make("dl", ...[...subjects].flatMap(entry)) : make("p.hint", "Nothing has a label yet.");
  return [make("h2", "The agent knows"), list];
}

function chips(subjects, most, badged = true) {
  const chip = (subject) => {
    const labels = badged && story.badge(story.labelsOf(subject, view.frame));
    const element = button("chip", () => choose(subject), `${nameOf(subject)} `, labels);
    element.ariaPressed = subject === view.subject;
    return element;
  };
  const count = view.listed > LISTED ? view.listed : most;
  return make("div.chips", ...subjects.slice(0, count).map(chip), more(subjects.length - count));
}

function more(count) {
  const list = () => update({ listed: view.listed * 5 });
  return count > 0 && button("link", list, `and ${count} more`);
}

/** The knowledge base, newest first. */
function knowledge({ known, told = 0, clauses }, cited) {
  const list = make("ol");
  for (let number = known - 1; number >= Math.max(0, known - view.listed); number--) {
    const item = make("li", ...story.sentence(number));
    item.value = number + 1;
    item.classList.toggle("new", number >= known - told);
    item.classList.toggle("cited", cited.has(number));
    list.append(item);
  }
  const size = `${known} sentence${known === 1 ? "" : "s"}${told ? `, ${told} new` : ""}`;
  const heading = make("h2", "Knowledge base", make("small", size));
  const cnf = clauses ? [make("h2", "The new sentences in CNF"), blocks(clauses)] : [];
  return [...cnf, heading, list, more(known - view.listed)].filter(Boolean);
}

/** What the signs mean, for those that this run has. */
function legend() {
  const { legend: labels, map_legend: things, public: shown, hidden } = story.start;
  const marks = story.frames.map((frame) => frame.mark ?? "").join("");
  const changes = story.frames.flatMap((frame) => frame.labels ?? []);
  const used = new Set(changes.flatMap(([, each]) => each.map(([label]) => label)));
  const letters = (map) => Object.values(map).join("");
  const later = Object.fromEntries(story.frames.flatMap((frame) => frame.hidden ?? []));
  const entries = [];
  if (story.frames.some((frame) => frame.at)) {
    const marker = agentMarker(story.frames[0].facing ?? "here");
    entries.push(legendEntry(marker, "the agent", story.marks.size ? "always" : "hidden"));
  }
  if (story.marks.size) entries.push(legendEntry(swatch("visited.bare"), "visited"));
  for (const [sign, meaning] of Object.entries(labels)) {
    if (used.has(sign)) entries.push(legendEntry(story.badge([sign]), meaning));
    else if (!/[!?]/.test(sign) && [...sign].some((letter) => marks.includes(letter))) {
      entries.push(legendEntry(swatch("mark", make("i", sign)), meaning));
    }
  }
  if (story.labels.size) entries.push(legendEntry(swatch("open.fresh"), "new"));
  if (story.frames.some((frame) => frame.unproved)) {
    entries.push(legendEntry(swatch("open.unproved"), "a move not proved safe"));
  }
  if (story.deductions.length) entries.push(legendEntry(swatch("open.evidence"), "evidence"));
  else if (story.outcomes.size) entries.push(legendEntry(swatch("open.evidence"), "a next state"));
  for (const [sign, meaning] of Object.entries(things)) {
    const kind = letters(shown).includes(sign) ? "always" : "hidden";
    if (used.has(sign) && labels[sign] === meaning) continue;
    if (kind === "hidden" && !(letters(hidden) + letters(later)).includes(sign)) continue;
    entries.push(legendEntry(swatch(story.thing(sign), sign), meaning, kind));
  }
  if (story.start.percept_key) entries.push(legendEntry("percept:", story.start.percept_key));
  return entries;
}

byId("kb").style.setProperty("--digits", String(story.sentences.length).length);
byId("agent").textContent = story.start.agent && `, ${story.start.agent} agent`;
document.body.classList.toggle("wide", story.start.size[0] * (story.hasKnown + story.hasTruth + story.heat.size) > 16);
byId("boards").classList.toggle("list", !boards);
byId("boards").hidden = !boards && !story.labels.size;
byId("why").hidden = !boards && !story.labels.size;
byId("about").hidden = !story.start.about;
byId("about").lastChild.textContent = story.start.about;
byId("kb").hidden = !story.sentences.length;
byId("reveal").hidden = !(boards && story.hasTruth);
if (boards) byId("legend").append(...legend());
player.open(boards);
