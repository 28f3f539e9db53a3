// The graphs. They are laid out in percentages, so their text keeps its size.

import { h } from "./dom.js";
import { signedEstimate, totalOf } from "./figures.js";
import { dateOf, fromEngine, signed, t } from "./text.js";

const HANDS_IN_TREND = 10;

/** Round numbers that span the values, about `count` of them. */
function ticksFor(values, count, least = 0.2) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((high - low) / count, least);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => unit * times >= rough);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** Scales for places from 0 to `width` and for these values, and the horizontal grid lines. */
function axes(width, values, label, least) {
  const levels = ticksFor([0, ...values], 4, least);
  const x = (place) => `${100 * place / width}%`;
  const y = (value) => `${100 * (levels.at(-1) - value) / (levels.at(-1) - levels[0])}%`;
  const line = (selector, place1, value1, place2, value2, more = {}) =>
    h(selector, { x1: x(place1), y1: y(value1), x2: x(place2), y2: y(value2), ...more });
  const digits = Math.max(0, Math.ceil(-Math.log10(levels[1] - levels[0]) - 1e-9));
  const level = (value) => [
    line(value ? "line.level" : "line.level.zero", 0, value, width, value),
    h("text.left", { x: -8, y: y(value) }, label(value, digits)),
  ];
  const below = (place, text) => h("text.below", { x: x(place), y: "100%", dy: 20 }, [text]);
  return { x, y, line, below, grid: levels.map(level) };
}

/** The expected payoff by turn. `choose` gets a turn. */
export function payoffGraph({ decisions, turns, payoff }, turn, choose) {
  const end = { turn: turns + 1, payoff };
  const points = [...decisions, end];
  const afterMoves = decisions.map((each) => each.payoff - each.loss);
  const values = [...points.map((each) => each.payoff), ...afterMoves];
  const { x, y, line, below, grid } = axes(end.turn, values, signed);
  const stretch = (each, index) => {
    const next = points[index + 1];
    const drop = { class: [each.grade, each.is_fault && "fault"] };
    return [
      line("line.drop", each.turn, each.payoff, each.turn, afterMoves[index], drop),
      line("line.course", each.turn, afterMoves[index], next.turn, next.payoff),
    ];
  };
  const mark = (each) => {
    const centre = { cx: x(each.turn), cy: y(each.payoff) };
    return h("g.mark", { onclick: () => choose(each.turn) }, [
      h("circle.halo", { ...centre, r: 12 }),
      h("circle.dot", { ...centre, r: each.is_fault ? 6.5 : 4.5, class: each.grade }),
    ]);
  };
  const spoken = decisions.map(({ turn, payoff, grade, alternatives: [best] }) => {
    return `${t("Turn {0}", turn)} ${signedEstimate(payoff, best.payoff_error)} ${
      fromEngine(grade)
    }`;
  });
  return h("figure.graph", [
    h("figcaption", t("Expected payoff by turn, ending in the result")),
    h("svg", { role: "img", "aria-label": spoken.join("; ") }, [
      grid,
      ticksFor([0, turns], 6, 1).filter((each) => each <= turns).map((each) => below(each, each)),
      h("line.now", { x1: x(turn), x2: x(turn), y1: 0, y2: "100%" }),
      decisions.map(stretch),
      decisions.map(mark),
      h("circle.result", { cx: x(end.turn), cy: y(payoff), r: 5 }),
    ]),
  ]);
}

/** The points lost a decision in these hands, and its error. */
export function lossRate(hands) {
  const { loss, error } = totalOf(hands.flatMap((hand) => hand.faults));
  const decisions = Math.max(hands.reduce((sum, hand) => sum + hand.decisions, 0), 1);
  return { loss: loss / decisions, error: error / decisions };
}

/** A dot for each hand, oldest first, and a line for the moving average. */
export function lossGraph(hands, choose) {
  const rates = hands.map((hand) => lossRate([hand]).loss);
  const trend = hands.map((_, index) => {
    return lossRate(hands.slice(Math.max(index + 1 - HANDS_IN_TREND, 0), index + 1)).loss;
  });
  const { x, y, line, below, grid } = axes(hands.length, rates, (n, d) => n.toFixed(d), 0.02);
  const place = (index) => index + 0.5;
  const day = (index) => dateOf(hands[index].time, { month: "short", day: "numeric" });
  const dated = [0, 1 / 3, 2 / 3, 1].map((share) => Math.round(share * (hands.length - 1)))
    .filter((index, at, all) => !at || day(index) !== day(all[at - 1]));
  const mark = (hand, index) => {
    const centre = { cx: x(place(index)), cy: y(rates[index]) };
    return h("g.mark", { onclick: () => choose(hand) }, [
      h("circle.halo", { ...centre, r: 9 }),
      h("circle.dot.hand-dot", { ...centre, r: hands.length > 100 ? 2.5 : 4 }),
    ]);
  };
  const caption = t(
    "Each dot is a hand, and the line is the mean of the last {0}.",
    HANDS_IN_TREND,
  );
  return h("figure.graph.trend", [
    h("figcaption.note", caption),
    h("svg", { role: "img", "aria-label": t("Points lost a decision") }, [
      grid,
      dated.map((index) => below(place(index), day(index))),
      hands.map(mark),
      trend.slice(1).map((value, index) => {
        return line("line.course", place(index), trend[index], place(index + 1), value);
      }),
    ]),
  ]);
}
