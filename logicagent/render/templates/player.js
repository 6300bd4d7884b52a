// The view of a story, and all that changes it: buttons, the slider, keys, the address, and the
// messages of a page that has the replay in a frame.
//
// Such a page may send                         and is sent
//   {view: {step, square, truth, blind, keys}}   {ready: true}, once it may send
//   {key, shiftKey}, to press a key here         {view: {step, square, truth}, echo}, when drawn
//                                                {key, shiftKey}, for a key with no use here
// Steps count from 0, and `square` is "" until one is chosen. What a view leaves out stays as it is.
// An `echo` answers the page's own view. A `blind` replay is of a game that is going on: it keeps to
// its step and hides the truth, and lists the game's `keys`, each as [key, meaning].

const PACE = 900; // milliseconds on a discovery, when playing; any other frame takes a third of it

const byId = (id) => document.getElementById(id);

/** Drawing replaces buttons. The keyboard's focus goes to the same one again, or else to its part
 * of the page. */
function keepingFocus(draw) {
  const old = document.querySelector("button:focus-visible");
  const part = old?.closest("[tabindex]");
  draw();
  if (!part || old.isConnected) return;
  const same = [...part.querySelectorAll("button")].find((each) => each.textContent === old.textContent);
  (same ?? part).focus({ preventScroll: true });
}

class Player {
  view = { frame: -1, reveal: true, blind: false, whole: undefined, chosen: "", subject: undefined };
  timer; // set while playing

  /** `draw` shows the view. It is told what has changed, and returns the words for the counter. */
  constructor(story, draw) {
    Object.assign(this, { story, draw });
    const { view } = this;
    const commands = {
      back: () => this.go(view.frame - 1),
      forward: () => this.go(view.frame + 1),
      earlier: () => this.go(story.discovery(view.frame, -1)),
      later: () => this.go(story.discovery(view.frame, 1)),
      play: () => (this.timer ? this.pause() : this.play((view.frame + 1) % (story.last + 1))),
      reveal: () => byId("reveal").hidden || this.update({ reveal: !view.reveal }),
      zoom: () => this.update({ whole: !this.boards?.whole }),
    };
    const ways = ["Right", "Up", "Left", "Down"];
    this.looking = new Map([
      ["z", commands.zoom],
      ...ways.map((way, heading) => [`Shift Arrow${way}`, () => this.moveChoice(heading)]),
    ]);
    this.watching = new Map([
      ...this.looking,
      ["ArrowLeft", commands.back],
      ["ArrowRight", commands.forward],
      ["PageUp", commands.earlier], // what a presenter's remote control sends
      ["PageDown", commands.later],
      ["Home", () => this.go(0)],
      ["End", () => this.go(story.last)],
      [" ", commands.play],
      ["t", commands.reveal],
    ]);
    for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
    byId("slider").max = story.last;
    byId("slider").oninput = ({ target }) => this.go(target.valueAsNumber);
  }

