// One camera: what is wrong and its cure, what each recipe makes of the picture, and the last hour.

import { chart } from "./charts.js";
import { cure, loadCures, problem } from "./cures.js";
import {
  address, age, api, badge, byId, clock, duration, el, figure, fill, link, moment, prose, table,
} from "./dom.js";
import { place } from "./fleet.js";
import { allBoxes, drawPicture, drawTensor, loadPreview, tensorSize } from "./pictures.js";

const SIDE = 480;

const plotRate = chart(byId("rate"), "Frames a second");
let preview = null;
let previewOf;
let shownId;

export async function showCamera(id) {
  if (id !== shownId) {
    byId("camera-body").hidden = true;
    fill(byId("camera-title"), id, () => title(id));
    shownId = id;
  }
  await loadCures();
  const detail = await api("camera", id);
  const camera = detail?.camera;
  const wanted = JSON.stringify([id, camera?.previewMillis]);
  const loaded = wanted === previewOf ? preview : await loadPreview(id);
  if (address().get("camera") !== id) return;
  [preview, previewOf] = [loaded, loaded && wanted];

  byId("camera-body").hidden = !detail;
  fill(byId("camera-title"), [id, camera?.state, camera?.sinceMillis, camera?.rate], () => [
    title(id),
    camera ? standing(camera) : el("span.quiet", "No status names this camera. Check its id, and that it is sending."),
  ]);
  if (!detail) return;
  fill(byId("problems"), [camera.state, camera.problems], () => problems(camera));
  fill(byId("pictures"), [previewOf, camera.state], () => pictures(camera));
  fill(byId("episodes"), detail.episodes, () => episodes(detail.episodes));
  plotRate(detail.rate, detail.episodes);
}

const title = (id) => [link("a.back", place, "← Cameras"), el("h1", el("bdi", id))];

const standing = ({ state, sinceMillis, rate }) => [
  badge(state),
  el("span.quiet", "for ", age(sinceMillis), rate !== null && ` · ${figure(rate)} fps`),
];

function problems({ state, problems }) {
  if (state === "UNKNOWN") {
    return el("div.problem.UNKNOWN", el("p", "The job has stopped reporting this camera. This is what it last said."));
  }
  return problems.map((finding) => problem(state, finding));
}

function framed(draw, name, facts) {
  const canvas = Object.assign(el("canvas"), { role: "img", ariaLabel: name });
  draw(canvas);
  return el("figure", el("div.stage", canvas), el("figcaption", el("b", name), el("span.quiet", facts)));
}

function pictures({ state }) {
  if (!preview) {
    return el("div.card", el("h2", "What the models see"), el("p.quiet", "No picture has come from this camera."));
  }
  const own = framed(
    (canvas) => drawPicture(canvas, preview, SIDE, allBoxes(preview), false),
    state === "OK" || state === "WARNING" ? "Camera" : "Camera's last picture",
    [`${preview.width} × ${preview.height} · `, age(preview.timeMillis), " ago"],
  );
  const tensors = preview.recipes.map((recipe) => {
    const { width, height, channels } = tensorSize(recipe.tensor);
    const boxes = recipe.detections?.length;
    return framed((canvas) => drawTensor(canvas, preview, SIDE, recipe), recipe.tensor.recipe, [
      `${width} × ${height} × ${channels} ${recipe.tensor.dtype}`,
      boxes > 0 && ` · ${boxes} ${boxes === 1 ? "box" : "boxes"}`,
    ]);
  });
  const note = tensors.length
    ? "Previews, not the tensors: a small copy of the picture, placed as each recipe places it. Stripes are padding. " +
      "`tensorfeed tail --save DIR --png` saves real tensors."
    : "No recipe made a tensor of this whole picture.";
  return el("div.card", el("h2", "What the models see"), el("div.figures", own, tensors), el("p.quiet", prose(note)));
}

function episodes(all) {
  if (!all.length) return el("p.quiet", "None in the time that is plotted above.");
  return table(
    ["Began", "Lasted", "Finding", "Cure"],
    all.map(({ code, message, fromMillis, toMillis, frames }) => [
      el("span.brief", Date.now() - fromMillis < 12 * 3600_000 ? clock(fromMillis) : moment(fromMillis)),
      el("span.brief", duration(toMillis - fromMillis)),
      el("div.long", el("b.code", code), frames > 0 && ` in ${figure(frames)} frame(s)`, el("div.quiet", message)),
      el("div.long", cure(code)),
    ]),
  );
}
