// The stored copy. A tab has its own in session storage, which outlives a reload. For the next
// visit each desk is also in local storage, under a new key at each change: so two tabs that go on
// from one desk leave two, and neither is ever written over.

const SITE = new URL(".", location).pathname;
const PREFIX = `logicagent 2 ${SITE} `;
const guarded = new Set();

export const trouble = new EventTarget(); // "full", when the browser will not store the work

function get(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null; // storage is forbidden, as `put` will say
  }
}

function put(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    trouble.dispatchEvent(new Event("full"));
  }
}

function keys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

export const recall = (name) => get("localStorage", PREFIX + name);
export const remember = (name, value) => put("localStorage", PREFIX + name, value);
export const session = () => get("sessionStorage", PREFIX) ?? {};
export const lastPlace = () => recall("place");

/** The first release kept all the fields in one object. */
export const released = () => get("localStorage", `logicagent 1 ${SITE}`) ?? {};

export function keepSession(state) {
  put("sessionStorage", PREFIX, state);
  if (state.place !== lastPlace()) remember("place", state.place);
}

/** The latest first, but those that came from links last. */
export function desks(place) {
  const own = keys().filter((key) => key.startsWith(`${PREFIX}desk ${place} `));
  const found = own.map((key) => get("localStorage", key)).filter((desk) => desk?.fields);
  return found.sort((a, b) => !!a.lent - !!b.lent || b.time - a.time);
}

export function keep(place, desk) {
  const old = { ...desk };
  Object.assign(desk, { key: `${PREFIX}desk ${place} ${Math.random()}`, time: Date.now() });
  if (put("localStorage", desk.key, desk)) discard(old);
  else desk.key = old.key;
}

export function discard({ key }) {
  if (keys().includes(key)) localStorage.removeItem(key);
}

/** Another tab that goes on from this desk takes its key away. While this tab has it, it stays. */
export function guard(desk) {
  guarded.add(desk);
  if (desk.key && !keys().includes(desk.key)) put("localStorage", desk.key, desk);
}

addEventListener("storage", () => guarded.forEach(guard));
