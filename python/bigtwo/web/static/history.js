// Past matches, the points lost a decision over time, and the mistakes to retry.

import { retryAddress, reviewAddress, summaryAddress } from "./addresses.js";
import { gradeOf, progressBar } from "./advice.js";
import { ask, catalog, follow, Refusal, remove } from "./api.js";
import { moveChips } from "./cards.js";
import { h, redraw } from "./dom.js";
import { rounded } from "./figures.js";
import { lossGraph, lossRate } from "./graph.js";
import { namesAt } from "./seats.js";
import { dateOf, listed, nameOf, signed, t } from "./text.js";
import * as ui from "./widgets.js";

const MATCHES_A_PAGE = 30;
const MOST_DOTS = 500;

export const gameOf = ({ preset }) => preset ? nameOf("preset", preset) : t("Own rules");

export function deleteButton(id, then) {
  const discard = () =>
    ui.confirmFirst(
      t("Delete"),
      t("The match and its reviews will be gone for good."),
      async () => {
        await remove(`tables/${id}`);
        await then();
      },
    );
  return ui.button(t("Delete"), discard, { class: "quiet" });
}

export function historyScreen(_, signal) {
  const [coach] = catalog.coaches;
  const tried = new Set();
  let past, game;
  let progress = null;
  let shownMatches = MATCHES_A_PAGE;

  const refresh = async () => past = await ask("history");
  const waiting = () => past.unreviewed.filter(({ table, hand }) => !tried.has(`${table} ${hand}`));

  /** Reviews the unreviewed hands, newest first, while this screen is open. */
  async function reviewTheRest() {
    while (!signal.aborted && waiting().length) {
      const [{ table, hand, seat }] = waiting();
      progress = 0;
      try {
        await follow(`tables/${table}/review`, { hand, seat, coach }, signal, (share) => {
          progress = share;
          redraw();
        });
      } catch (error) {
        // A match that is damaged, or was deleted meanwhile, must not hold up the others.
        if (!(error instanceof Refusal && [404, 409, 422].includes(error.status))) throw error;
      } finally {
        progress = null;
      }
      tried.add(`${table} ${hand}`);
      await refresh();
      redraw();
    }
  }

  function trend() {
    // Points under one scoring say nothing of those under another.
    const games = new Map(past.matches.map((match) => [match.id, gameOf(match)]));
    const played = past.hands.filter((hand) => hand.decisions);
    const choices = [...new Set(played.map((hand) => games.get(hand.table)).reverse())];
    const chosen = choices.includes(game) ? game : choices[0];
    const hands = played.filter((hand) => games.get(hand.table) === chosen).slice(-MOST_DOTS);
    const open = ({ table, hand, seat }) => {
      location.hash = reviewAddress({ id: table }, hand, seat, coach);
    };
    const choose = (name) => {
      game = name;
      redraw();
    };
    return h("section.panel.stack", [
      h("div.spread.wrapping", [
        h("h2", t("Points lost a decision")),
        choices.length > 1 && ui.select(choices.map((name) => [name, name]), chosen, choose, {
          "aria-label": t("Game"),
          class: "fitted",
        }),
      ]),
      hands.length
        ? [
          h("p.summary", t("{0} on average. Hands: {1}", rateOf(hands), hands.length)),
          lossGraph(hands, open),
        ]
        : h("p.note", t("Each hand that you finish against bots is reviewed and shown here.")),
      progress !== null && progressBar(progress, t("Hands still to review: {0}", waiting().length)),
    ]);
  }

  function mistakeRow(mistake) {
    const { table, hand, turn, time } = mistake;
    const dismiss = async () => {
      await ask(`tables/${table}/dismiss`, { hand, turn });
      await refresh();
    };
    return h("li.spread", { key: retryAddress(mistake) }, [
      h("a.entry-row", { href: retryAddress(mistake) }, [
        h("span.note", dateOf(time, { month: "short", day: "numeric" })),
        moveChips(mistake),
        gradeOf(mistake),
      ]),
      ui.button(t("Remove"), () => ui.attempt(dismiss), { class: "quiet" }),
    ]);
  }

  function mistakes() {
    const [first] = past.mistakes;
    return h("section.panel.stack", [
      h("h2", t("Mistakes to retry: {0}", past.mistake_count)),
      first
        ? [
          h("div.row", [
            ui.link(t("Retry my mistakes"), retryAddress(first), { class: "primary" }),
          ]),
          h("ul.rows.mistakes", past.mistakes.map(mistakeRow)),
        ]
        : h("p.note", t("A mistake stays here until you find a good move in its place.")),
    ]);
  }

  function matchRow(match, reviewed) {
    const { id, bots, totals, ended_at: { length } } = match;
    const stage = match.is_practice ? t("Practice") : match.is_over ? t("Finished") : t("In play");
    const isAlone = bots.filter((bot) => bot === null).length === 1;
    const facts = [
      dateOf(match.started_at, { dateStyle: "medium", timeStyle: "short" }),
      t("Hands: {0}", length),
      reviewed && t("{0}: {1}", t("Points lost a decision"), rateOf(reviewed)),
    ];
    const total = isAlone && totals[bots.indexOf(null)];
    return h("li.spread", { key: id }, [
      h("a.open-table", { href: `#/table/${id}` }, [
        h("b", [`${gameOf(match)} · ${stage}`, Number.isInteger(total) && ` · ${signed(total)}`]),
        h("span.note", facts.filter(Boolean).join(" · ")),
        (match.names || !isAlone) && h("span.note", listed(namesAt(match))),
      ]),
      h("div.row", [
        length > 0 && ui.link(t("Review"), summaryAddress(match)),
        deleteButton(id, refresh),
      ]),
    ]);
  }

  function matches() {
    const reviewed = Map.groupBy(past.hands, (hand) => hand.table);
    const all = [...past.matches, ...past.damaged];
    const deleteAll = () =>
      ui.confirmFirst(
        t("Delete everything"),
        t("Every match, finished or in play, and every review will be gone for good."),
        async () => {
          for (const { id } of all) await remove(`tables/${id}`);
          await refresh();
        },
      );
    const showMore = () => {
      shownMatches *= 2;
      redraw();
    };
    const damagedRow = ({ id, folder }) =>
      h("li.spread", { key: id }, [
        h("p.loss", t("Damaged, or from a newer release: {0}", folder)),
        deleteButton(id, refresh),
      ]);
    return h("section.panel.stack", [
      h("div.spread", [
        h("h2", t("Matches")),
        all.length > 0 && ui.button(t("Delete everything"), deleteAll, { class: "quiet" }),
      ]),
      h("ul.rows.matches", [
        past.damaged.map(damagedRow),
        past.matches.slice(0, shownMatches).map((each) => matchRow(each, reviewed.get(each.id))),
      ]),
      past.matches.length > shownMatches && h("div.row", [ui.button(t("Show more"), showMore)]),
      h("p.note", t("Matches are kept in {0}", past.folder)),
    ]);
  }

  const title = () => t("History");
  const view = () =>
    h("div.history.stack", [
      h("h1", title()),
      h("div.columns", [trend(), mistakes()]),
      matches(),
    ]);
  const load = async () => {
    await refresh();
    ui.attempt(reviewTheRest);
  };
  return { load, title, view };
}

function rateOf(hands) {
  const { loss, error } = lossRate(hands);
  return rounded(loss, error);
}
