// The maps: what the agent knows, the truth and each heat map, all on the same squares.

const MOST_SQUARES = 64 * 64; // drawn in one panel
const LEGIBLE = 2.1; // the side of a square, in em
const SIDES = ["Right", "Top", "Left", "Bottom"]; // by heading, as the bits of a wall are
const AROUND = [[1, 0], [0, 1], [-1, 0], [0, -1]];

class Boards {
  constructor(story, root, choose) {
    Object.assign(this, { story, root });
    this.origin = [...story.start.corner]; // the south-west square in view
    root.onclick = ({ target }) => {
      const square = target.closest(".cell")?.dataset.square;
      if (square && !this.dragged) choose(square);
    };
    root.onpointerdown = (event) => this.drag(event);
  }

  /** Move the view with the pointer, until it is lifted. */
  drag(down) {
    this.dragged = false;
    if (down.button || !down.target.closest(".partial .cells")) return;
    const from = this.origin;
    const move = ({ clientX, clientY }) => {
      const pixels = [down.clientX - clientX, clientY - down.clientY];
      if (!(this.dragged ||= Math.hypot(...pixels) > 8)) return;
      this.moveTo(from.map((low, axis) => low + Math.round(pixels[axis] / this.cell[axis])));
      this.focus = this.origin.map((low, axis) => low + (this.span[axis] >> 1));
      this.draw(this.view);
    };
    const lifted = new AbortController();
    const { signal } = lifted;
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", () => lifted.abort(), { signal });
    addEventListener("pointercancel", () => lifted.abort(), { signal });
  }

  /** For each panel that has something to show, its title, its class and its painter. */
  painters({ frame, reveal }) {
    const { story } = this;
    const known = [story.isOpen || !story.hasKnown ? "The map" : "The agent knows", "known", this.known];
    const heat = [...story.heat.keys()].filter((name) => story.heat.at(name, frame)[1]?.[1]);
    const others = [
      ...(reveal && story.hasTruth ? [["The hidden truth", "truth", this.truth]] : []),
      ...heat.map((name) => [name, "heat", (view, scale) => this.heat(view, name, scale)]),
    ];
    const needed = !others.length || (!reveal && Object.keys(story.start.public).length > 0);
    return story.hasKnown || needed ? [known, ...others] : others;
  }

  /** Fit the panels into the room that there is, if either has changed. `whole` is undefined until
   * the user chooses. */
  arrange(view) {
    const [painters, { whole }] = [this.painters(view), view];
    const share = getComputedStyle(this.root).getPropertyValue("--share");
    const titles = painters.map(([title]) => title);
    const plan = JSON.stringify([titles, whole, share, this.root.clientWidth, innerHeight]);
    if (plan === this.plan) return;
    this.plan = plan;
    const em = parseFloat(getComputedStyle(this.root).fontSize);
    const { columns, room } = this.bestColumns(painters.length, em, innerHeight * share);
    this.measure(room, em, whole);
    this.root.style.setProperty("--columns", columns);
    this.root.style.setProperty("--across", this.span[0]);
    this.root.style.setProperty("--w", `${this.cell[0]}px`);
    this.root.style.setProperty("--h", `${this.cell[1]}px`);
    this.root.classList.toggle("tiny", this.cell[0] < Math.max(12, this.cell[1] / 2));
    this.root.classList.toggle("narrow", this.cell[0] < this.cell[1] / 2);
    this.root.classList.toggle("partial", this.span.join() !== this.story.start.size.join());
    this.panels = painters.map((each) => this.panel(...each));
    this.root.replaceChildren(...this.panels.map((panel) => panel.figure));
    this.em = em;
    this.follow(this.focus);
  }

  /** The number of columns that gives the largest squares, and the room for one panel. */
  bestColumns(count, em, height) {
    const { size } = this.story.start;
    this.axis = 0.45 * em * (1 + String(this.story.start.corner[1] + size[1]).length);
    const options = Array.from({ length: count }, (_, i) => {
      const [columns, rows] = [count - i, Math.ceil(count / (count - i))];
      const width = (this.root.clientWidth - (columns - 1) * 0.8 * em) / columns;
      const room = [width - this.axis - 4, height / rows - 3 * em].map((n) => Math.max(n, 3 * em));
      return { columns, room, side: Math.min(room[0] / size[0], room[1] / size[1]) };
    });
    // Side by side is easier to compare, so another row has to be well worth it.
    const toBeat = (best) => best.side * (best.side < LEGIBLE * em ? 1.1 : 1.35);
    return options.reduce((best, each) => (each.side > toBeat(best) ? each : best));
  }

