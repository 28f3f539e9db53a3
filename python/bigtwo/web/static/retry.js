// A past mistake, set again: the person tries a move, and the coach judges it.

import { goToTable, retryAddress, reviewAddress } from "./addresses.js";
import { alternatives, gradeOf, judgementOf, progressBar } from "./advice.js";
import { ask, catalog, follow, Refusal } from "./api.js";
import { moveChips, withSuitSigns } from "./cards.js";
import { offers, turnInWords } from "./controls.js";
import { find, h, redraw } from "./dom.js";
import { felt } from "./felt.js";
import { Hand } from "./hand.js";
import { sidePanel } from "./panels.js";
import { namesAt } from "./seats.js";
import { t } from "./text.js";
import { attempt, button, errorText, link, primary } from "./widgets.js";

export function retryScreen([id, handText, turnText], signal) {
  const place = { table: id, hand: Number(handText), turn: Number(turnText) };
  let state, mistake, next;
  let [progress, decision, fault] = [null, null, null];
  let isAnswerShown = false;
  const hand = new Hand(() => fault = null);

  async function load() {
    let mistakes;
    [state, { mistakes }] = await Promise.all([ask(`tables/${id}/retry`, place), ask("history")]);
    const index = mistakes.findIndex((each) => retryAddress(each) === retryAddress(place));
    mistake = mistakes[index];
    next = [...mistakes.slice(index + 1), ...mistakes].find((each) => each !== mistake);
    hand.show(state);
  }

  async function judge(cards, showsAnswer = false) {
    if (progress !== null) return;
    [progress, decision, fault] = [0, null, null];
    redraw();
    await attempt(async () => {
      const request = { ...place, cards: cards.join(" ") || "pass" };
      try {
        decision = await follow(`tables/${id}/attempt`, request, signal, (share) => {
          progress = share;
          redraw();
        });
        isAnswerShown = showsAnswer || isSolved();
        if (showsAnswer && decision) hand.pick(decision.best.cards);
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 400)) throw error;
        fault = error;
      } finally {
        progress = null;
      }
    });
  }

  const isSolved = () => ["best", "good"].includes(decision?.grade);
  const play = () => hand.picked.length && judge(hand.picked);
  const pass = () => state.may_pass && judge([]);

  function question() {
    if (progress !== null) return progressBar(progress, t("Thinking…"));
    if (fault) return withSuitSigns(errorText(fault));
    if (!decision) return turnInWords(state);
    if (isAnswerShown && !isSolved()) return [t("The best move:"), " ", moveChips(decision.best)];
    const advice = isSolved() ? t("Solved.") : t("Try another move.");
    return [moveChips(decision.played), " ", gradeOf(decision), " ", advice];
  }

  function actions() {
    const onward = next ? [t("Next mistake"), retryAddress(next)] : [t("History"), "#/history"];
    const playOn = async () => goToTable(await ask(`tables/${id}/branch`, place));
    const showAnswer = () => judge(mistake.cards, true);
    return h("div.actions", [
      h("div.row.tools", [
        mistake && !isAnswerShown && button(t("Show the answer"), showAnswer, { key: "answer" }),
        button(t("Play from here"), () => attempt(playOn)),
        !isAnswerShown && link(...onward),
      ]),
      h("div.row.answers", [
        button(t("Pass"), pass, { "aria-disabled": !state.may_pass }),
        isAnswerShown
          ? [button(t("Play"), play, { key: "play" }), link(...onward, { class: "primary" })]
          : primary(t("Play"), play, { key: "play", "aria-disabled": !hand.picked.length }),
      ]),
    ]);
  }

  function answer() {
    const review = reviewAddress({ id }, place.hand, state.to_move, catalog.coaches[0]);
    return h("aside.side.panel", [
      h("section.contents.stack", { tabindex: 0 }, [
        h("div.row", [moveChips(decision.played), gradeOf(decision)]),
        h("div.judgement", [judgementOf(decision)]),
        alternatives(decision.alternatives, decision.split_now, decision.played),
        h("div.row", [link(t("Review"), `${review}/${place.turn}`)]),
      ]),
    ]);
  }

  const title = () => t("Find a better move");
  function view() {
    const table = { state, hand, names: namesAt(state), bottom: state.to_move };
    return h("div.play.retry", [
      h("div.bar", [
        h("h1", title()),
        mistake && h("p", [t("You chose:"), " ", moveChips(mistake), " ", gradeOf(mistake)]),
      ]),
      felt(table, [
        h("div.prompt", { role: "status", class: fault && "warning" }, [question()]),
        hand.view(),
        offers(table),
        actions(),
      ]),
      isAnswerShown && decision ? answer() : sidePanel(table),
    ]);
  }

  function onkeydown(event) {
    const isOnControl = event.target.closest("a, button:not(.slot), summary");
    const enter = isOnControl ? null : () => find(".actions .primary").click();
    const action = { enter, p: pass }[event.key.toLowerCase()];
    if (action && !event.repeat) action();
    if (action || hand.obey(event.key)) event.preventDefault();
  }
  return { load, title, view, onkeydown };
}
