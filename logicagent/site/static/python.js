// The page's side of the worker: one request at a time, a line of status, and Stop.

import { $ } from "./page.js";
import { recall, remember } from "./store.js";

const PATIENCE = 300; // milliseconds of work before the page says so
const GRACE = 2000; // of work that nobody waits for, as to start Python again takes about as long
const SILENCE = 45_000; // of a download, after which it is taken to have been cut off
const STOPPED = { error: { message: "The search was stopped.", retry: true } };

export class Python {
  waiting = new Map(); // by the part of the page that asks, as its newer request replaces its older
  running; // {request, wanted, resolve}, with no request while the worker starts

  constructor({ sizes, ready }) {
    this.sizes = sizes;
    this.ready = new Map(ready.map(([request, reply]) => [JSON.stringify(request), reply]));
    $("#stop").onclick = () => this.stop();
    this.start();
  }

  start() {
    this.worker = new Worker("worker.js", { type: "module" });
    this.worker.onmessage = ({ data }) => this.hear(data);
    this.worker.onerror = () => this.hear({ failure: "a script did not arrive" });
    this.worker.postMessage({ sizes: this.sizes });
    this.running = { resolve() {} };
    this.hear({ progress: 0, loading: "Python" });
  }

  /** The reply to [job, fields], or nothing if a newer request takes its place. A search that did
   * not finish, even before a reload, starts again only if the student `insists`. */
  ask(request, part, wanted, insists) {
    this.waiting.get(part)?.resolve();
    this.waiting.delete(part);
    const text = JSON.stringify(request);
    const resumes = text === JSON.stringify(this.running?.request);
    if (this.ready.has(text)) return this.ready.get(text);
    if (!insists && !resumes && text === recall(`unfinished ${request[0]}`)) return STOPPED;
    return new Promise((resolve) => {
      if (resumes && this.running.part === part) {
        this.running.resolve();
        return Object.assign(this.running, { wanted, resolve });
      }
      this.waiting.set(part, { request, part, wanted, resolve });
      if (!this.worker) this.start();
      this.next();
    });
  }

  next() {
    if (this.running?.overdue && this.waiting.size && !this.running.wanted()) return this.stop();
    if (this.running) return;
    [this.running] = this.waiting.values();
    if (!this.running) return this.show("Ready");
    this.waiting.delete(this.running.part);
    this.worker.postMessage({ request: this.running.request });
  }

  hear({ progress, loading, working, reply, failure }) {
    const { running } = this;
    clearTimeout(this.timer);
    if (failure) {
      const error = { message: `Python could not go on: ${failure}.`, retry: true };
      for (const { resolve } of this.waiting.values()) resolve({ error });
      this.waiting.clear();
      this.end({ error });
      this.show("Python has stopped. Ask again to retry.");
    } else if (reply) {
      if (running.overdue) remember(`unfinished ${running.request[0]}`, null);
      running.resolve(reply);
      this.running = null;
      this.next();
    } else if (working) {
      this.timer = setTimeout(() => this.linger(), PATIENCE);
    } else {
      this.show(`${progress < 1 ? "Loading" : "Starting"} ${loading}`, progress);
      if (progress < 1) this.timer = setTimeout(() => this.hear({ failure: "its download has stalled" }), SILENCE);
    }
  }

  linger() {
    this.show("Working…", null);
    this.timer = setTimeout(() => {
      this.giveUp();
      this.next();
    }, GRACE);
  }

  giveUp() {
    const { request } = Object.assign(this.running, { overdue: true });
    remember(`unfinished ${request[0]}`, JSON.stringify(request));
  }

  /** A search in WebAssembly cannot be interrupted, so its worker is replaced. */
  stop() {
    if (!this.running?.request) return;
    this.giveUp();
    this.end(STOPPED);
    this.start();
  }

  end(reply) {
    clearTimeout(this.timer);
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
    this.running?.resolve(reply);
    this.worker = this.running = null;
  }

  /** `progress` is a fraction, or null for work of unknown length. */
  show(words, progress) {
    if ($("#status").textContent !== words) $("#status").textContent = words;
    $("#stop").hidden = progress !== null;
    $("#progress").hidden = progress === undefined;
    if (progress === null || progress === 1) $("#progress").removeAttribute("value");
    else $("#progress").value = progress ?? 0;
  }
}
