// Plots figures over time with uPlot, in the page's colours.

import { clock, figure } from "./dom.js";

const HEIGHT = 170;
const SHORTEST_SECONDS = 120;

/** uPlot calls it at each drawing, so that a plot follows the theme. */
const colour = (name, opacity = 1) => () => {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `color-mix(in srgb, var(--${name}) ${opacity * 100}%, transparent)`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
};

/** Shades the stretches of time in which something was wrong. */
function shade(plot, episodes) {
  const { ctx, bbox } = plot;
  const x = (millis) => Math.min(bbox.left + bbox.width, Math.max(bbox.left, plot.valToPos(millis / 1000, "x", true)));
  ctx.save();
  ctx.fillStyle = colour("WARNING", 0.16)();
  for (const { fromMillis, toMillis } of episodes) {
    ctx.fillRect(x(fromMillis), bbox.top, x(toMillis) - x(fromMillis), bbox.height);
  }
  ctx.restore();
}

/** Makes a plot that fills the element's width, and returns the function that gives it a line. */
export function chart(element, label) {
  let shaded = [];
  const axis = {
    stroke: colour("quiet"),
    font: "12px system-ui, sans-serif",
    ticks: { show: false },
    grid: { stroke: colour("line"), width: 1 },
  };
  const times = (_, seconds, __, ___, step) => seconds.map((at) => clock(at * 1000).slice(0, step < 60 ? 8 : 5));
  const plot = new uPlot(
    {
      width: 300,
      height: HEIGHT,
      padding: [8, 28, 0, 0],
      cursor: { y: false, drag: { x: false } },
      scales: {
        x: { range: (_, first, last) => [Math.min(first, last - SHORTEST_SECONDS), last] },
        y: { range: (_, __, most) => [0, Math.max(1, most * 1.15)] },
      },
      axes: [{ ...axis, size: 28, space: 90, values: times }, { ...axis, size: 52 }],
      series: [
        { label: "Time", value: (_, at) => (at === null ? "–" : clock(at * 1000)) },
        {
          label,
          stroke: colour("accent"),
          fill: colour("accent", 0.1),
          width: 2,
          points: { show: false },
          value: (_, value) => (value == null ? "–" : figure(value)),
        },
      ],
      hooks: { drawAxes: [(drawn) => shade(drawn, shaded)] },
    },
    [[], []],
    element,
  );
  new ResizeObserver(() => element.clientWidth && plot.setSize({ width: element.clientWidth, height: HEIGHT }))
    .observe(element);
  return ({ startMillis, stepMillis, values }, episodes = []) => {
    shaded = episodes;
    plot.setData([values.map((_, at) => (startMillis + at * stepMillis) / 1000), values]);
  };
}
