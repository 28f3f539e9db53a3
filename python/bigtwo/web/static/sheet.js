// The score sheet, of a match here or of one with real cards.

import { h } from "./dom.js";
import { listed, signed, t } from "./text.js";
import { button } from "./widgets.js";

/** `typed` gives what was noted for a hand and a seat, on a sheet for real cards. */
export function sheetTable(sheet, names, handLabel, typed = null) {
  const cell = (payoff, points, isHalved, noted) =>
    h("td", [
      noted && h("span.typed", noted),
      h("b", { class: payoff > 0 ? "gain" : payoff < 0 && "loss" }, signed(payoff)),
      h("small", isHalved ? t("({0}, halved)", points) : `(${points})`),
    ]);
  const heading = (text, scope) => h("th", { scope }, [h("span", [text])]);
  const line = ({ payoffs, points, halved }, hand) =>
    h("tr", [
      heading(handLabel(hand), "row"),
      payoffs.map((payoff, seat) =>
        cell(payoff, points[seat], halved === seat, typed?.(hand, seat))
      ),
    ]);
  const totals = sheet.totals.map((total, seat) => cell(total, sheet.points[seat]));
  return h("table.sheet", [
    h("caption.note", [
      typed && t("Cards left, as typed."),
      " ",
      t("Payoffs, with the points in brackets"),
    ]),
    h("thead", [h("tr", [t("Hand"), ...names].map((text) => heading(text, "col")))]),
    h("tbody", sheet.rows.map(line)),
    h("tfoot", [h("tr", [heading(t("Total"), "row"), totals])]),
  ]);
}

const named = (seats, names) => listed(seats.map((seat) => names[seat]));

export function verdictOf({ winners }, names) {
  return t("The match is over. Winner: {0}", named(winners, names));
}

export function forfeitsOf({ forfeits: { shuffle, drinks } }, names, isOver) {
  return [
    !isOver && shuffle?.length > 0 && h("p", t("To shuffle: {0}", named(shuffle, names))),
    drinks?.length > 0 && h("p", [
      isOver
        ? t("To buy the drinks: {0}", named(drinks, names))
        : t("To buy the drinks, as things stand: {0}", named(drinks, names)),
    ]),
  ];
}

export function halvingButtons({ to_halve, to_move, sheet }, halve) {
  return to_halve.map((hand) => {
    const label = t("Hand {0} ({1})", hand + 1, sheet.rows[hand].points[to_move]);
    return button(label, () => halve(hand), { key: `halve ${hand}` });
  });
}
