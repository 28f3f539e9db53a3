// The review of a whole match: each hand in a line, the totals, and the costliest moves.

import { reviewAddress, summaryAddress } from "./addresses.js";
import { gradeName, gradeOf, progressBar } from "./advice.js";
import { ask, catalog, follow } from "./api.js";
import { moveChips } from "./cards.js";
import { h, redraw } from "./dom.js";
import { rounded, totalOf } from "./figures.js";
import { coachIn, seatAndCoachFields, summaryOf } from "./review.js";
import { namesAt } from "./seats.js";
import { percent, signed, t } from "./text.js";
import { attempt, link } from "./widgets.js";

const MOST_FAULTS = 10;

export function summaryScreen([id, seatText, coachText], signal) {
  const [seat, coach] = [Number(seatText), coachIn(coachText)];
  const reviews = [];
  let table;
  let progress = 0;

  async function reviewEach() {
    for (const hand of table.sheet.rows.keys()) {
      const review = await follow(`tables/${id}/review`, { hand, seat, coach }, signal, (share) => {
        progress = share;
        redraw();
      });
      if (!review) return;
      reviews.push(review);
      progress = 0;
      redraw();
    }
  }

  const sum = (count) => reviews.reduce((total, review) => total + count(review), 0);
  const decisions = () => sum((review) => review.decisions.length);
  const grades = () =>
    Object.fromEntries(catalog.faults.map((grade) => [grade, sum((each) => each.grades[grade])]));
  const cost = ({ loss, error }) => loss ? rounded(loss, error) : "0";

  function sheet() {
    const line = (heading, cells) =>
      h("tr", [h("th", { scope: "row" }, [heading]), cells.map((cell) => h("td", [cell]))]);
    const faults = (counts) =>
      catalog.faults.map((grade) => {
        return counts &&
          h("span", { class: counts[grade] > 0 && ["tally", grade] }, [counts[grade]]);
      });
    const handLine = ({ payoffs }, hand) => {
      const review = reviews[hand];
      const href = reviewAddress(table, hand, seat, coach);
      return line(h("a", { href, "aria-label": t("Review hand {0}", hand + 1) }, [hand + 1]), [
        review?.rating && percent(review.rating.better_than),
        signed(payoffs[seat]),
        ...faults(review?.grades),
        review && cost(review),
      ]);
    };
    const headings = [t("Hand"), t("Deal beats"), t("Payoff"), ...catalog.faults.map(gradeName)];
    const totals = ["", signed(table.sheet.totals[seat] ?? 0), ...faults(grades())];
    return h("table.sheet.hands", [
      h("thead", [
        h("tr", [...headings, t("Points lost")].map((text) => h("th", { scope: "col" }, text))),
      ]),
      h("tbody", table.sheet.rows.map(handLine)),
      h("tfoot", [line(t("Total"), [...totals, cost(totalOf(reviews))])]),
    ]);
  }

  function costliest() {
    const faults = reviews.flatMap((review, hand) => {
      return review.decisions.filter((each) => each.is_fault).map((each) => ({ ...each, hand }));
    });
    const row = (fault) =>
      h("li", [
        h(
          "a.entry-row",
          { href: `${reviewAddress(table, fault.hand, seat, coach)}/${fault.turn}` },
          [
            h("span.note", `${t("Hand {0}", fault.hand + 1)} · ${t("Turn {0}", fault.turn)}`),
            moveChips(fault.played),
            gradeOf(fault),
          ],
        ),
      ]);
    return faults.length > 0 && h("section.panel.stack", [
      h("h2", t("The costliest moves")),
      h("ol.rows", faults.toSorted((a, b) => b.loss - a.loss).slice(0, MOST_FAULTS).map(row)),
    ]);
  }

  function outcome() {
    const { length } = table.sheet.rows;
    if (!length) return h("p", t("No hand is over yet."));
    if (reviews.length < length) {
      const label = t("Reviewing hand {0} of {1}…", reviews.length + 1, length);
      return progressBar((reviews.length + progress) / length, label);
    }
    const total = totalOf(reviews);
    const rate = rounded(total.loss / decisions(), total.error / decisions());
    return [
      h("p.summary", summaryOf(decisions(), grades(), total)),
      total.loss > 0 && h("p", t("{0}: {1}", t("Points lost a decision"), rate)),
    ];
  }

  const title = () => t("Review of the match");
  const go = (...address) => location.replace(summaryAddress(table, ...address));
  const view = () =>
    h("div.match-review.stack", [
      h("div.bar", [
        h("h1", title()),
        h("div.choices", seatAndCoachFields(namesAt(table), seat, coach, go)),
        h("div.row", [link(t("Back to the table"), `#/table/${id}`, { class: "quiet" })]),
      ]),
      h("section.panel.stack", [outcome()]),
      h("div.columns", [h("section.panel", [sheet()]), costliest()]),
    ]);
  const load = async () => {
    table = await ask(`tables/${id}`);
    attempt(reviewEach);
  };
  return { load, title, view };
}
