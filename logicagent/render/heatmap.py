"""A solved lake or grid as a heat map, through matplotlib."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from logicagent.planning.tabular import Solution
from logicagent.render.policy import caption, picture
from logicagent.render.policy.view import LakeView, MapView, View, require_map, view_of

_WITH_VALUES, _WITH_ARROWS = 16, 40  # squares across or down


def heatmap(found: Solution, view: View | None = None) -> Figure:
    """Values by colour, and holes and walls in black. The scale is logarithmic if values fall far
    towards 0."""
    view = require_map(view or view_of(found.model))
    (xs, ys), value = view.window, _by_square(view, found)
    side, low, top = max(len(xs), len(ys)), min(0, value.min()), max(0, value.max())
    least = value.filled(0).min(where=value.filled(0) > 0, initial=top)
    falls_far = low == 0 and least < top / 100
    norm = LogNorm(least, top) if falls_far else Normalize(low, top if top > low else 1)
    shown = np.ma.maximum(value, norm.vmin or 0)

    figure = Figure(figsize=(7.5, 2 + 4.5 * len(ys) / side), dpi=150, layout="constrained")
    axes = figure.subplots()
    extent = xs[0] - 0.5, xs[-1] + 0.5, ys[0] - 0.5, ys[-1] + 0.5
    colours = colormaps["YlGnBu_r"].with_extremes(bad="black")
    image = axes.imshow(shown, colours, norm, extent=extent)
    figure.colorbar(image, label="value")
    axes.set_title(caption(view, found) + ("" if found.converged else " (not converged)"))
    axes.locator_params(integer=True, min_n_ticks=1)
    cells = picture(view, found, side).cells if side <= _WITH_ARROWS else {}
    size = min(14, (100 if side <= _WITH_VALUES else 220) / side)
    for (x, y), cell in cells.items():
        words = f"{cell.text}\n{cell.number}".strip() if side <= _WITH_VALUES else cell.text
        dark = cell.style == "solid" or norm(shown[ys[-1] - y, x - xs[0]]) < 0.45
        axes.text(x, y, words, c="white" if dark else "black", size=size, ha="center", va="center")
    return figure


def _by_square(view: MapView, found: Solution) -> np.ma.MaskedArray:
    """The values in rows, top first, with holes and walls masked."""
    xs, ys = view.window
    if isinstance(view, LakeView):  # by whole arrays, as it may have millions of tiles
        holes = np.frombuffer(view.lake.tiles.encode(), "S1") == b"H"
        return np.ma.MaskedArray(found.value[: len(holes)], holes).reshape(len(ys), len(xs))
    states = np.array([[view.state((x, y)) for x in xs] for y in reversed(ys)], float)
    return np.ma.MaskedArray(found.value[np.nan_to_num(states).astype(int)], np.isnan(states))
