// Cards as pictures and as words. A card is its name, such as "TH" or the joker "X1".

import { h } from "./dom.js";
import { listed, nameOf, t } from "./text.js";

export const RANKS = [..."3456789TJQKA2"];
const SUIT_SIGNS = { D: "♦\uFE0E", C: "♣\uFE0E", H: "♥\uFE0E", S: "♠\uFE0E" };

export const suitOf = (card) => card[0] === "X" ? "X" : card[1];
export const rankOf = (card) => ({ T: "10", X: "" })[card[0]] ?? card[0];

export function shape(name) {
  return h("svg.shape", { "aria-hidden": true }, [h("use", { href: `#shape-${name}` })]);
}

export function cardName(card) {
  if (suitOf(card) === "X") return t("joker");
  const rank = /[JQKA]/.test(card[0]) ? nameOf("rank", card[0]) : rankOf(card);
  return t("{0} of {1}", rank, nameOf("suit", card[1]));
}

export const cardNames = (cards) => listed(cards.map(cardName));

/** A sentence of the engine's, with "TH" as "10♥". */
export function withSuitSigns(text) {
  return text.replace(/\b([2-9TJQKA][DCHS]|X[12])\b/g, (card) => {
    return suitOf(card) === "X" ? t("joker") : rankOf(card) + SUIT_SIGNS[card[1]];
  });
}

export function face(card) {
  const suit = suitOf(card);
  const isCourt = /[JQK]/.test(card[0]);
  return h("span.card", { key: card, class: `suit-${suit}`, "aria-hidden": true }, [
    h("span.index", [h("b", { class: card[0] === "T" && "ten" }, rankOf(card)), shape(suit)]),
    suit === "X" && h("span.joker", "JOKER"),
    h("span.pip", { class: isCourt && "court" }, [isCourt && shape("crown"), shape(suit)]),
  ]);
}

/** Cards side by side, which overlap and then wrap as room runs out. */
export function fan(cards, attributes = {}, raised = []) {
  const described = { role: "img", "aria-label": cardNames(cards), ...attributes };
  return h("div.fan", { style: `--cards: ${cards.length}`, ...described }, [
    cards.map((card) => {
      return h("span.slot", { key: card, class: raised.includes(card) && "raised" }, [face(card)]);
    }),
  ]);
}

/** Cards within a line of text. */
export function chips(cards) {
  return h("span.chips", { role: "img", "aria-label": cardNames(cards) }, [
    cards.map((card) => {
      return h("span.chip", { class: `suit-${suitOf(card)}` }, [rankOf(card), shape(suitOf(card))]);
    }),
  ]);
}

export const moveChips = (move) => move.cards.length ? chips(move.cards) : h("i.pass", t("Pass"));
