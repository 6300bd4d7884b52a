// The page that steps through value iteration, policy iteration or policy evaluation.

const solved = await Story.unpacked(byId("story").textContent);
const story = new Story(solved);
const { start, frames } = story;
const numbers = story.states;
const outcomes = new Map(Object.entries(solved.model.outcomes));
const player = new Player(story, draw);
const { view } = player;
const choose = (state) => player.choose(state);

/** The action that a state shows in a frame, or -1. */
const actionAt = (number, frame) => frames[frame]?.policy?.[number] ?? -1;
const isNew = (number, frame) => actionAt(number, frame) !== actionAt(number, frame - 1);

/** The values that a frame's backups read, unless they are its own, as in policy iteration. */
function earlier(frame) {
  const { from, number, improves } = frames[frame];
  if (from === undefined || improves) return null;
  return { title: number > 1 ? `Sweep ${number - 1}` : frames[0].title, value: frames[from]?.value ?? from };
}

/** This sweep's values, each under an arrow, and before them those that its backups read. */
class ValueMap extends Boards {
  solid = new Set(start.solid);
  ends = new Set(start.ends);

  painters({ frame }) {
    const now = [frames[frame].title, "heat", (view, scale) => this.values(view, scale)];
    const before = earlier(frame);
    const painter = (view, scale) => this.values(view, scale, earlier(view.frame));
    return before ? [[before.title, "before", painter], now] : [now];
  }

  values({ frame, evidence }, scale, before) {
    const { value } = before ?? frames[frame];
    const [low, high] = [Math.min(0, ...value), Math.max(0, ...value)];
    scale.textContent = `${figure(low)} to ${figure(high)}`;
    const [roomy, small] = [this.cell[0] > 2.5 * this.em, this.cell[0] < 1.8 * this.em];
    return (square) => {
      const [number, sign = ""] = [numbers.get(square), start.public[square]];
      if (this.solid.has(square)) return { tone: "thing", sign };
      const ends = this.ends.has(square);
      const precise = roomy && Math.abs(value[number]) >= 0.001 && Math.abs(value[number]) < 100;
      return {
        ...shaded(value[number], low, high),
        sign: sign + (ends || before || !frames[frame].policy ? "" : (start.arrows[actionAt(number, frame)] ?? "·")),
        labels: small ? [] : [precise ? value[number].toFixed(3) : brief(value[number])],
        size: small ? undefined : roomy ? 0.22 : 0.3,
        fresh: !ends && !before && isNew(number, frame),
        evidence: evidence.has(square) && Boolean(before || !earlier(frame)),
      };
    };
  }
}

const root = byId("boards");
const map = start.size && new ValueMap(story, root, choose);

function draw() {
  const frame = frames[view.frame];
  const backup = backupOf(view.subject, frame);
  if (map) map.draw({ ...view, evidence: backup?.nextStates() ?? new Set() });
  else drawTable(frame);
  const ending = frame.ending && make("p.ending", frame.ending);
  byId("now").replaceChildren(make("div", make("h2", frame.title), make("p", frame.words), ending));
  const cause = numbers.has(view.subject) ? "Step forward to see a backup." : "A wall has no value.";
  byId("why").replaceChildren(...(backup ? explained(backup, frame) : [make("p.hint", cause)]));
  const thing = map && meaningOf(start.public[view.subject], start.map_legend);
  if (thing) byId("why").firstChild.after(make("p", `On this square: ${thing}.`));
  return frame.from === undefined ? "the start" : frame.title.toLowerCase();
}

function backupOf(state, { from }) {
  if (from === undefined || !numbers.has(state)) return null;
  const values = frames[from]?.value ?? from;
  return new Backup(state, outcomes.get(state), solved.model.gamma, (to) => values[numbers.get(to)]);
}

/** Value iteration takes the best action. The others take the policy's. */
function explained(backup, frame) {
  const noChoice = backup.alike || backup.actions.length === 1;
  if (noChoice || !(solved.chances || frame.improves)) return backup.elements("h2");
  const number = numbers.get(backup.state);
  const worth = `${nameOf(backup.state)} is worth ${figure(frame.value[number])}`;
  const shares = backup.actions
    .map(({ name }, i) => [name, solved.chances?.[number]?.[i]])
    .filter(([, chance]) => chance)
    .map(([name, chance]) => (chance < 1 ? `${name} with chance ${figure(chance)}` : name));
  const taken = shares.join(", ") || solved.actions[actionAt(number, view.frame)];
  const policy = taken ? `The policy takes ${taken}, so` : "Under this policy";
  const words = `${policy} ${worth}. For these values, ${backup.winners()}.`;
  const greedy = " No one action earns that, so the one shown is greedy for this sweep's values.";
  return backup.elements("h2", shares.length > 1 ? words + greedy : words);
}

/** For a model with no map. */
function drawTable({ title, value }) {
  const before = earlier(view.frame);
  const columns = [...(before ? [before] : []), { title, value }];
  const row = (number) => {
    const state = solved.states[number];
    const chip = button("chip", () => choose(state), state);
    chip.ariaPressed = state === view.subject;
    const kind = isNew(number, view.frame) ? "td.changed" : "td";
    const action = make(kind, solved.actions[actionAt(number, view.frame)]);
    return make("tr", make("td", chip), ...columns.map((each) => make("td", figure(each.value[number]))), action);
  };
  const titles = ["state", ...columns.map((each) => each.title), frames[view.frame].policy && "action"];
  const head = make("tr", ...titles.map((each) => make("th", each)));
  if (!root.firstChild) root.append(Object.assign(make("div.states"), { tabIndex: 0 }));
  root.firstChild.replaceChildren(make("table", head, ...solved.listed.map(row)));
}

function legend() {
  return [
    ...Object.entries(start.map_legend).map(([sign, meaning]) => legendEntry(make("b", sign), meaning)),
    legendEntry(make("b", "·"), "no action is better than another"),
    legendEntry(swatch("open.fresh"), "a new arrow"),
    legendEntry(swatch("open.evidence"), "a next state"),
  ];
}

byId("reveal").hidden = byId("kb").hidden = true;
document.body.classList.add("sweeps");
if (map) byId("legend").append(...legend());
if (map) map.focus = story.square(start.first);
player.open(map);
