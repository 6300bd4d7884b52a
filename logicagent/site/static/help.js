// Help that folds away, for a student who has read nothing. Its words are in index.html.

import { manifest } from "./manifest.js";
import { $, make } from "./page.js";

/** `topic` is "notation", "templates" or "rules". The rules are those of the checker's own table. */
export function help(topic) {
  const details = $(`#help-${topic}`).content.firstElementChild.cloneNode(true);
  for (const [name, forms] of topic === "rules" ? manifest.rules : []) {
    const cell = make("td", {}, ...forms.map((form) => make("div", {}, form)));
    if (forms.length) $(".forms", details).append(make("tr", {}, make("th", {}, name), cell));
  }
  return details;
}