  /** How many squares are in view, and how large each is. */
  measure(room, em, whole) {
    const { size } = this.story.start;
    const legible = LEGIBLE * em;
    const side = Math.min(room[0] / size[0], room[1] / size[1]);
    const strip = size[0] >= 8 * size[1] && size[0] <= room[0] / 1.5; // drawn with tall squares
    this.zoomable = side < legible;
    this.whole = !this.zoomable || (whole ?? (strip || side >= 0.9 * em));
    const least = this.whole ? Math.sqrt((room[0] * room[1]) / MOST_SQUARES) : legible;
    const width = Math.min(Math.max(side, least), 7 * em, ...room);
    this.cell = [width, width].map(Math.floor);
    if (strip && this.whole && this.zoomable) {
      this.cell = [room[0] / size[0], Math.floor(Math.min(room[1] / size[1], 3.5 * em))];
    }
    this.span = size.map((n, axis) => Math.min(n, Math.floor(room[axis] / this.cell[axis] + 1e-6)));
  }

  panel(title, kind, painter) {
    const many = (count, selector) => Array.from({ length: count }, () => make(selector));
    const [cells, scale] = [many(this.span[0] * this.span[1], "div.cell"), make("span.scale")];
    const ticks = this.span.map((count) => many(count, "span"));
    const figure = make(
      `figure.${kind}`,
      make("figcaption", make("b", title), scale),
      make("div.ys", ...ticks[1].slice().reverse()),
      make("div.cells", ...cells),
      make("div.xs", ...ticks[0]),
    );
    figure.style.setProperty("--axis", `${this.axis}px`);
    return { figure, cells, ticks, scale, painter };
  }

  /** Move the view only as far as it takes to keep a square away from its edge. That square stays
   * in view when the panels are arranged anew. */
  follow(at) {
    this.focus = at ?? this.focus;
    const near = (low, axis) => {
      const [span, margin] = [this.span[axis], Math.min(2, (this.span[axis] - 1) >> 1)];
      const outside = at && (at[axis] < low + margin || at[axis] >= low + span - margin);
      return outside ? at[axis] - (span >> 1) : low;
    };
    this.moveTo(this.origin.map(near));
  }

  moveTo(origin) {
    const { corner, size } = this.story.start;
    const highest = (axis) => corner[axis] + size[axis] - this.span[axis];
    this.origin = origin.map((low, axis) => Math.max(corner[axis], Math.min(low, highest(axis))));
  }

  draw(view) {
    this.view = view;
    const [[left, bottom], [across, up]] = [this.origin, this.span];
    for (const { cells, ticks, scale, painter } of this.panels) {
      const look = painter.call(this, view, scale);
      cells.forEach((cell, i) => {
        const [x, y] = [left + (i % across), bottom + up - 1 - Math.floor(i / across)];
        const square = `${x},${y}`;
        if (cell.dataset.square !== square) cell.dataset.square = square;
        this.paint(cell, { ...look(square, x, y), chosen: square === view.subject });
      });
      ticks.forEach((spans, axis) => this.number(spans, axis));
    }
  }

  number(spans, axis) {
    const digits = axis ? 2 : String(this.origin[0] + spans.length).length + 0.7;
    const fits = (every) => every * this.cell[axis] >= 0.45 * this.em * digits;
    const every = [1, 2, 5, 10, 20, 50].find(fits) ?? 100;
    spans.forEach((span, i) => {
      const text = (this.origin[axis] + i) % every ? "" : String(this.origin[axis] + i);
      if (span.textContent !== text) span.textContent = text;
    });
  }

  /** A square is touched only if its look has changed, which keeps a large map quick. */
  paint(cell, look) {
    const signature = JSON.stringify(look);
    if (cell.signature === signature) return;
    cell.signature = signature;
    const { tone, agent, sign, mark, labels = [], walls, level } = look;
    const words = [["b", sign], ["i", mark], ...labels.map((label) => ["b", label])];
    const shown = words.filter(([, word]) => word);
    const letters = shown.reduce((sum, [, word]) => sum + word.length, 0);
    const longest = Math.max(0, ...shown.map(([, word]) => word.length));
    const stacked = !agent && shown.length === 2; // two words may have a line each
    const size = look.size ?? Math.min(agent || stacked ? 0.36 : 0.44, 1.15 / (stacked ? longest : letters));
    const { chosen, fresh, evidence, unproved } = look;
    const flags = { chosen, fresh, evidence, unproved, stacked, walled: walls, bare: !letters && !agent };
    cell.className = ["cell", tone, ...Object.keys(flags).filter((flag) => flags[flag])].join(" ");
    cell.style.cssText = `--size: ${size}; --level: ${level ?? 0}`;
    cell.replaceChildren();
    if (walls) cell.append(wallsAround(walls));
    if (agent) cell.append(agentMarker(agent));
    if (letters) cell.append(make("span.words", ...shown.map(([tag, word]) => make(tag, word))));
  }

