// The run, as html.py packed it. Any frame can be looked up without playing those before it.

const SQUARE = /^-?\d+,-?\d+$/;
// Harmless things are known by the words of their meaning. All others get a dark shade.
const SHADES = [[/\b(goal|gold)\b/, "prize"], [/\b(start|way|path|solution)\b/, "pale"]];
const shade = (meaning) => SHADES.find(([words]) => words.test(meaning))?.[1];

/** A value that changes from frame to frame. */
class Timeline {
  changes = []; // [frame, value], in order

  add(frame, value) {
    this.changes.push([frame, value]);
  }

  /** The last change up to this frame, or [] if there is none. */
  at(frame) {
    let [low, high] = [0, this.changes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.changes[middle][0] <= frame) low = middle + 1;
      else high = middle;
    }
    return this.changes[low - 1] ?? [];
  }
}

/** A timeline for each key. */
class Timelines extends Map {
  add(key, frame, value) {
    if (!this.has(key)) this.set(key, new Timeline());
    this.get(key).add(frame, value);
  }

  at(key, frame) {
    return this.get(key)?.at(frame) ?? [];
  }
}

class Story {
  labels = new Timelines(); // by subject: a list of [label, the numbers of the deductions behind it]
  marks = new Timelines(); // by square, from its first visit
  heat = new Timelines(); // by name
  changed = new Timelines(); // by square: its letters on the true map, once an action changes them
  plans = new Timeline();
  models = new Timeline(); // of a policy: its γ and its values
  outcomes = new Timelines(); // by state: where each action may lead
  asks = new Timelines(); // by subject: the questions about it that the solver got in one step
  worlds = new Timeline(); // a list of worlds that fit the percepts, each as letters by square
  whyNot = new Timelines(); // by square: [the number of a world or null, its hazard's sign, words]
  topics = new Timeline(); // the subject of each step's most telling new label

