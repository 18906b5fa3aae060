// The jobs: throughput, lag, decoders, recipes and slots.

import { chart } from "./charts.js";
import { loadCures, problem } from "./cures.js";
import { age, api, byId, el, figure, fill, table } from "./dom.js";

const PLOTS = { records: "Records in, a second", outputs: "Results out, a second", lag: "Lag, in seconds" };

const LATE_SECONDS = 10;

const panels = new Map();

const sum = (slots, field) => slots.reduce((total, slot) => total + slot[field], 0);
const lag = (slots) => `${figure(Math.max(...slots.map((slot) => slot.lagSeconds)))} s`;
const distinct = (values) => [...new Set(values)];
const version = (slot) => (slot.recipeVersion === null ? "as started" : `version ${slot.recipeVersion}`);
const refusals = (slots) => distinct(slots.map((slot) => slot.recipeProblem).filter(Boolean));

/** The line in the header, which every view shows. */
export function showPulse({ jobs, notice }) {
  const slots = jobs.flatMap((job) => job.reporting);
  const live = slots.length > 0 && !["KAFKA_DOWN", "REFUSED", "NO_TOPIC", "NO_CONSOLE"].includes(notice?.kind);
  const refused = refusals(slots).length > 0;
  const late = slots.some((slot) => slot.lagSeconds > LATE_SECONDS);
  const parts = live
    ? [
        `${figure(sum(slots, "recordRate"))} records/s`,
        `lag ${lag(slots)}`,
        `recipes ${distinct(slots.map(version)).join(", ")}${refused ? ", newest refused" : ""}`,
      ]
    : ["Not live"];
  byId("pulse").className = live ? (refused || late ? "WARNING" : "OK") : "UNKNOWN";
  fill(byId("pulse"), parts, () => parts.map((part) => el("span", part)));
}

function newPanel(name) {
  const panel = { facts: el("div"), tables: el("div"), plots: {} };
  const cards = Object.entries(PLOTS).map(([key, label]) => {
    const plot = el("div");
    panel.plots[key] = chart(plot, label);
    return el("div.card", el("h2", label), plot);
  });
  panel.element = byId("job").appendChild(el("article", panel.facts, el("div.plots", cards), panel.tables));
  panels.set(name, panel);
  return panel;
}

export async function showJobs({ jobs }) {
  await loadCures();
  for (const [name, { element }] of panels) element.hidden = !jobs.some((job) => job.name === name);
  for (const job of jobs) {
    const panel = panels.get(job.name) ?? newPanel(job.name);
    fill(panel.facts, job, () => facts(job));
    fill(panel.tables, job.reporting, () => job.reporting.length > 0 && tables(job.reporting));
    const history = await api("job", job.name);
    if (history) Object.keys(PLOTS).forEach((key) => panel.plots[key](history[key]));
  }
}

function facts({ name, heardMillis, slots: count, reporting: slots }) {
  const title = (...standing) => el("div.title", el("h1", el("bdi", name)), standing);
  if (!slots.length) {
    return title(el("span.badge.DOWN", "Not running"), el("span.quiet", "last heard ", age(heardMillis), " ago"));
  }
  const stat = (value, label) => el("div.card.stat", el("b", value), el("span.quiet", label));
  const backends = distinct(slots.map((slot) => slot.device ?? slot.backend)).join(", ");
  return [
    title(el("span.badge.OK", "Running"), el("span.quiet", `${slots.length} of ${count} slots · ${backends}`)),
    refusals(slots).map((message) => problem("WARNING", { code: "RECIPES_REFUSED", message })),
    el(
      "div.stats",
      stat(figure(sum(slots, "recordRate")), "records in, a second"),
      stat(figure(sum(slots, "outputRate")), "results out, a second"),
      stat(lag(slots), "lag of the slowest slot"),
      stat(sum(slots, "hardwareDecoders"), "hardware decoders"),
      stat(sum(slots, "softwareDecoders"), "software decoders"),
    ),
  ];
}

function tables(slots) {
  const recipes = Map.groupBy(
    slots.flatMap((slot) => Object.entries(slot.recipes).map(([name, hash]) => [name, hash, version(slot)])),
    (recipe) => JSON.stringify(recipe),
  );
  const recipeRow = ([[name, hash, applied], ...others]) =>
    [el("b", name), el("code", hash), applied, `${others.length + 1} of ${slots.length}`];
  const slotRow = (slot) => [
    slot.slot,
    slot.device ?? slot.backend,
    figure(slot.recordRate),
    figure(slot.outputRate),
    lag([slot]),
    slot.hardwareDecoders,
    slot.softwareDecoders,
  ];
  const recipeRows = [...recipes.values()].map(recipeRow);
  const slotHeadings = ["Slot", "Runs on", "Records/s", "Results/s", "Lag", "Hardware decoders", "Software decoders"];
  return [
    el("div.card", el("h2", "Recipes"), table(["Name", "Hash", "Runs", "Slots"], recipeRows)),
    el("div.card", el("h2", "Slots"), table(slotHeadings, slots.map(slotRow))),
  ];
}
