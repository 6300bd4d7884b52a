// The address follows the state: it has the link to borrowed work, and nothing otherwise.

import { fromLink, toLink } from "./link.js";

const PAUSE = 400; // milliseconds between changes, as Safari refuses over 100 in 10 seconds

export class Address {
  /** `accept` gives the fields of some work that this page can show. */
  constructor(state, accept, complain) {
    Object.assign(this, { state, accept, complain });
    // A reload may catch the address a little behind the state, or a little ahead. The state stands.
    const [{ type } = {}] = performance.getEntriesByType("navigation");
    if (type === "reload" && state.desk().lent) state.address = location.hash;
    state.addEventListener("change", () => (this.timer ??= setTimeout(() => this.write(), PAUSE)));
  }

  async read() {
    const [{ state }, { hash }] = [this, location];
    if (hash === state.address) return;
    state.address = "";
    if (!hash || state.has(hash.slice(1))) {
      state.set({ place: hash.slice(1) });
      state.giveBack();
    } else {
      this.reading = true;
      try {
        state.borrow(this.accept(await fromLink(hash)), hash);
      } catch (error) {
        this.complain(error.message);
      }
      this.reading = false;
    }
    if (!state.address) this.replace("");
  }

  async write() {
    const { state } = this;
    this.timer = null;
    // Work that has outgrown a link is still in the stored copy.
    const hash = state.desk().lent ? await toLink(state.linked()).catch(() => "") : "";
    if (!this.reading && location.hash === state.address && hash !== state.address) this.replace(hash);
  }

  replace(hash) {
    history.replaceState(null, "", location.pathname + location.search + hash);
    this.state.address = hash;
    this.state.changed();
  }
}