  static async unpacked(base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).json();
  }

  constructor({ start, frames, sentences, deductions, states = [] }) {
    this.states = new Map(states.map((state, number) => [state, number])); // of a solved model
    if (start.first !== undefined) this.topics.add(0, start.first);
    Object.assign(this, { start, frames, sentences, deductions });
    this.meanings = new Map(Object.entries(start.legend));
    this.last = frames.length - 1;
    this.hasMap = start.size?.[0] > 0 && start.size[1] > 0;
    const isPlace = (subject) => this.hasMap && SQUARE.test(subject);
    const { facing, lost } = frames[this.last - 1] ?? {};
    Object.assign(frames[this.last], { facing, lost });
    let known = 0;
    frames.forEach((frame, index) => {
      frame.known = known += frame.told ?? 0;
      frame.here = frame.at?.join();
      const isVisit = frame.here && !frame.ending && !frame.lost;
      if (isVisit && (frame.mark || !this.marks.has(frame.here))) {
        this.marks.add(frame.here, index, frame.mark ?? "");
      }
      for (const [subject, labels] of frame.labels ?? []) this.labels.add(subject, index, labels);
      for (const [name, packed] of frame.heat ?? []) this.heat.add(name, index, packed);
      for (const subject of new Set(frame.asks?.flatMap(([about]) => about))) {
        this.asks.add(subject, index, frame.asks.filter(([about]) => about.includes(subject)));
      }
      if (frame.worlds) this.worlds.add(index, frame.worlds);
      for (const [square, found] of frame.why_not ?? []) this.whyNot.add(square, index, found);
      if (frame.model) this.models.add(index, frame.model);
      for (const [state, each] of Object.entries(frame.model?.outcomes ?? {})) {
        this.outcomes.add(state, index, each);
      }
      if (frame.plan || frame.gives_up) this.plans.add(index, frame.plan);
      for (const [square, sign] of frame.hidden ?? []) this.changed.add(square, index + 1, sign);
      const inView = (subject) => this.square(subject) || !isPlace(subject);
      const labelled = frame.labels?.filter(([each, labels]) => labels[0] && inView(each)) ?? [];
      const topic = labelled.find(([subject]) => subject !== frame.here) ?? labelled[0];
      if (frame.gave_up) this.topics.add(index, undefined); // its own account needs the room
      else if (frame.unproved) this.topics.add(index, frame.unproved);
      else if (topic) this.topics.add(index, topic[0]);
      else if (isVisit && this.outcomes.size && !this.labels.size) this.topics.add(index, frame.here);
    });
    this.offMap = [...this.labels.keys()].filter((subject) => !isPlace(subject));
    const some = (map) => Object.keys(map ?? {}).length > 0;
    const labelsPlaces = this.offMap.length < this.labels.size;
    // Which maps would have anything on them.
    this.hasKnown = this.marks.size > 0 || labelsPlaces;
    const secret = Object.entries(start.hidden ?? {}).some(([at, sign]) => sign !== start.public[at]);
    this.hasTruth = secret || this.changed.size > 0 || some(start.walls) || frames.some(({ at, lost }) => at && lost);
    this.isDrawn = this.hasMap && (this.hasKnown || this.hasTruth || some(start.public) || this.heat.size > 0);
    this.isOpen = !this.hasTruth && !labelsPlaces; // the agent is shown all of the map
    let dark = 0;
    const kinds = Object.entries(start.map_legend);
    this.shades = kinds.map(([sign, meaning]) => [sign, shade(meaning) ?? `dark${dark++ % 3}`]);
  }

  /** [x, y] for a subject that is a square of the map. */
  square(subject) {
    if (!this.hasMap || !SQUARE.test(subject)) return null;
    const { corner, size } = this.start;
    const at = subject.split(",").map(Number);
    return at.every((n, axis) => n >= corner[axis] && n < corner[axis] + size[axis]) ? at : null;
  }

  /** Where the agent is, if this view may show that. */
  place({ frame, reveal }) {
    const { at, lost } = this.frames[frame];
    return reveal || !lost ? at : undefined;
  }

  /** Can this be chosen? */
  has(subject) {
    return Boolean(this.square(subject)) || this.labels.has(subject) || this.states.has(subject);
  }

  labelsOf(subject, frame) {
    return (this.labels.at(subject, frame)[1] ?? []).map(([label]) => label);
  }

  /** The letters on a square of the true map. */
  truth(square, frame) {
    const sign = this.changed.at(square, frame)[1] ?? this.start.hidden[square];
    return sign || this.start.public[square];
  }

  /** The classes for a thing on the true map, where each kind has a shade of its own. */
  thing(sign) {
    return `thing ${this.shades.findLast(([each]) => sign.includes(each))?.[1] ?? "dark0"}`;
  }

  /** The classes for labels: "!" marks a certainty and "?" a suspicion. */
  tone(labels) {
    const all = labels.join("");
    if (all.includes("!")) return shade(this.meanings.get(all) ?? "") ?? "certain";
    if (all.includes("?")) return "suspect";
    if (Object.hasOwn(this.start.map_legend, all)) return this.thing(all);
    if (!this.meanings.has(labels[0])) return all ? "pale" : "blank";
    return /^not? /.test(this.meanings.get(labels[0])) ? "excluded" : "settled";
  }

  badge(labels) {
    return make(`span.badge.${this.tone(labels)}`, labels.join(", ") || "no label");
  }

  /** A sentence and its meaning, as elements. A very long one scrolls. */
  sentence(number) {
    const [formula, note] = this.sentences[number];
    const kind = formula.length > 300 ? "span.long" : "span";
    return [make(kind, formula), note && make("small", note)];
  }

  /** A heat map's numbers by square, and the range that its scale covers. */
  heatAt(name, frame) {
    const [squares, text] = this.heat.at(name, frame)[1] ?? ["[]", ""];
    const numbers = text ? text.split(" ").map(Number) : [];
    return {
      values: new Map(JSON.parse(squares).map((square, i) => [square, numbers[i]])),
      low: numbers.reduce((a, b) => Math.min(a, b), 0),
      high: numbers.reduce((a, b) => Math.max(a, b), 0),
    };
  }

  /** The backup of a state, if the policy that the agent then follows has a value for it. */
  backup(state, frame) {
    const [, model] = this.models.at(frame);
    const [, actions] = this.outcomes.at(state, frame);
    if (!model || !actions || !Object.hasOwn(model.value, state)) return null;
    if (!this.heatAt(model.heat ?? "value", frame).values.size) return null; // the policy has been dropped
    const value = (next) => (Object.hasOwn(model.value, next) ? model.value[next] : -Infinity);
    return new Backup(state, actions, model.gamma, value, new Map(Object.entries(model.notes ?? {})).get(state));
  }

  /** The nearest frame, one way or the other, that is more than walking on. */
  discovery(frame, direction) {
    do frame += direction;
    while (frame > 0 && frame < this.last && !this.frames[frame].teaches);
    return frame;
  }
}

/** An element, such as make("p.note", "text", child). Strings become text, never markup. */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  element.append(...children.filter(Boolean));
  return element;
}

/** Blocks, as Python's HTML writer wrote and escaped them. */
function blocks(markup) {
  return Object.assign(make("div.blocks"), { innerHTML: markup });
}

function swatch(kind, ...inside) {
  return make(`span.badge.${kind}`, ...inside);
}

/** One of the `kind` "hidden" shows only with the truth. */
function legendEntry(sign, meaning, kind = "always") {
  return make(`li.${kind}`, sign, ` ${meaning}`);
}

function button(selector, onclick, ...children) {
  return Object.assign(make(`button.${selector}`, ...children), { onclick });
}
