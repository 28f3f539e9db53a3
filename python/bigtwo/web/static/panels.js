// What lies beside the table: the moves, the cards gone, the score sheet and the rules.

import { reviewAddress, summaryAddress } from "./addresses.js";
import { cardName, chips, rankOf, RANKS, shape } from "./cards.js";
import { h, redraw } from "./dom.js";
import { resultOf } from "./felt.js";
import { rulesInWords } from "./rules_form.js";
import { forfeitsOf, sheetTable } from "./sheet.js";
import { changeSettings, settings } from "./storage.js";
import { listed, nameOf, t } from "./text.js";
import { link } from "./widgets.js";

export function sidePanel({ state, names }) {
  const panels = {
    moves: [t("Moves"), () => moves(state, names)],
    gone: [t("Cards gone"), () => cardsGone(state)],
    score: [t("Score"), () => score(state, names)],
    rules: [t("Rules"), () => rulesInWords(state.rules)],
  };
  const tab = ([name, [label]]) => {
    const onchange = () => {
      changeSettings({ panel: name });
      redraw();
    };
    const checked = name === settings.panel;
    return h("label", [h("input", { type: "radio", name: "panel", checked, onchange }), label]);
  };
  const [label, contents] = panels[settings.panel];
  return h("aside.side.panel", [
    h("div.tabs", { role: "radiogroup", "aria-label": t("Show") }, Object.entries(panels).map(tab)),
    h("section.contents", { key: settings.panel, "aria-label": label, tabindex: 0 }, [contents()]),
  ]);
}

/** The text of an event and any cards that follow it, or nothing if it needs no telling. */
export function eventInWords(event, names) {
  const name = names[event.seat];
  switch (event.type) {
    case "HandBegan":
      return event.exposed_card
        ? { text: t("{0} dealt, and showed", names[event.dealer]), cards: event.exposed_card }
        : { text: t("{0} dealt", names[event.dealer]) };
    case "SparesTaken":
      return { text: t("{0} took the spare cards", name), cards: event.cards };
    case "TributePaid":
      return {
        text: t(
          "Tribute from {0} to {1}, and a card back",
          names[event.loser],
          names[event.winner],
        ),
        cards: event.given && [...event.given, ...event.returned],
      };
    case "Moved":
      return { text: moveInWords(event, name), cards: event.drawn ?? event.move.cards };
    case "HandEnded":
      return { text: resultOf(event, names) };
    case "Halved":
      return { text: t("{0} halved hand {1}", name, event.hand + 1) };
  }
}

function moveInWords({ move, out_of_turn, drew, announced, cards_left }, name) {
  const notes = [];
  if (move.cards.length) {
    notes.push(out_of_turn ? t("Bomb out of turn") : nameOf("kind", move.kind));
  } else if (drew) notes.push(t("Pass, drew {0}", drew));
  else notes.push(out_of_turn ? t("Kept a bomb") : t("Pass"));
  if (announced) notes.push(cards_left === 1 ? t("Last card!") : t("Two cards left!"));
  if (announced === false) notes.push(t("no call"));
  return t("{0}: {1}", name, listed(notes));
}

function moves({ events }, names) {
  const lines = events.map((event, index) => {
    const line = eventInWords(event, names);
    const isPass = event.move?.cards.length === 0;
    return line && h("li", { key: index, class: isPass && "note" }, [
      h("span.turn", [event.turn]),
      h("span", line.text),
      line.cards?.length > 0 && chips(line.cards),
    ]);
  });
  return h("ol.log", { reversed: true }, lines.reverse());
}

export function cardsGone({ gone = [], cards, rules }) {
  const { deck } = rules;
  const labels = { out: t("Not seen"), held: t("Yours"), gone: t("Played") };
  const cell = (card) => {
    if (!deck[card[0]]?.includes(card[1])) return h("td");
    const status = gone.includes(card) ? "gone" : cards?.includes(card) ? "held" : "out";
    const label = t("{0}: {1}", cardName(card), labels[status]);
    return h("td", { class: status, "aria-label": label }, [rankOf(card) || shape("X")]);
  };
  const row = (suit, label, members) =>
    h("tr", { class: `suit-${suit}` }, [
      h("th", { scope: "row", "aria-label": label }, [shape(suit)]),
      members.map(cell),
    ]);
  const suitRow = (suit) => row(suit, nameOf("suit", suit), RANKS.map((rank) => rank + suit));
  return h("div.stack", [
    h("table.deck", [
      [...rules.suit_order].reverse().map(suitRow),
      "X" in deck && row("X", t("joker"), ["X1", "X2"]),
    ]),
    h("p.legend", { "aria-hidden": true }, [
      Object.entries(labels).map(([status, label]) => {
        return h("span", [h("span.sample", { class: status }, "A"), label]);
      }),
    ]),
  ]);
}

function score(state, names) {
  const reviewLink = (hand) =>
    h("a", { href: reviewAddress(state, hand), "aria-label": t("Review hand {0}", hand + 1) }, [
      hand + 1,
    ]);
  return h("div.stack", [
    sheetTable(state.sheet, names, reviewLink),
    state.sheet.rows.length > 0 && [
      h("p.note", t("A hand’s number leads to its review.")),
      h("div.row", [link(t("Review the match"), summaryAddress(state))]),
    ],
    forfeitsOf(state.sheet, names, state.is_over),
  ]);
}
