// The expected payoff by turn. It is laid out in percentages, so its text keeps its size.

import { h } from "./dom.js";
import { fromEngine, signed, t } from "./text.js";

/** Round numbers that span the values, about `count` of them. */
function ticksFor(values, count) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((high - low) / count, 0.2);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => unit * times >= rough);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

export function payoffGraph({ decisions, turns, payoff }, chosen, choose) {
  const end = { turn: turns + 1, payoff };
  const points = [...decisions, end];
  const afterMoves = decisions.map((each) => each.payoff - each.loss);
  const levels = ticksFor([0, ...points.map((each) => each.payoff), ...afterMoves], 4);
  const x = (turn) => `${100 * turn / end.turn}%`;
  const y = (value) => `${100 * (levels.at(-1) - value) / (levels.at(-1) - levels[0])}%`;
  const line = (selector, turn1, value1, turn2, value2, more = {}) =>
    h(selector, { x1: x(turn1), y1: y(value1), x2: x(turn2), y2: y(value2), ...more });
  const digits = levels.every(Number.isInteger) ? 0 : 1;
  const level = (value) => [
    line(value ? "line.level" : "line.level.zero", 0, value, end.turn, value),
    h("text.left", { x: -8, y: y(value) }, signed(value, digits)),
  ];
  const turnLabel = (turn) => h("text.below", { x: x(turn), y: "100%", dy: 20 }, [turn]);
  const stretch = (each, index) => {
    const next = points[index + 1];
    const drop = { class: each.grade };
    return [
      line("line.drop", each.turn, each.payoff, each.turn, afterMoves[index], drop),
      line("line.course", each.turn, afterMoves[index], next.turn, next.payoff),
    ];
  };
  const mark = (each) => {
    const centre = { cx: x(each.turn), cy: y(each.payoff) };
    return h("g.mark", { onclick: () => choose(each) }, [
      h("circle.halo", { ...centre, r: 12, class: each === chosen && "chosen" }),
      h("circle.dot", { ...centre, r: each.grade === "good" ? 4.5 : 6.5, class: each.grade }),
    ]);
  };
  const spoken = decisions.map((each) => {
    return `${t("Turn {0}", each.turn)} ${signed(each.payoff, 1)} ${fromEngine(each.grade)}`;
  });
  return h("figure.graph", [
    h("figcaption", t("Expected payoff by turn, ending in the result")),
    h("svg", { role: "img", "aria-label": spoken.join("; ") }, [
      levels.map(level),
      ticksFor([0, turns], 8).filter((turn) => Number.isInteger(turn) && turn <= turns)
        .map(turnLabel),
      decisions.map(stretch),
      decisions.map(mark),
      h("circle.result", { cx: x(end.turn), cy: y(payoff), r: 5 }),
    ]),
  ]);
}
