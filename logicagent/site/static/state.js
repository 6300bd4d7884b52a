// The page's one state. The view, the address and the stored copy all follow from it.
//
// Each place has a desk: its fields, each a text, and the work that was set aside from it. Work
// from a link lies on a borrowed desk, on top of the student's own.

import * as store from "./store.js";

const MOST_UNDONE = 60; // pieces of work set aside, for each place
const ROOM = 300_000; // characters of them, as all places and tabs share 5 MB of storage
const LOOKING = ["step", "review", "square", "truth", "sweep", "backup", "task", "mode", "assignment"]; // these are not work

const same = (a, b) => Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
const pick = (fields, wanted) => Object.fromEntries(Object.entries(fields).filter(([name]) => wanted(name)));
const workIn = (fields) => pick(fields, (name) => !LOOKING.includes(name));

/** Some fields hold a table of texts, as JSON. It may have come from anyone's link. */
export function tableIn(json) {
  try {
    return Object.fromEntries(Object.entries(JSON.parse(json)).filter(([, text]) => typeof text === "string"));
  } catch {
    return {};
  }
}

export const withEntry = (json, key, text) => JSON.stringify({ ...tableIn(json), [key]: text });

export class State extends EventTarget {
  borrowed = {};
  own = {};
  address = ""; // the link that this tab last opened or wrote
  forked = new Set(); // the places in which another tab left other work

  /** `places` has the opening fields of each place, and `released` what an older site had stored. */
  constructor(places, released) {
    super();
    this.places = places;
    const session = store.session();
    Object.assign(this, pick(session, (name) => ["borrowed", "address"].includes(name)));
    const wanted = [session.place, store.lastPlace(), released.place, "sheet", "cave"];
    this.place = wanted.find((place) => this.has(place));
    for (const place in places) {
      const desk = session.own?.[place] ?? this.inherit(place, this.newDesk(place, released));
      this.own[place] = { ...desk, fields: { ...places[place], ...desk.fields } };
      store.guard(this.own[place]);
    }
  }

  has = (place) => Object.hasOwn(this.places, place);
  desk = (place = this.place) => this.borrowed[place] ?? this.own[place];
  part = (place, fields) => pick(fields, (name) => Object.hasOwn(this.places[place], name));
  newDesk = (place, fields) => ({ fields: { ...this.places[place], ...this.part(place, fields) }, undo: [], redo: [] });

  get fields() {
    const all = Object.keys(this.places).map((place) => this.part(place, this.desk(place).fields));
    return Object.assign({ place: this.place }, ...all);
  }

  /** A new tab goes on from the latest stored desk. What other tabs left is one Undo away. */
  inherit(place, blank) {
    const others = store.desks(place);
    const desk = others[0] && !others[0].lent ? others.shift() : blank;
    for (const other of others.reverse()) {
      const known = [this.places[place], desk.fields, ...desk.undo.map((aside) => aside.fields)];
      if (!known.some((fields) => same(workIn(fields), workIn(other.fields)))) {
        this.setAside(desk.undo, "going on from the latest tab", other.fields);
        this.forked.add(place);
      }
      store.discard(other);
    }
    if (this.forked.has(place)) store.keep(place, desk);
    return desk;
  }

  /** Edit fields. With a `deed`, such as "loading the zebra", what they held can be had back.
   * A deed that is done to one `entry` of a table, [field, key], is undone for that entry alone. */
  set(fields, deed, entry) {
    for (const place in this.places) {
      const [desk, given] = [this.desk(place), this.part(place, fields)];
      const before = pick(desk.fields, (name) => name in given);
      if (same(before, given)) continue;
      if (deed) {
        this.setAside(desk.undo, deed, before, entry);
        this.forked.delete(place); // as the other tab's work is no longer on top
      }
      Object.assign(desk.fields, given);
      desk.edited ||= !same(workIn(before), workIn(given));
      this.keep(place);
    }
    if (this.has(fields.place)) this.place = fields.place;
    this.changed();
  }

  /** "undo" or "redo". Each is an exchange, so neither can lose what has been typed since. */
  turn(way) {
    const desk = this.desk();
    if (!desk[way].length) return;
    const { deed, fields, entry } = desk[way].pop();
    const [table, key] = entry ?? [];
    this.forked.delete(this.place);
    this.setAside(desk[way === "undo" ? "redo" : "undo"], deed, pick(desk.fields, (name) => name in fields), entry);
    if (entry) fields[table] = withEntry(desk.fields[table], key, tableIn(fields[table])[key]);
    Object.assign(desk.fields, fields);
    this.keep(this.place);
    this.changed();
  }

  setAside(pile, deed, fields, entry) {
    pile.push({ deed, fields, entry });
    while (pile.length > MOST_UNDONE || (pile.length > 1 && JSON.stringify(pile).length > ROOM)) pile.shift();
  }

  /** What a link carries: only the place on show and, of a sheet, neither the answers nor the id. */
  linked(fields = this.desk().fields) {
    const carried = this.place === "sheet" ? pick(fields, (name) => name === "assignment") : this.part(this.place, fields);
    return { place: this.place, ...carried };
  }

  /** Open a link's work, in its place and in any other that it has fields of. */
  borrow(work, address) {
    this.place = this.has(work.place) ? work.place : "cave";
    if (this.place === "sheet") return this.set(this.linked(work));
    for (const place in this.places) {
      if (place !== this.place && !Object.keys(this.part(place, work)).length) continue;
      const [old, desk] = [this.borrowed[place], this.newDesk(place, work)];
      if (old?.edited) this.setAside((desk.undo = old.undo), "opening a link", old.fields);
      this.borrowed[place] = { ...desk, lent: true };
    }
    this.address = address;
    this.changed();
  }

  /** Back to the student's own work. What they made of the link's can be had by Redo. */
  giveBack() {
    const lent = this.borrowed[this.place];
    delete this.borrowed[this.place];
    if (lent?.edited) {
      this.setAside(this.desk().redo, "your changes to a link", lent.fields);
      store.discard(lent);
      this.keep(this.place);
    }
    this.changed();
  }

  keep(place) {
    const desk = this.desk(place);
    if (!desk.lent || desk.edited) store.keep(place, desk);
  }

  changed() {
    const { place, own, borrowed, address } = this;
    store.keepSession({ place, own, borrowed, address });
    this.dispatchEvent(new Event("change"));
  }
}
