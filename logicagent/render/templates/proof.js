// Why a subject has its labels: in sentences, and as a graph that runs from what was told, on
// the left, to the conclusion, on the right.

const BRANCHES = 6; // drawn into one deduction, until the rest are asked for

class Why {
  evidence = new Set(); // the squares where the facts in the graphs were perceived
  cited = new Set(); // the numbers of the sentences in them

  /** `depth` deductions are drawn in a row; a click on an earlier one goes on from there. */
  constructor(story, view, update, depth = 2) {
    Object.assign(this, { story, view, update, depth });
  }

  /** Fill the panel, with shallower graphs if these are too wide for it. */
  drawIn(panel) {
    panel.replaceChildren(...this.elements());
    this.drawWorld?.(); // only now has it a width
    const fits = [...panel.querySelectorAll(".graph")].every((each) => each.scrollWidth <= each.clientWidth);
    return fits || this.depth === 1 ? this : new Why(this.story, this.view, this.update, 1).drawIn(panel);
  }

  elements() {
    const { story } = this;
    const { subject, frame, trail } = this.view;
    if (subject === undefined) {
      const unlabelled = story.whyNot.size ? "whether it is proved safe" : "its contents and its numbers";
      const what = story.labels.size ? "why it has its label" : unlabelled;
      return [make("p.hint", `Choose ${story.isDrawn ? "a square" : "something"} to see ${what}.`)];
    }
    const labels = story.labels.at(subject, frame)[1] ?? [];
    const backup = story.backup(subject, frame);
    if (backup && !story.labels.size) {
      this.evidence = backup.nextStates();
      const [title, ...table] = backup.elements("h2");
      return [title, ...this.contents(), ...table].filter(Boolean);
    }
    const badge = story.badge(labels.map(([label]) => label));
    const title = labels.length ? [`Why ${nameOf(subject)} is `, badge] : [nameOf(subject)];
    const heading = make("h2", ...title, this.history());
    if (trail.length) {
      const back = button("link", () => this.update({ trail: trail.slice(0, -1) }), "‹ back");
      return [heading, make("p", back), ...this.argument([trail.at(-1)])];
    }
    const reasons = labels.flatMap(([label, grounds]) => this.label(label, grounds, labels.length));
    const whyNot = this.whyNot();
    const unlabelled = story.labels.size && !labels.length && !whyNot.length;
    const nothing = unlabelled && make("p.hint", "Nothing that the agent knows gives it a label.");
    const said = [...this.contents(), ...this.asked(), ...reasons, nothing, ...whyNot];
    const parts = [...said, this.numbers(), ...(backup?.elements("h3") ?? [])].filter(Boolean);
    return [heading, ...(parts.length ? parts : [make("p.hint", "Nothing is recorded of it.")])];
  }

  /** What is on the chosen square. What the agent is not shown goes with the truth. */
  contents() {
    const { story } = this;
    const { subject, frame, reveal } = this.view;
    if (!story.square(subject)) return [];
    const { public: shown, map_legend: things, legend: marks } = story.start;
    const truth = story.truth(subject, frame);
    const lines = [
      ["On this square", meaningOf(shown[subject], things)],
      ["The hidden truth", reveal && truth !== shown[subject] && meaningOf(truth, things)],
      ["Perceived here", meaningOf(story.marks.at(subject, frame)[1], marks)],
    ];
    return lines.map(([lead, words]) => words && make("p.hint", `${lead}: ${words}.`));
  }

  /** Why the square is not proved safe, with a world in which it is not. */
  whyNot() {
    const { story, view } = this;
    const [, found] = story.whyNot.at(view.subject, view.frame);
    if (!found) return [];
    const [number, sign, words] = found;
    if (number === null) return [make("p", words)];
    // A proved hazard has its proof above, so its world waits until it is asked for.
    if (!view.imagined && story.labelsOf(view.subject, view.frame).some((label) => label.includes("!"))) {
      return [make("p", button("link", () => this.update({ imagined: true }), "Draw a possible world"))];
    }
    const letters = { ...story.worlds.at(view.frame)[1][number] };
    // Squares far from all percepts share one world, to which each adds its own hazard.
    if (!letters[view.subject]?.includes(sign)) letters[view.subject] = sign + (letters[view.subject] ?? "");
    const root = make("div.boards");
    this.drawWorld = () => {
      const world = new PossibleWorld(story, root, () => {});
      world.arrange({ whole: Math.max(...story.start.size) <= 8 });
      world.follow(story.square(view.subject));
      world.draw({ ...view, letters });
    };
    const things = Object.entries(story.start.map_legend).filter(([each]) => Object.values(letters).join("").includes(each));
    const legend = things.map(([each, meaning]) => legendEntry(swatch(story.thing(each), each), meaning));
    return [make("p", words), root, make("ul.legend", ...legend)];
  }

