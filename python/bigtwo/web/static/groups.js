// How a person has arranged their cards: lists of groups, and dragging cards among them.

import { redraw } from "./dom.js";
import { keep, recall } from "./storage.js";

const DEALS_KEPT = 12;
const PIXELS_TO_DRAG = 8;

export const groupsOf = (deal) => recall("groups", {})[deal] ?? [];

export function keepGroups(deal, groups) {
  const others = Object.entries(recall("groups", {})).filter(([each]) => each !== deal);
  keep("groups", Object.fromEntries([...others, [deal, groups]].slice(-DEALS_KEPT)));
}

/**
 * The groups with `cards` moved. `target` is `{card, after}` to join that card's group, or
 * `{before}` to form a new group ahead of that card's group. With no `before`, the new group goes
 * last.
 */
export function moved(groups, cards, target) {
  const rest = groups.map((group) => group.filter((card) => !cards.includes(card)));
  if (target.card) {
    const group = rest.find((each) => each.includes(target.card));
    group.splice(group.indexOf(target.card) + Number(target.after), 0, ...cards);
  } else {
    const index = groups.findIndex((group) => group.includes(target.before));
    rest.splice(index < 0 ? rest.length : index, 0, cards);
  }
  return rest.filter((group) => group.length);
}

/** Where cards would land at that point of the screen; null over their own place. */
function targetAt(x, y, cards) {
  const slot = document.elementFromPoint(x, y)?.closest(".hand .slot");
  if (slot) {
    const { left, width } = slot.getBoundingClientRect();
    const card = slot.getAttribute("data-card");
    return cards.includes(card) ? null : { card, after: x > left + width / 2 };
  }
  const groups = [...document.querySelectorAll(".hand .fan")];
  const level = Math.max(y, groups[0]?.getBoundingClientRect().top);
  const lastTop = groups.at(-1)?.getBoundingClientRect().top;
  const next = groups.find((group) => {
    const { left, width, top, bottom } = group.getBoundingClientRect();
    return level < top || (x < left + width / 2 && (level < bottom || top === lastTop));
  });
  return { before: next?.querySelector(".slot").getAttribute("data-card") };
}

/** One press on cards. It is a drag once the pointer has moved, and `drop` then gets the target. */
export class Drag {
  /** How far the cards have been moved, or null while this may still be a click. */
  offset = null;
  target = null;
  /** It stays true after the drop, for the click that follows it. */
  hasMoved = false;

  constructor(press, cards, drop) {
    this.cards = cards;
    const listening = new AbortController();
    const on = (type, handler) => {
      const own = (event) => event.pointerId === press.pointerId && handler(event);
      addEventListener(type, own, { signal: listening.signal });
    };
    const end = (event) => {
      listening.abort();
      if (event.type === "pointerup" && this.target) drop(this.target);
      this.offset = this.target = null;
      if (this.hasMoved) redraw();
    };
    on("pointermove", ({ clientX, clientY }) => {
      const [x, y] = [clientX - press.clientX, clientY - press.clientY];
      this.hasMoved ||= Math.hypot(x, y) > PIXELS_TO_DRAG;
      if (!this.hasMoved) return;
      this.offset = { x, y };
      redraw();
      this.target = targetAt(clientX, clientY, cards);
      redraw();
    });
    on("pointerup", end);
    on("pointercancel", end);
  }
}
