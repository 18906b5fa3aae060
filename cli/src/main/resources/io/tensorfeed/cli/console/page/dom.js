// Builds the page's elements. Strings only ever become text nodes, so no id or message can be taken for markup.

export const STATES = { DOWN: "Down", FAILING: "Failing", UNKNOWN: "Unknown", WARNING: "Warning", OK: "OK" };

export const byId = (id) => document.getElementById(id);

/** Shows the characters that would otherwise hide, or reorder the text around them. */
export function visible(text) {
  const escape = (found) => `\\u${found.codePointAt(0).toString(16).padStart(4, "0")}`;
  return String(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escape);
}

const nodes = (children) =>
  [children]
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : visible(child)));

/** An element, from a name such as "p.quiet". A child that is null or false is left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

export function link(name, address, ...children) {
  return Object.assign(el(name, children), { href: `#${new URLSearchParams(address)}` });
}

const shown = new WeakMap();

/** Builds an element's content again only if the data has changed, so that a selection or the focus survives. */
export function fill(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) !== key) {
    shown.set(element, key);
    element.replaceChildren(...nodes(build()));
  }
}

export function table(headings, rows) {
  const row = (tag, cells) => el("tr", cells.map((cell) => el(tag, cell)));
  return el("div.scrolls", el("table", el("thead", row("th", headings)), el("tbody", rows.map((r) => row("td", r)))));
}

/** A sentence in which backticks mark code. */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? el("code", part) : part));

export const badge = (state) => el(`span.badge.${state}`, STATES[state]);

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

export const figure = (value) => (value < 100 ? TENTHS : WHOLE).format(value);

export const moment = (millis) => (Number.isNaN(new Date(millis).getTime()) ? "" : MOMENT.format(millis));

export const clock = (millis) => new Date(millis).toLocaleTimeString("en-GB");

export function duration(millis) {
  const seconds = Math.max(0, Math.round(millis / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  if (hours) return `${hours} h ${minutes % 60} min`;
  return minutes ? `${minutes} min` : `${seconds} s`;
}

/** The time since a moment, which updateAges keeps current. */
export function age(millis) {
  const element = Object.assign(el("time"), { title: moment(millis) });
  element.dataset.since = millis;
  return element;
}

export function updateAges(now) {
  for (const element of document.querySelectorAll("time[data-since]")) {
    const text = duration(now - element.dataset.since);
    if (element.textContent !== text) element.textContent = text;
  }
}

export async function api(name, id) {
  const query = id === undefined ? "" : `?${new URLSearchParams({ id })}`;
  const answer = await fetch(`api/${name}${query}`, { signal: AbortSignal.timeout(10_000) });
  return answer.json();
}

/** The view, the search and the filter are all in the address, so that each can be linked to. */
export const address = () => new URLSearchParams(location.hash.slice(1));
