// One state's Bellman backup: Q(s, a) = Σ P(s′ | s, a) × (reward + γ × value of s′).

const TIE = 1e-7; // relative: the solvers' values are sure to seven digits

class Backup {
  /** `actions` has [name, outcomes], each outcome [next state, probability, reward]. A `note`
   * stands in for the sums of a state whose value does not come from the world's rewards. */
  constructor(state, actions, gamma, value, note) {
    Object.assign(this, { state, gamma, value, note });
    const term = ([next, chance, reward]) => chance * (reward + gamma * value(next));
    const q = (outcomes) => outcomes.reduce((sum, outcome) => sum + term(outcome), 0);
    this.actions = actions.map(([name, outcomes]) => ({ name, outcomes, q: q(outcomes) }));
    this.top = Math.max(...this.actions.map(({ q }) => q));
    this.best = this.actions.filter(({ q }) => this.top - q <= TIE * Math.abs(this.top));
    const distinct = new Set(actions.map(([, outcomes]) => JSON.stringify(outcomes)));
    this.alike = actions.length > 1 && distinct.size === 1;
  }

  nextStates() {
    const all = this.note ? [] : this.actions.flatMap(({ outcomes }) => outcomes.map(([next]) => next));
    return new Set(all.filter((next) => next !== this.state));
  }

  /** "North is best", or the actions that tie. */
  winners() {
    const names = this.best.map(({ name }) => name);
    if (this.alike || this.actions.length === 1) return "There is no choice to make";
    if (names.length < 2) return `${names[0] ?? "No action"} is best`;
    return `${names.slice(0, -1).join(", ")} and ${names.at(-1)} tie`;
  }

  elements(tag, words = `${this.winners()}, so ${nameOf(this.state)} is worth ${figure(this.top)}.`) {
    if (this.note) return [make(tag, `The value of ${nameOf(this.state)}`), make("p", this.note)];
    const titles = ["action", "Q", "P × (reward + γ × value)", "next state"];
    const head = make("thead", make("tr", ...titles.map((title) => make("th", title))));
    const ranked = [...this.actions].sort((a, b) => b.q - a.q).slice(0, this.alike ? 1 : undefined);
    const table = make("table.backup", head, ...ranked.map((action) => this.rows(action)));
    return [make(tag, `The Bellman backup of ${nameOf(this.state)}`), make("p", words), table];
  }

  rows(action) {
    const row = ([next, chance, reward], i) => {
      const lead = i ? ["", ""] : [this.alike ? "any" : action.name, figure(action.q)];
      const inside = `${figure(reward)} + ${this.gamma} × ${figure(this.value(next))}`;
      const cells = [...lead, `${i ? "+" : "="} ${figure(chance)} × (${inside})`, nameOf(next)];
      return make("tr", ...cells.map((cell) => make("td", cell)));
    };
    const likeliest = [...action.outcomes].sort((a, b) => b[1] - a[1]);
    return make(this.best.includes(action) ? "tbody.best" : "tbody", ...likeliest.map(row));
  }
}

/** Four decimals, or four digits of a tiny value. */
function figure(value) {
  return String(Number(Math.abs(value) < 0.1 ? value.toPrecision(4) : value.toFixed(4)));
}
