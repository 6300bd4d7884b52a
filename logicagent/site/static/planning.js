// Planning: draw a grid, and step through the sweeps that solve it.

import { Drawing } from "./drawing.js";
import { $ } from "./page.js";
import { Stage } from "./stage.js";

export default function planning(site, root) {
  const exit = () => `${$("#exit").value > 0 ? "+" : ""}${Number($("#exit").value)}`;
  const brushes = [["Wall", "#"], ["Exit", exit], ["Start", "S"], ["Erase", "."]];
  const drawing = new Drawing($(".drawing", root), (deed, grid) => site.replace(deed, { grid }), { brushes, start: "S" });
  const stage = new Stage($(".stage", root), ({ step, square }) => site.note({ sweep: String(step), backup: square }));

  return () => {
    drawing.draw(site.fields.grid);
    const show = ({ page }) => stage.show(page, { step: site.fields.sweep, square: site.fields.backup });
    return site.run("planning:sweep", show, stage.root);
  };
}
