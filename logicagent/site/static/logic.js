// Logic: ask a knowledge base, find a plan, and check a proof as it is typed.

import { markLine } from "./editor.js";
import { $, pointAt, showResult } from "./page.js";

export default function logic(site, root) {
  const [sheet, evidence] = [$(".sheet", root), $("#evidence")];

  return (submitted) => {
    const show = (reply) => {
      showResult(evidence, reply);
      sheet.scrollTo(0, 0);
      showResult($("#tick"), { verdict: reply.verdict, headline: reply.headline.replace(":</p>", ".</p>") });
      markLine($("[name=proof]"), reply.fault?.line);
      if (submitted && reply.fault) pointAt(reply.fault);
      else if (submitted) evidence.firstChild?.scrollIntoView({ block: "nearest" });
    };
    return site.run(`logic:${site.fields.task}`, show, evidence);
  };
}
