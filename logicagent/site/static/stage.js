// A replay, exactly as the command line writes it, in a sandboxed frame. The messages that pass
// between the two are listed in the replay's player.js.

import { make } from "./page.js";

const STEPPING = ["ArrowLeft", "ArrowRight", "PageUp", "PageDown", "Home", "End", " ", "t", "z"];
const TYPED_IN = "textarea, select, input:not([type=radio], [type=checkbox])";

export class Stage {
  /** `onView` hears what the student does in the replay. `onKey` says whether it has used a key. */
  constructor(root, onView, onKey = () => false) {
    Object.assign(this, { root, onView, onKey });
    addEventListener("message", ({ source, data }) => source && source === this.frame?.contentWindow && this.hear(data));
    addEventListener("keydown", (event) => this.offer(event));
    addEventListener("pointerdown", ({ target }) => (this.clicked = target));
  }

  /** The frame is replaced only for another page. The last one stays until this one is drawn. */
  show(page, view) {
    this.view = view;
    if (page === this.page) return this.send({ view });
    this.page = page;
    this.frame = make("iframe", { title: "Replay", className: "coming", sandbox: "allow-scripts", srcdoc: page });
    this.root.append(this.frame);
  }

  send(message) {
    this.frame?.contentWindow.postMessage(message, "*");
  }

  hear({ ready, view, echo, key }) {
    if (ready) this.send({ view: this.view });
    if (key === "Escape") this.root.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    else if (key) this.onKey(key);
    if (!view) return;
    const focused = this.root.contains(document.activeElement);
    for (const old of [...this.root.children]) if (old !== this.frame) old.remove();
    if (focused && this.frame.className) this.frame.focus();
    this.frame.className = "";
    if (!echo) this.onView(view);
  }

  /** Keys reach the replay from anywhere on the page, unless the focus has its own use for them. */
  offer(event) {
    const { key, shiftKey, target } = event;
    if (key === "Tab") this.clicked = null; // a tab that was only clicked does not keep the arrows
    if (this.root.closest("[hidden]") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.defaultPrevented || target.matches(TYPED_IN)) return;
    if (key === " " && target.matches("button, summary, input")) return;
    if (key.startsWith("Arrow") && target.matches("[type=radio], .result") && target !== this.clicked) return;
    if (!shiftKey && this.onKey(key)) return event.preventDefault();
    if (!STEPPING.includes(key) && !(shiftKey && key.startsWith("Arrow"))) return;
    event.preventDefault();
    this.send({ key, shiftKey });
  }
}
