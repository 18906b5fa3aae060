// Asks the server for the fleet, shows the view that the address names, and handles the keyboard.

import { showCamera } from "./camera.js";
import { address, api, byId, el, fill, prose, updateAges, visible } from "./dom.js";
import { choose, chosen, focusTile, moveFocus, place, showFleet, startFleet } from "./fleet.js";
import { showJobs, showPulse } from "./job.js";

const REFRESH_MILLIS = 2000;
const NO_CONSOLE = {
  kind: "NO_CONSOLE",
  title: "The console's server does not answer",
  advice: "What you see is old. Start `tensorfeed console` again, and this page will go on by itself.",
};

let overview = { nowMillis: Date.now(), notice: null, jobs: [], cameras: [] };
let timer;

function view() {
  return address().has("camera") ? "camera" : address().has("job") ? "job" : "fleet";
}

async function render() {
  const { notice, cameras } = overview;
  const camera = address().get("camera");
  fill(byId("notice"), notice, () =>
    notice && el(`div.notice.${notice.kind}`, el("h2", notice.title), el("p", prose(notice.advice))),
  );
  document.body.classList.toggle("old", notice === NO_CONSOLE);
  byId("fleet").hidden = view() !== "fleet" || !cameras.length;
  byId("camera").hidden = view() !== "camera";
  byId("job").hidden = view() !== "job";
  byId("to-fleet").ariaCurrent = view() === "job" ? null : "page";
  byId("to-job").ariaCurrent = view() === "job" ? "page" : null;
  const broken = cameras.filter(({ state }) => state === "DOWN" || state === "FAILING").length;
  document.title = `${camera === null ? (broken ? `${broken} broken · ` : "") : `${visible(camera)} · `}Tensorfeed`;
  showPulse(overview);
  if (view() === "fleet") {
    showFleet(overview);
  } else {
    // The next refresh reports a server that has gone.
    await (view() === "job" ? showJobs(overview) : showCamera(camera)).catch(console.warn);
  }
  updateAges(overview.nowMillis);
}

async function refresh() {
  overview = await api("fleet").catch(() => ({ ...overview, notice: NO_CONSOLE }));
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MILLIS);
  render();
}

/** Opens the next or the previous camera, in the fleet's order. */
function step(by) {
  const all = chosen(overview.cameras);
  const next = all[all.findIndex(({ id }) => id === address().get("camera")) + by];
  if (next) location.replace(`#${new URLSearchParams({ camera: next.id })}`);
}

function onKey(event) {
  const { key } = event;
  const search = byId("search");
  const typing = event.target === search;
  if (event.ctrlKey || event.metaKey || event.altKey || (typing && key !== "Escape" && key !== "ArrowDown")) return;
  if (key === "/" || (key === "Escape" && view() !== "fleet")) {
    const camera = address().get("camera");
    if (view() !== "fleet") history.pushState(null, "", `#${place}`);
    render();
    if (key === "/") search.focus();
    else focusTile(camera);
  } else if (view() === "camera" && (key === "ArrowLeft" || key === "ArrowRight")) {
    step(key === "ArrowLeft" ? -1 : 1);
  } else if (view() !== "fleet") {
    return;
  } else if (key === "Escape") {
    search.blur();
    choose({ q: null, state: null });
  } else if (key === "v") {
    choose({ view: place.has("view") ? null : "table" });
  } else if (!moveFocus(key)) {
    return;
  }
  event.preventDefault();
}

function switchTheme() {
  const root = document.documentElement;
  const current = root.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  localStorage.theme = root.style.colorScheme = current === "dark" ? "light" : "dark";
  render();
}

document.documentElement.style.colorScheme = localStorage.theme ?? "";
byId("theme").onclick = switchTheme;
addEventListener("keydown", onKey);
addEventListener("hashchange", ({ oldURL }) => {
  render();
  if (view() === "fleet") focusTile(new URLSearchParams(new URL(oldURL).hash.slice(1)).get("camera"));
  else scrollTo(0, 0);
});
document.addEventListener("visibilitychange", refresh);
startFleet(render);
refresh();
