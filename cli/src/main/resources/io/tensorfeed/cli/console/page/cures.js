// What to do about each finding, as the manual says it.

import { api, el, prose } from "./dom.js";

let cures;

export async function loadCures() {
  cures ??= new Map(Object.entries(await api("cures")));
}

export const cure = (code) => prose(cures.get(code) ?? "See the manual of the job's release.");

/** A finding that holds now, in the colour of the state that it causes. */
export function problem(state, { code, message }) {
  return el(
    `div.problem.${state}`,
    el("p", el("b.code", code), " ", message),
    el("p.cure", el("b", "Cure"), " ", cure(code)),
  );
}