  /** Begin, with the maps if there are any. */
  open(boards) {
    this.boards = boards;
    // After a click with the mouse, keys should still go to the player, and not to what was clicked.
    addEventListener("click", ({ detail, target }) => detail && target.closest("button, [tabindex]")?.blur());
    addEventListener("click", ({ target }) => (byId("keys").open &&= !!target.closest("#keys")));
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("hashchange", () => this.set(this.linked()));
    addEventListener("resize", () => this.redraw({}));
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || window === parent) return;
      if (data?.view) this.set(data.view);
      if (data?.key) this.command(data)?.();
    });
    this.redraw(this.changesFor(this.linked()));
    this.send({ ready: true });
  }

  update(changes, echo = false) {
    this.redraw(changes);
    const { frame, chosen, reveal } = this.view;
    this.send({ view: { step: frame, square: chosen, truth: reveal }, echo });
    // A frame has no address of its own. Browsers limit how often one changes, hence the wait.
    clearTimeout(this.linking);
    if (window === top) this.linking = setTimeout(() => this.link(), 150);
  }

  /** A step with new labels turns from the chosen square to the first of them. */
  redraw(changes) {
    const { story, view, boards } = this;
    const frame = Math.max(0, Math.min(changes.frame ?? view.frame, story.last));
    const [before, [since, topic]] = [{ ...view }, story.topics.at(frame)];
    if (since !== story.topics.at(view.frame)[0]) view.chosen = "";
    Object.assign(view, changes, { frame });
    view.reveal &&= !view.blind;
    view.subject = view.chosen || topic;
    const moved = frame !== before.frame;
    const turned = moved || view.subject !== before.subject;
    document.body.classList.toggle("blind", view.blind);
    boards?.arrange(view);
    if (changes.chosen) boards?.follow(story.square(view.subject));
    else if (moved) boards?.follow(story.place(view));
    keepingFocus(() => (byId("counter").textContent = this.draw({ moved, turned })));
    byId("slider").value = frame;
    byId("slider").setAttribute("aria-valuetext", byId("counter").textContent);
    byId("reveal").setAttribute("aria-pressed", view.reveal);
    byId("zoom").setAttribute("aria-pressed", boards?.whole);
    byId("zoom").hidden = !boards?.zoomable;
    if (moved) for (const id of ["now", "kb"]) byId(id).scrollTo(0, 0);
    if (turned || changes.trail) byId("why").scrollTo(0, 0);
    // On a narrow screen the panels scroll as one, under the maps.
    const main = document.querySelector("main");
    const under = byId("why").offsetTop - byId("boards").offsetHeight;
    if (moved || changes.chosen || changes.trail) main.scrollTo(0, moved ? 0 : under);
  }

  /** Take a view from the address, or from the page around. */
  set(given) {
    this.pause();
    if (given.keys) {
      const entry = ([key, meaning]) => [make("dt.game", key), make("dd.game", meaning)];
      for (const old of byId("keys").querySelectorAll(".game")) old.remove();
      byId("keys").querySelector("dl").prepend(...given.keys.flatMap(entry));
    }
    this.update(this.changesFor(given), true);
  }

  changesFor({ step = this.view.frame, square, truth = this.view.reveal, blind = this.view.blind }) {
    const changes = { frame: parseInt(step) || 0, reveal: Boolean(truth), blind: Boolean(blind) };
    return square === undefined ? changes : { ...changes, chosen: this.story.has(square) ? square : "" };
  }

  send(message) {
    if (window !== parent) parent.postMessage(message, "*");
  }

  /** The address names the step, a hidden truth and the chosen square: replay.html#7-hidden@2,2. */
  link() {
    const { frame, reveal, chosen } = this.view;
    const square = chosen && `@${encodeURIComponent(chosen).replaceAll("%2C", ",")}`;
    history.replaceState(null, "", `#${frame + 1}${reveal ? "" : "-hidden"}${square}`);
  }

  linked() {
    const [, step, hidden, square = ""] = /^#?(\d*)(-hidden)?(?:@(.*))?/.exec(location.hash);
    return { step: step - 1, truth: !hidden, square: new URLSearchParams(`s=${square}`).get("s") };
  }

  go(frame) {
    this.pause();
    this.update({ frame });
  }

  choose(chosen) {
    this.pause();
    this.update({ chosen });
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    byId("play").textContent = "Play";
  }

  play(frame) {
    const { story, view } = this;
    this.update({ frame });
    if (view.frame === story.last) return this.pause();
    byId("play").textContent = "Pause";
    const wait = story.frames[view.frame].teaches ? PACE : PACE / 3;
    this.timer = setTimeout(() => this.play(view.frame + 1), wait);
  }

  moveChoice(heading) {
    const { story, view } = this;
    if (!story.hasMap) return;
    const from = story.square(view.subject) ?? story.place(view) ?? story.start.corner;
    const subject = from.map((n, axis) => n + AROUND[heading][axis]).join();
    if (story.square(subject)) this.choose(subject);
  }

  command({ key, shiftKey }) {
    const name = key.length > 1 ? (shiftKey ? "Shift " : "") + key : key.toLowerCase();
    return (this.view.blind ? this.looking : this.watching).get(name);
  }

  onKey(event) {
    const { key, shiftKey, target } = event;
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (key === "Escape" && byId("keys").open) return (byId("keys").open = false);
    const presses = [" ", "Enter"].includes(key) && target.matches?.("button, summary");
    const scrolls = ["ArrowUp", "ArrowDown"].includes(key) && !shiftKey && target.matches?.("[tabindex]");
    if (presses || scrolls) return;
    const command = this.command(event);
    if (command || (this.view.blind && key.startsWith("Arrow"))) event.preventDefault();
    if (command) command();
    else this.send({ key, shiftKey });
  }
}
