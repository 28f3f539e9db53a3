// What the coach says, as every screen shows it: grades, reasons and the moves that it weighed.

import { catalog } from "./api.js";
import { chips, moveChips, withSuitSigns } from "./cards.js";
import { h } from "./dom.js";
import { chanceMargin, margin, rounded, signedEstimate } from "./figures.js";
import { capitalized, fromEngine, percent, t } from "./text.js";

export const gradeName = (grade) => capitalized(fromEngine(grade));

export function gradeOf({ grade, loss, error }) {
  const cost = catalog.faults.includes(grade) ? ` ${signedEstimate(-loss, error)}` : "";
  return h("span.grade", { class: grade }, gradeName(grade) + cost);
}

export function reasonList(reasons) {
  const line = (reason) => h("li", capitalized(withSuitSigns(fromEngine(reason))));
  return reasons.length > 0 && h("ul.reasons", reasons.map(line));
}

export function judgementOf({ grade, loss, error, best, gains }) {
  if (grade === "best" || !loss) return h("p", t("No better move was found."));
  const gap = rounded(loss, error) + margin(error);
  const verdict = {
    good: t("is ahead by {0} points, which hardly matters.", gap),
    unclear: t("may be better by {0} points: the coach cannot tell.", gap),
  }[grade] ?? t("was better by {0} points.", gap);
  return [h("p", [moveChips(best), " ", verdict]), reasonList(gains)];
}

/** The fewest plays that empty a hand, each as a group of cards. */
export function splitLine(label, plays) {
  return plays.length > 0 &&
    h("p.split", [h("span", label), plays.map(({ cards }) => chips(cards))]);
}

/** `played` is marked, if it is among the moves. That move and the best show their splits. */
export function alternatives(moves, splitNow, played) {
  const row = ({ move, payoff, payoff_error, win_chance, win_error, reasons, split }, place) => {
    const wasPlayed = played && String(move.cards) === String(played.cards);
    const hasSplit = (wasPlayed || place === 0) && move.cards.length > 0;
    const why = [reasonList(reasons), hasSplit && splitLine(t("After the move:"), split)];
    return h("tbody", { class: wasPlayed && "played" }, [
      h("tr", [
        h("th", { scope: "row" }, [moveChips(move), wasPlayed && h("span.tag", t("Move made"))]),
        h("td", [h("b", signedEstimate(payoff, payoff_error)), h("small", margin(payoff_error))]),
        h("td", [percent(win_chance), h("small", chanceMargin(win_error))]),
      ]),
      h("tr.why", [h("td", { colspan: 3 }, why)]),
    ]);
  };
  const headings = [t("Move"), t("Expected payoff"), t("Wins")];
  return h("table.alternatives", [
    h("caption", [splitLine(t("The hand now:"), splitNow)]),
    h("thead", [h("tr", headings.map((text) => h("th", { scope: "col" }, text)))]),
    moves.map(row),
  ]);
}

export function progressBar(share, label = t("Playing out the alternatives…")) {
  return h("label.working", [label, h("progress", { max: 1, value: share })]);
}
