// What the person is asked at the table, and the buttons for the answer.

import { reviewAddress, summaryAddress } from "./addresses.js";
import { progressBar, reasonList, splitLine } from "./advice.js";
import { chips, moveChips, withSuitSigns } from "./cards.js";
import { h } from "./dom.js";
import { chance, margin, signedEstimate } from "./figures.js";
import { halvingButtons, verdictOf } from "./sheet.js";
import { settings } from "./storage.js";
import { capitalized, fromEngine, nameOf, t } from "./text.js";
import { attempt, button, closing, link, openDialog, primary } from "./widgets.js";

export function prompt(table) {
  const { verdict } = table;
  const isWarning = verdict?.illegal || verdict?.risks_liability;
  return h("div.prompt", { role: "status", class: isWarning && "warning" }, [question(table)]);
}

function question(table) {
  const { state, names, verdict, hint } = table;
  const name = names[state.to_move];
  if (table.hand.isDragging) return t("Drop on a card to join it, or elsewhere for a new group.");
  if (table.progress !== null) return progressBar(table.progress, t("Thinking…"));
  if (verdict?.illegal) return capitalized(withSuitSigns(fromEngine(verdict.illegal)));
  if (verdict?.risks_liability) {
    const warning = t("The next player has one card. If this lets them out, you pay for everyone.");
    return verdict.move.cards.length ? warning : [warning, " ", t("Pass again to go on.")];
  }
  if (hint !== null) return hintInWords(hint, table.hand);
  if (verdict?.move?.cards.length) {
    return [h("b", nameOf("kind", verdict.move.kind)), " ", chips(verdict.move.cards)];
  }
  switch (state.phase) {
    case "move":
      return turnInWords(state);
    case "waiting":
      if (!state.bots[state.to_move]) return t("No play: passing…");
      // A screen reader is told the moves themselves.
      return h("span", { "aria-hidden": true }, t("{0} is thinking…", name));
    case "handover":
      return t("Hand the screen to {0}.", name);
    case "asking":
      return t("Does anyone bomb out of turn?");
    case "no_bomb":
      return t("You have no bomb that beats the table.");
    case "give_back":
      return [t("Pick a card to give back. Your tribute:"), " ", chips(state.tribute)];
    case "halve":
      return t("Last place may halve one hand’s points. {0}, which hand?", name);
    case "closed":
      return t("Play has stopped at this table.");
    default:
      if (!state.is_over || state.is_single_hand) return t("The hand is over.");
      return verdictOf(state.sheet, names);
  }
}

export function turnInWords({ out_of_turn, playable, table, required }) {
  if (out_of_turn) return t("You may play a bomb out of turn, or pass to keep it.");
  if (!playable.length) return t("You have no play, so you must pass.");
  if (required.length) return [t("You open. Your play must include:"), " ", chips(required)];
  return table ? t("Your turn: beat the table, or pass.") : t("Your lead: make any play.");
}

function hintInWords(hint, hand) {
  if (typeof hint === "number") return t("Hint: halve hand {0}.", hint + 1);
  if (!hint.move) return [t("Hint:"), " ", chips(hint)];
  const outlook = t(
    "expect {0}, win {1}",
    signedEstimate(hint.payoff, hint.payoff_error) + margin(hint.payoff_error),
    chance(hint.win_chance, hint.win_error),
  );
  return [
    t("Hint:"),
    " ",
    moveChips(hint.move),
    " ",
    h("small", outlook),
    hint.split.length > 0 && button(t("Plan"), () => showPlan(hint, hand), { class: "plan" }),
    reasonList(hint.reasons),
  ];
}

function showPlan({ move, split, split_now }, hand) {
  const isPass = !move.cards.length;
  const groups = (isPass ? split : [move, ...split]).map(({ cards }) => cards);
  openDialog(() => [
    t("Plan"),
    splitLine(t("The hand now:"), split_now),
    h("p", [t("Hint:"), " ", moveChips(move)]),
    !isPass && splitLine(t("After the move:"), split),
    h("div.row", [primary(t("Group my cards this way"), closing(() => hand.arrange(groups)))]),
  ]);
}

export function offers({ state: { plays = {} }, hand }) {
  const offer = ([kind, cards]) =>
    button(nameOf("kind", kind), () => hand.pickNext(cards), { key: kind, class: "offer" });
  return h("div.offers", { role: "group", "aria-label": t("Pick a play for me") }, [
    Object.keys(plays).length > 0 && h("small", { "aria-hidden": true }, t("Pick:")),
    Object.entries(plays).map(offer),
  ]);
}

export function controls(table) {
  return [
    ["move", "waiting", "give_back"].includes(table.state.phase) && offers(table),
    h("div.actions", [h("div.row.tools", tools(table)), h("div.row.answers", answers(table))]),
  ];
}

// `aria-disabled` keeps the focus on a button, which `disabled` would lose.
const when = (isOn) => ({ "aria-disabled": !isOn });

function tools(table) {
  const { hand, state: { phase, can_undo } } = table;
  const order = settings.bySuit ? t("Sort by rank") : t("Sort by suit");
  return [
    hand.cards.length > 0 && [
      button(order, () => hand.changeOrder(), { key: "sort" }),
      button(
        hand.isGrouped && !hand.picked.length ? t("Ungroup") : t("Group"),
        () => hand.group(),
        {
          key: "group",
          ...when(hand.isGrouped || hand.picked.length > 0),
        },
      ),
    ],
    phase !== "closed" && button(t("Undo"), () => table.undo(), { key: "undo", ...when(can_undo) }),
    ["move", "waiting", "give_back", "halve"].includes(phase) &&
    button(t("Hint"), () => table.askForHint(), { key: "hint", ...when(phase !== "waiting") }),
  ];
}

function answers(table) {
  const { state, verdict, hand } = table;
  const review = link(t("Review"), reviewAddress(state, state.hand));
  switch (state.phase) {
    case "handover":
      return [primary(t("Show my cards"), () => table.act("reveal"))];
    case "asking":
      return [
        state.to_ask.map((seat) =>
          button(t("Show {0}’s cards", table.names[seat]), () => table.act("look", { seat }), {
            key: `look ${seat}`,
          })
        ),
        primary(t("No one bombs"), () => table.act("decline_bombs"), { key: "decline" }),
      ];
    case "no_bomb":
      return [primary(t("Pass"), () => table.act("hide"), { key: "pass" })];
    case "give_back":
      return [primary(t("Give back"), () => table.play(), when(hand.picked.length > 0))];
    case "halve":
      return halvingButtons(state, (number) => table.act("halve", { hand: number }));
    case "closed":
      return [primary(t("Go on at a new table"), () => attempt(() => table.reopen()))];
    case "ended":
      return [
        review,
        state.is_over && !state.is_single_hand &&
        link(t("Review the match"), summaryAddress(state), { key: "match" }),
        state.is_over
          ? link(t("New match"), "#/", { class: "primary" })
          : primary(t("Next hand"), () => table.act("next"), { key: "next" }),
      ];
  }
  const isLegal = verdict?.move?.cards.length > 0;
  const mustCall = isLegal && verdict.must_announce;
  const mustPass = state.playable?.length === 0 || table.hint?.move?.kind === "pass";
  return [
    button(t("Pass"), () => table.pass(), {
      key: "pass",
      class: mustPass && "primary",
      ...when(Boolean(state.may_pass)),
    }),
    mustCall && button(t("Play without calling"), () => table.play(false)),
    button(mustCall ? t("Call and play") : t("Play"), () => table.play(), {
      key: "play",
      class: !mustPass && "primary",
      ...when(isLegal),
    }),
  ];
}
