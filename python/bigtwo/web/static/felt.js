// The table itself: the seats round it, and the cards in the middle.

import { fan } from "./cards.js";
import { h } from "./dom.js";
import { placeOf } from "./seats.js";
import { nameOf, signed, t } from "./text.js";

const MOST_BACKS = 18;

export const cardCount = (count) => count === 1 ? t("1 card") : t("{0} cards", count);

/** `near` is the content at the bottom, beside the person's seat. */
export function felt(table, near) {
  const { state, names, bottom } = table;
  const place = (seat) => placeOf(seat, bottom, names.length);
  const row = state.events.find(({ type }) => type === "HandEnded")?.row;
  const others = names.slice(1).map((_, step) => (bottom + step + 1) % names.length);
  const seatAt = (seat) => seatView(table, seat, place(seat), row);
  return h("section.felt.cloth", {
    class: [`players-${names.length}`, row && "ended"],
    "aria-label": t("Table"),
    "data-phase": state.phase,
  }, [
    others.map(seatAt),
    middle(state, names, place, row),
    h("div.near", [seatAt(bottom), near]),
  ]);
}

function seatView({ state, names, hand }, seat, place, row) {
  const left = row?.outcome.remaining[seat];
  const isHeldUp = place === "south" && hand.cards.length > 0;
  const count = isHeldUp ? hand.cards.length : state.counts[seat];
  const bot = state.bots[seat];
  const payoff = state.sheet.rows[state.hand]?.payoffs[seat];
  const remark = row ? null : remarkOf(state, seat);
  const classes = [place, seat === state.to_move && "to-move"];
  return h("div.seat", { key: seat, class: classes, role: "group", "aria-label": names[seat] }, [
    h("div.plate", [
      h(
        "span.count",
        { class: count === 1 && "last", role: "img", "aria-label": cardCount(count) },
        [
          count,
        ],
      ),
      h("span.who", [
        h("b", { title: names[seat] }, names[seat]),
        h("small", [
          t("{0} pts", signed(state.sheet.totals[seat])),
          bot && h("span.bot", ` · ${nameOf("bot", bot)}`),
        ]),
      ]),
    ]),
    left?.length > 0 && fan(left),
    !row && !isHeldUp && h("div.backs", { "aria-hidden": true }, [
      Array.from({ length: Math.min(count, MOST_BACKS) }, () => h("span.back")),
    ]),
    row && h("span.bubble.payoff", { class: payoff > 0 && "gain" }, signed(payoff)),
    remark && h("span.bubble", { key: remark }, remark),
  ]);
}

function remarkOf({ events, passed = [], order = [], counts }, seat) {
  if (order.includes(seat)) return t("Out, in place {0}", order.indexOf(seat) + 1);
  const moves = events.filter(({ type }) => type === "Moved");
  const sinceLastPlay = moves.slice(moves.findLastIndex(({ move }) => move.cards.length) + 1);
  const pass = sinceLastPlay.findLast((each) => each.seat === seat && !each.out_of_turn);
  if (pass?.drew) return t("Pass, drew {0}", pass.drew);
  if (pass || passed.includes(seat)) return t("Pass");
  if (!moves.findLast((each) => each.seat === seat && each.move.cards.length)?.announced) return;
  return { 1: t("Last card!"), 2: t("Two cards left!") }[counts[seat]];
}

function middle(state, names, place, row) {
  const plays = state.events.filter(({ move }) => move?.cards.length);
  const last = plays.at(-1);
  const isBeaten = !row && !state.table;
  const pile = last && fan(last.move.cards, {
    key: `${state.hand} ${plays.length}`,
    class: ["pile", `from-${place(last.seat)}`, isBeaten && "cleared"],
  });
  const hasStock = Number.isInteger(state.stock);
  return h("div.middle", [
    row && h("p.result", resultOf(state.events.find(({ type }) => type === "HandEnded"), names)),
    pile ?? (!row && h("div.empty-pile", { "aria-hidden": true })),
    h("p.caption", [
      last && !row && (isBeaten ? t("No one beat it") : captionOf(last, names)),
      h("small", [
        !row && (state.clockwise ? `↻ ${t("Clockwise")}` : `↺ ${t("Anticlockwise")}`),
        hasStock && !row && ` · ${t("Stock: {0}", state.stock)}`,
      ]),
    ]),
  ]);
}

function captionOf({ seat, move, out_of_turn }, names) {
  return `${names[seat]} · ${out_of_turn ? t("Bomb out of turn") : nameOf("kind", move.kind)}`;
}

export function resultOf({ row, instant_win }, names) {
  const { order: [winner], liable } = row.outcome;
  if (winner === undefined) return t("No one could go out.");
  if (instant_win === "dragon") return t("Winner, with a dragon: {0}", names[winner]);
  if (instant_win === "four_twos") return t("Winner, with four 2s: {0}", names[winner]);
  if (instant_win === "six_pairs") return t("Winner, with six pairs: {0}", names[winner]);
  if (liable !== null) return t("Winner: {0}. Liable: {1}", names[winner], names[liable]);
  return t("Winner: {0}", names[winner]);
}
