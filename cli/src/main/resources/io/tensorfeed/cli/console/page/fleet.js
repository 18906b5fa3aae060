// The wall and the table. Tiles are made as they are scrolled to, and only those in sight hold a picture.

import { STATES, address, age, badge, byId, el, figure, fill, link, visible } from "./dom.js";
import { allBoxes, drawPicture, loadPreview } from "./pictures.js";

const PAGE = 96;
const THUMBNAIL = 320;

const list = byId("cameras");
const search = byId("search");
const tiles = new Map();
const tileOf = new WeakMap();
const byName = new Intl.Collator("en", { numeric: true }).compare;
let limit = PAGE;
let redraw;

/** The fleet's address when it was last shown, which is where Back leads. */
export let place = new URLSearchParams();

const inSight = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const tile = tileOf.get(target);
      tile.seen = isIntersecting;
      if (!isIntersecting) {
        tile.canvas.width = tile.canvas.height = 0;
        tile.drawn = null;
      }
      drawThumbnail(tile);
    }
  },
  { rootMargin: "200px" },
);

async function drawThumbnail(tile) {
  const wanted = tile.camera.previewMillis;
  if (!tile.seen || wanted === null || tile.drawn === wanted) return;
  tile.drawn = wanted;
  const preview = await loadPreview(tile.camera.id);
  if (preview && tile.drawn === wanted) drawPicture(tile.canvas, preview, THUMBNAIL, allBoxes(preview), false);
  preview?.image.close();
}

function newTile(id) {
  const canvas = Object.assign(el("canvas"), { width: 0, height: 0 });
  const facts = el("div.facts");
  const tile = { canvas, facts, element: link("a", { camera: id }, el("div.thumbnail", canvas), facts) };
  tiles.set(id, tile);
  tileOf.set(tile.element, tile);
  inSight.observe(tile.element);
  return tile;
}

function updateTile(camera) {
  const tile = tiles.get(camera.id) ?? newTile(camera.id);
  const { id, state, sinceMillis, rate, lastReason: reason, problems } = camera;
  const rateText = rate === null ? "–" : `${figure(rate)} fps`;
  tile.camera = camera;
  const classes = `tile ${state} ${camera.previewMillis === null ? "blind" : ""}`;
  if (tile.element.className !== classes) tile.element.className = classes;
  fill(tile.facts, [state, sinceMillis, rateText, reason, problems.length], () => [
    Object.assign(el("bdi.name", id), { title: visible(id) }),
    badge(state),
    el("span.age", age(sinceMillis)),
    el("span.rate", rateText),
    el(
      problems.length ? "span.reason" : "span.reason.ended",
      reason && [el("b", reason.code), " ", problems.length ? reason.message : [age(reason.sinceMillis), " ago"]],
    ),
  ]);
  drawThumbnail(tile);
  return tile.element;
}

/** The cameras that pass the search and the filter, worst first. */
export function chosen(cameras) {
  const words = (place.get("q") ?? "").toLowerCase().split(/\s+/);
  const order = Object.keys(STATES);
  return cameras
    .filter((camera) => !place.has("state") || camera.state === place.get("state"))
    .filter((camera) => {
      const text = [camera.id, ...camera.problems.flatMap((problem) => [problem.code, problem.message])].join(" ");
      return words.every((word) => text.toLowerCase().includes(word));
    })
    .sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state) || byName(a.id, b.id));
}

export function showFleet({ cameras }) {
  place = address();
  if (document.activeElement !== search) search.value = place.get("q") ?? "";
  const asTable = place.get("view") === "table";
  byId("fleet").className = asTable ? "table" : "wall";
  byId("as-table").ariaPressed = asTable;
  byId("as-wall").ariaPressed = !asTable;
  for (const chip of byId("states").children) {
    const count = cameras.filter((camera) => !chip.value || camera.state === chip.value).length;
    const pressed = chip.value === (place.get("state") ?? "");
    chip.firstChild.textContent = count.toLocaleString("en");
    chip.ariaPressed = pressed;
    chip.hidden = !count && !pressed && chip.value !== "";
  }

  const all = chosen(cameras);
  const wanted = all.slice(0, limit).map(updateTile);
  const kept = new Set(wanted);
  const focused = document.activeElement;
  for (const [id, { element }] of tiles) {
    if (!kept.has(element)) {
      inSight.unobserve(element);
      element.remove();
      tiles.delete(id);
    }
  }
  let next = list.firstChild;
  for (const element of wanted) {
    if (element === next) next = next.nextSibling;
    else list.insertBefore(element, next);
  }
  focused.focus({ preventScroll: true });
  const left = all.length - wanted.length;
  byId("more").textContent = left ? `${left} more` : all.length ? "" : "No camera matches. Esc shows them all.";
}

export function focusTile(id) {
  tiles.get(id)?.element.focus();
}

/** Changes the fleet's address. Null removes a part. */
export function choose(parts) {
  for (const [name, value] of Object.entries(parts)) {
    if (value) place.set(name, value);
    else place.delete(name);
  }
  history.replaceState(null, "", `#${place}`);
  limit = PAGE;
  redraw();
}

/** Moves the focus over the tiles by an arrow key. Returns whether the key was one. */
export function moveFocus(key) {
  const all = [...list.children];
  const columns = all.filter((element) => element.offsetTop === all[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  const at = all.indexOf(document.activeElement);
  if (step) all[at < 0 ? 0 : at + step]?.focus();
  return Boolean(step);
}

export function startFleet(render) {
  redraw = render;
  for (const [state, name] of [["", "All"], ...Object.entries(STATES)]) {
    const chip = Object.assign(el(`button.chip.${state || "ALL"}`, el("b"), ` ${name}`), { value: state });
    chip.onclick = () => choose({ state: place.get("state") === state ? null : state });
    byId("states").append(chip);
  }
  search.oninput = () => choose({ q: search.value });
  search.addEventListener("keydown", (event) => event.key === "Enter" && list.firstChild?.click());
  byId("as-wall").onclick = () => choose({ view: null });
  byId("as-table").onclick = () => choose({ view: "table" });
  const atEnd = new IntersectionObserver(
    (entries) => {
      if (entries.at(-1).isIntersecting && tiles.size === limit) {
        limit *= 2;
        redraw();
        // A very large window may still show the end.
        atEnd.disconnect();
        atEnd.observe(byId("more"));
      }
    },
    { rootMargin: "600px" },
  );
  atEnd.observe(byId("more"));
}