  // A painter gives, for one view, a function from a square to its look.

  known({ frame, evidence }) {
    const { story } = this;
    const unseen = story.isOpen ? "open" : "blank";
    const visited = (square) => story.marks.at(square, frame).length > 0;
    return (square, x, y) => {
      const [since] = story.labels.at(square, frame);
      const all = story.labelsOf(square, frame);
      // That a visited square is OK goes without saying.
      const labels = visited(square) ? all.filter((label) => label !== "OK") : all;
      const sign = story.start.public[square];
      const plain = sign ? story.thing(sign) : visited(square) ? "visited" : unseen;
      return {
        tone: labels.length ? story.tone(labels) : plain,
        agent: story.frames[frame].lost ? "" : this.agent(square, frame),
        sign,
        mark: story.marks.at(square, frame)[1],
        labels,
        walls: this.walls(x, y, visited),
        fresh: since === frame && labels.length > 0,
        evidence: evidence.has(square),
        unproved: square === story.frames[frame].unproved,
      };
    };
  }

  truth({ frame }) {
    return (square, x, y) => {
      const sign = this.story.truth(square, frame);
      const tone = sign ? this.story.thing(sign) : "open";
      return { tone, sign, agent: this.agent(square, frame), walls: this.walls(x, y, () => true) };
    };
  }

  /** Each number is written on its shade or, where there is no room, drawn as a bar. */
  heat({ frame }, name, scale) {
    const { values, low, high } = this.story.heatAt(name, frame);
    scale.textContent = `${+low.toPrecision(3)} to ${+high.toPrecision(3)}`;
    return (square) => {
      const value = values.get(square);
      if (value === undefined) return { tone: "blank" };
      const look = shaded(value, low, high);
      if (this.cell[0] < 1.5 * this.em) return { ...look, tone: "level bar" };
      return { ...look, sign: value && Math.abs(value) < 0.005 ? "≈0" : brief(value) };
    };
  }

  agent(square, frame) {
    const { here, facing } = this.story.frames[frame];
    return here === square ? facing || "here" : "";
  }

  /** The walls around a square, as bits, that it or a neighbour tells of. */
  walls(x, y, seen) {
    const all = this.story.start.walls;
    if (!(this.walled ??= Object.keys(all).length)) return 0;
    const of = (square) => (seen(square) ? (all[square] ?? 0) : 0);
    const beyond = ([dx, dy], side) => ((of(`${x + dx},${y + dy}`) >> (side + 2) % 4) & 1) << side;
    return AROUND.map(beyond).reduce((bits, bit) => bits | bit, of(`${x},${y}`));
  }
}

/** A world that the agent cannot rule out, with a hazard on the chosen square. */
class PossibleWorld extends Boards {
  painters() {
    return [["A possible world", "possible", this.possible]];
  }

  possible({ frame, letters }, scale) {
    scale.textContent = this.root.matches(".partial") ? "a part of it" : "";
    const known = this.known({ frame, evidence: new Set() });
    return (square, x, y) => {
      const { agent, mark, walls, sign: shown } = known(square, x, y);
      const sign = letters[square] ?? shown;
      const plain = this.story.marks.at(square, frame).length ? "visited" : "open";
      return { tone: sign ? this.story.thing(sign) : plain, sign, agent, mark, walls };
    };
  }
}

/** The look of a value on a scale from `low` to `high`. */
function shaded(value, low, high) {
  const level = high > low ? (value - low) / (high - low) : 0;
  return { tone: level > 0.7 ? "level deep" : "level", level: level.toFixed(2) };
}

function wallsAround(bits) {
  const walls = make("span.walls");
  SIDES.forEach((side, bit) => {
    if ((bits >> bit) & 1) walls.style[`border${side}Style`] = "solid";
  });
  return walls;
}

function agentMarker(facing) {
  const marker = make("span.agent");
  marker.dataset.facing = facing;
  return marker;
}

/** A number in about four characters. */
function brief(value) {
  const size = Math.abs(value);
  if (size >= 1e5 || (size > 0 && size < 0.005)) return value.toExponential(0);
  if (size >= 10 || Number.isInteger(value)) return value.toFixed(0);
  return size >= 1 ? value.toFixed(1) : value.toFixed(2).replace("0.", ".");
}
