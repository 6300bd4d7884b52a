// Help that folds away. Python writes it when the site is built.

import { make } from "./page.js";
import { manifest } from "./manifest.js";

/** `topic` is "notation", "templates" or "rules". */
export function help(topic) {
  const [title, innerHTML] = manifest.help[topic];
  return make("details", { className: "manual" }, make("summary", {}, title), make("div", { className: "result", innerHTML }));
}
