// Draws a camera's preview, as it is or as a recipe fits it into a tensor, with the models' boxes.

import { api, visible } from "./dom.js";

const BOX_COLOURS = ["#3df58a", "#ff7ad9", "#59d0ff", "#ffb340", "#c7a6ff"];
const LABEL_HEIGHT = 24;

/** The preview with its decoded image, or null if there is none or it is no picture. */
export async function loadPreview(id) {
  try {
    const preview = await api("preview", id);
    const bytes = Uint8Array.from(atob(preview.jpeg), (character) => character.charCodeAt(0));
    return { ...preview, recipes: preview.recipes ?? [], image: await createImageBitmap(new Blob([bytes])) };
  } catch {
    return null;
  }
}

/** A prediction does not tell its input's layout, but only the channels can be as few as 4. */
export function tensorSize({ layout, shape }) {
  const [first, second, third] = shape.slice(-3);
  const channelsLast = layout.endsWith("hwc") || (!layout.endsWith("chw") && third <= 4);
  return channelsLast
    ? { height: first, width: second, channels: third }
    : { channels: first, height: second, width: third };
}

export const allBoxes = (preview) => preview.recipes.flatMap((recipe) => recipe.detections ?? []);

/** Draws the whole picture, with its longer side at this many pixels. */
export function drawPicture(canvas, preview, side, boxes, labelled) {
  const whole = { width: preview.width, height: preview.height, scaleX: 1, scaleY: 1, offsetX: 0, offsetY: 0 };
  draw(canvas, preview, side, whole, boxes, labelled);
}

/** What the picture does not cover stays clear, and is the tensor's padding. */
export function drawTensor(canvas, preview, side, { tensor, detections }) {
  draw(canvas, preview, side, { ...tensor, ...tensorSize(tensor) }, detections ?? [], true);
}

function draw(canvas, preview, side, target, boxes, labelled) {
  const zoom = side / Math.max(target.width, target.height);
  const [width, height] = [target.width * zoom, target.height * zoom];
  canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
  const place = (box) => [
    (box.x * target.scaleX + target.offsetX) * zoom,
    (box.y * target.scaleY + target.offsetY) * zoom,
    box.width * target.scaleX * zoom,
    box.height * target.scaleY * zoom,
  ];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(preview.image, ...place({ x: 0, y: 0, width: preview.width, height: preview.height }));
  if (target.channels === 1) {
    pen.save();
    pen.globalCompositeOperation = "saturation";
    pen.fillRect(...place({ x: 0, y: 0, width: preview.width, height: preview.height }));
    pen.restore();
  }
  pen.lineWidth = 2.5;
  pen.font = "600 17px system-ui, sans-serif";
  for (const box of boxes) {
    const [x, y, ...size] = place(box);
    pen.strokeStyle = pen.fillStyle = BOX_COLOURS[Math.abs(box.classId) % BOX_COLOURS.length];
    pen.strokeRect(x, y, ...size);
    if (labelled) {
      const label = `${visible(box.label ?? `class ${box.classId}`)} ${Number(box.score).toFixed(2)}`;
      const top = Math.max(0, y - LABEL_HEIGHT);
      pen.fillRect(x - 1, top, pen.measureText(label).width + 8, LABEL_HEIGHT);
      pen.fillStyle = "#000";
      pen.fillText(label, x + 3, top + 18);
    }
  }
}
