// Screens describe themselves with `h`, and `redraw` changes only what differs. So focus, scroll
// and running animations survive, and no text is ever parsed as HTML.

const SVG_TAGS = new Set(["svg", "use", "g", "path", "line", "circle", "text"]);
const PROPERTIES = new Set(["value", "checked"]);

/**
 * An element, as `h("p.note", {lang: "en"}, [...])`. False and null children are left out.
 * @param {string} selector
 * @param {any} attributes They may be left out.
 * @param {string | any[]} children
 */
export function h(selector, attributes = {}, children = []) {
  if (Array.isArray(attributes) || typeof attributes === "string") {
    return h(selector, {}, attributes);
  }
  const [tag, ...classes] = selector.split(".");
  const { key, class: more, ...rest } = attributes;
  rest.class = [...classes, more].flat().filter(Boolean).join(" ") || null;
  return { tag, key: key === undefined ? selector : `${selector} ${key}`, rest, children };
}

const drawnAs = new WeakMap();
let describePage = () => [];

export function mount(describe) {
  describePage = describe;
  redraw();
}

export function redraw() {
  const focused = document.activeElement;
  patchChildren(document.getElementById("app"), describePage());
  if (document.activeElement !== document.body) return;
  const stays = focused instanceof HTMLElement && focused.isConnected;
  (stays ? focused : find("main"))?.focus({ preventScroll: true });
}

/** @type {(selector: string) => HTMLElement | null} */
export const find = (selector) => document.querySelector(selector);

/** Announces the text to screen readers. */
export function speak(text) {
  const log = document.getElementById("spoken");
  log.append(Object.assign(document.createElement("p"), { textContent: text }));
  if (log.childElementCount > 12) log.firstChild.remove();
}

function patchChildren(parent, children) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    const key = drawnAs.get(node)?.key;
    spare.set(key, [...spare.get(key) ?? [], node]);
  }
  const wanted = [children].flat(Infinity).filter((child) => child || child === 0);
  const nodes = wanted.map((child) => patch(spare.get(child.key)?.shift(), child));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function patch(node, child) {
  if (!child.tag) {
    node ??= document.createTextNode("");
    if (node.data !== String(child)) node.data = child;
    return node;
  }
  node ??= SVG_TAGS.has(child.tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", child.tag)
    : document.createElement(child.tag);
  const before = drawnAs.get(node)?.rest ?? {};
  // The children come first, since a <select> can take a value only once it has its options.
  patchChildren(node, child.children);
  for (const name in { ...before, ...child.rest }) {
    const value = child.rest[name];
    if (PROPERTIES.has(name)) {
      if (node[name] !== value) node[name] = value;
    } else if (value !== before[name]) setAttribute(node, name, value);
  }
  drawnAs.set(node, child);
  return node;
}

function setAttribute(node, name, value) {
  // A handler that returned false would cancel the event, as for a checkbox inside its element.
  if (name.startsWith("on")) node[name] = value ? (event) => void value(event) : null;
  else if (name === "style") node.style.cssText = value ?? "";
  else if (value === undefined || value === null) node.removeAttribute(name);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) {
    node.toggleAttribute(name, value);
  } else node.setAttribute(name, value);
}

/** Clears the screen reader's log, which may name someone's cards. */
export const forgetSpoken = () => document.getElementById("spoken").replaceChildren();