  /** The solver's latest answers about the subject. */
  asked() {
    const [frame, asks] = this.story.asks.at(this.view.subject, this.view.frame);
    if (!asks) return [];
    const title = make("h3", `What the SAT solver was asked at step ${frame + 1}`);
    return [title, ...asks.map(([, markup]) => blocks(markup)), make("h3", "The reason")];
  }

  label(label, grounds, among) {
    const meaning = this.story.meanings.get(label) ?? "";
    const title = among > 1 && make("h3", this.story.badge([label]), ` ${meaning}`);
    if (grounds?.length) return [title, ...this.argument(grounds)];
    if (grounds && this.story.whyNot.at(this.view.subject, this.view.frame)[1]) return [];
    const missing = "This trace has no reasons. Run it again with --why.";
    return [title, make("p.hint", grounds ? "It is neither proved nor ruled out." : missing)];
  }

  /** The labels that the subject had before, each a way back to its step. */
  history() {
    const { subject, frame } = this.view;
    const changes = this.story.labels.get(subject)?.changes.filter(([at]) => at <= frame) ?? [];
    const link = ([at, labels]) => {
      const then = labels.map(([label]) => label).join(", ") || "cleared";
      const words = `${at === changes.at(-1)[0] ? "since" : `${then} at`} step ${at + 1}`;
      return button("link", () => this.update({ frame: at, chosen: subject }), words);
    };
    return !this.view.blind && make("small", ...changes.slice(-3).filter(([at]) => at < frame).map(link));
  }

  numbers() {
    const { subject, frame } = this.view;
    const values = [...this.story.heat.keys()]
      .map((name) => [name, this.story.heatAt(name, frame).values.get(subject)])
      .filter(([, value]) => value !== undefined);
    return values.length && make("p.numbers", values.map((each) => each.join(": ")).join("; "));
  }

  argument(conclusions) {
    const phrases = conclusions.flatMap((each) => this.story.deductions[each].words);
    const graphs = conclusions.map((each) => make("div.graph", this.tree(each, this.depth)));
    return [make("div.reasons", ...[...new Set(phrases)].map(blocks)), ...graphs];
  }

  tree(conclusion, depth) {
    const { formula, told, sentences, premises } = this.story.deductions[conclusion];
    if (told) return this.sentence(sentences[0]);
    if (depth === 0) {
      const open = () => this.update({ trail: [...this.view.trail, conclusion] });
      const note = make("small", "see why");
      return make("div.tree", button("node.earlier", open, make("span", formula), note));
    }
    const all = [
      ...sentences.map((number) => () => this.sentence(number)),
      ...premises.map((premise) => () => this.tree(premise, depth - 1)),
    ];
    const drawn = all.length <= BRANCHES + 1 || this.view.unfolded ? all : all.slice(0, BRANCHES);
    const branches = make("div.branches", ...drawn.map((branch) => branch()));
    if (drawn !== all) {
      const unfold = () => this.update({ unfolded: true });
      const more = button("node.earlier", unfold, `and ${all.length - BRANCHES} more`);
      branches.append(make("div.tree", more));
    }
    return make("div.tree", branches, make("span.arrow"), make("div.node.derived", formula));
  }

  sentence(number) {
    const [formula, note] = this.story.sentences[number];
    this.cited.add(number);
    if (!formula.includes(" ")) this.evidence.add(/ \[(-?\d+,-?\d+)\]/.exec(note)?.[1]);
    return make("div.tree", make("div.node.told", ...this.story.sentence(number)));
  }
}

function nameOf(subject) {
  return SQUARE.test(subject) ? `[${subject}]` : subject;
}

/** Letters in words. There may be several, and one entry of a legend may stand for several. */
function meaningOf(letters, legend) {
  if (!letters) return "";
  if (Object.hasOwn(legend, letters)) return legend[letters];
  const fits = (sign) => !/[!?]/.test(sign) && (letters.includes(sign) || sign.includes(letters));
  const meanings = Object.keys(legend).filter(fits).map((sign) => legend[sign]);
  return meanings.length ? `${meanings.join(", ")} (${letters})` : letters;
}
