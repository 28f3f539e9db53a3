// The review of a finished hand: turn by turn, with the coach's view of one seat's decisions.

import { goToTable, reviewAddress, summaryAddress } from "./addresses.js";
import { alternatives, gradeName, gradeOf, judgementOf, progressBar } from "./advice.js";
import { ask, catalog, follow } from "./api.js";
import { chips, fan, moveChips } from "./cards.js";
import { find, h, redraw, speak } from "./dom.js";
import { cardCount, resultOf } from "./felt.js";
import { rounded } from "./figures.js";
import { payoffGraph } from "./graph.js";
import { cardsGone, eventInWords } from "./panels.js";
import { namesAt } from "./seats.js";
import { changeSettings, settings } from "./storage.js";
import { nameOf, percent, signed, t } from "./text.js";
import { attempt, button, checkbox, field, link, select } from "./widgets.js";

/** The coach that a part of an address names. */
export function coachIn(text) {
  const isNamed = (name) => encodeURIComponent(name) === decodeURIComponent(text);
  return catalog.coaches.find(isNamed) ?? text;
}

/** The menus for the seat to review and for the coach. `go` gets a seat and a coach. */
export function seatAndCoachFields(names, seat, coach, go) {
  const coaches = catalog.coaches.map((name) => [name, nameOf("bot", name)]);
  return [
    field(t("Player"), select([...names.entries()], seat, (each) => go(each, coach))),
    field(t("Coach"), select(coaches, coach, (each) => go(seat, each))),
  ];
}

export function summaryOf(decisions, grades, { loss, error }) {
  if (!decisions) return t("There was nothing to decide.");
  const counts = t(
    "Decisions: {0}. Inaccuracies: {1}. Mistakes: {2}. Blunders: {3}.",
    decisions,
    ...catalog.faults.map((grade) => grades[grade]),
  );
  return loss ? `${counts} ${t("They cost about {0} points.", rounded(loss, error))}` : counts;
}

export function reviewScreen([id, handText, seatText, coachText, turnText], signal) {
  const coach = coachIn(coachText);
  const [hand, seat] = [handText, seatText].map(Number);
  let table, story, review, turn;
  let progress = 0;
  let isChosen = Boolean(Number(turnText));

  const names = () => namesAt({ ...table, clockwise: story.clockwise });
  const end = () => story.positions.length;
  const decisionAt = (number) => review?.decisions.find((each) => each.turn === number);
  const moveAt = (number) => story.events.find((event) => event.turn === number);
  const summary = () => summaryOf(review.decisions.length, review.grades, review);

  async function load() {
    [table, story] = await Promise.all([ask(`tables/${id}`), ask(`tables/${id}/story`, { hand })]);
    turn = Math.min(Math.max(Math.floor(Number(turnText)) || 1, 1), end());
    // The hand can be stepped through while the coach is at work.
    attempt(async () => {
      review = await follow(`tables/${id}/review`, { hand, seat, coach }, signal, (share) => {
        progress = share;
        redraw();
      });
      if (!review) return;
      const faults = review.decisions.filter((each) => each.is_fault);
      const first = faults.toSorted((a, b) => b.loss - a.loss)[0] ?? review.decisions[0];
      if (!isChosen && first) turn = first.turn;
      speak(summary());
      showInList();
    });
  }

  function showInList() {
    redraw();
    const [list, row] = [find(".turns"), find(".turns [aria-current=true]")];
    if (row) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }

  function choose(number) {
    if (!(number >= 1 && number <= end())) return;
    [turn, isChosen] = [number, true];
    history.replaceState(null, "", `${reviewAddress(table, hand, seat, coach)}/${turn}`);
    showInList();
    const [move, decision] = [moveAt(turn), decisionAt(turn)];
    const words = move && eventInWords(move, names()).text;
    speak([heading(), words, decision && gradeName(decision.grade)].filter(Boolean).join(" "));
  }

  function nextDecision(step) {
    const turns = review?.decisions.map((each) => each.turn) ?? [];
    return step > 0 ? turns.find((each) => each > turn) : turns.findLast((each) => each < turn);
  }

  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) choose(event.shiftKey ? nextDecision(step) : turn + step);
  }

  function choices() {
    const go = (...address) => location.replace(reviewAddress(table, ...address));
    const hands = table.sheet.rows.map((_, each) => [each, `${each + 1}`]);
    return h("div.choices", [
      field(t("Hand"), select(hands, hand, (each) => go(each, seat, coach))),
      seatAndCoachFields(names(), seat, coach, (...rest) => go(hand, ...rest)),
    ]);
  }

  const heading = () => turn === end() ? t("The end") : t("Turn {0}", turn);

  function steppers() {
    const stepper = (sign, target, label) =>
      button(sign, () => choose(target), {
        key: sign,
        title: label,
        "aria-label": label,
        "aria-disabled": !(target >= 1 && target <= end()),
      });
    return h("div.row.steppers", [
      stepper("«", nextDecision(-1), t("Previous decision")),
      stepper("‹", turn - 1, t("Previous turn")),
      stepper("›", turn + 1, t("Next turn")),
      stepper("»", nextDecision(1), t("Next decision")),
    ]);
  }

  function board() {
    const position = story.positions[turn - 1];
    const setOpen = (openHands) => {
      changeSettings({ openHands });
      redraw();
    };
    const branch = async () => goToTable(await ask(`tables/${id}/branch`, { hand, turn }));
    return h("section.panel.stack.board", [
      h("div.spread", [h("h2", heading()), steppers()]),
      positionView(position, moveAt(turn), seat, names()),
      h("div.spread", [
        checkbox(t("Show what the others held"), settings.openHands, setOpen),
        button(t("Play from here"), () => attempt(branch), { disabled: turn === end() }),
      ]),
    ]);
  }

  function verdict() {
    const [move, decision] = [moveAt(turn), decisionAt(turn)];
    const ending = story.events.find(({ type }) => type === "HandEnded");
    return h("section.panel.stack.verdict", [
      move
        ? h("div.row", [
          h("b", eventInWords(move, names()).text),
          move.move.cards.length > 0 && chips(move.move.cards),
          decision && gradeOf(decision),
        ])
        : h("b", resultOf(ending, names())),
      decision && h("div.judgement", [judgementOf(decision)]),
      review && !decision && move?.seat === seat && h("p.note", t("It was the only legal move.")),
      !review && progressBar(progress),
    ]);
  }

  function turnRow(event) {
    const line = eventInWords(event, names());
    const decision = decisionAt(event.turn);
    if (!event.move) return line && h("li.note", [line.text, " ", line.cards && chips(line.cards)]);
    const attributes = { type: "button", "aria-current": event.turn === turn };
    return h("li", { class: decision && "decided" }, [
      h("button", { ...attributes, onclick: () => choose(event.turn) }, [
        h("span.turn", [event.turn]),
        h("span.mover", { class: event.seat === seat && "own" }, names()[event.seat]),
        moveChips(event.move),
        decision && h("span.grade", { class: decision.grade }, gradeName(decision.grade)),
      ]),
    ]);
  }

  function overview() {
    const { decisions, rating, payoff } = review;
    return h("section.panel.stack.overview", [
      h("p.summary", summary()),
      decisions.length > 0 && payoffGraph(review, turn, choose),
      h("p.note", [
        rating && t("The deal was better than {0} of deals.", percent(rating.better_than)),
        " ",
        t("The hand paid {0}.", signed(payoff)),
        " ",
        t("Each move is judged only on what the player could see."),
      ]),
    ]);
  }

  const title = () => t("Review of hand {0}", hand + 1);
  function view() {
    const { hands, gone } = story.positions[turn - 1];
    const decision = decisionAt(turn);
    return h("div.review.stack", [
      h("div.bar", [
        h("h1", title()),
        choices(),
        h("div.row", [
          link(t("Whole match"), summaryAddress(table, seat, coach), { class: "quiet" }),
          link(t("Back to the table"), `#/table/${id}`, { class: "quiet" }),
        ]),
      ]),
      h("div.findings", [
        h("div.stack", [
          board(),
          h("section.panel.stack.seen", [
            h("h2", t("Cards gone")),
            cardsGone({ gone, cards: hands[seat], rules: table.rules }),
          ]),
        ]),
        h("div.stack", [
          verdict(),
          decision && h("section.panel.weighed", [
            alternatives(decision.alternatives, decision.split_now, decision.played),
          ]),
        ]),
        h("div.stack", [
          review && overview(),
          h("section.panel.stack.moves", [
            h("h2", t("Moves")),
            h("ol.turns", story.events.map(turnRow)),
          ]),
        ]),
      ]),
    ]);
  }
  return { load, title, view, onkeydown };
}

function positionView({ hands, table, owner }, event, seat, names) {
  const others = names.slice(1).map((_, step) => (seat + step + 1) % names.length).reverse();
  const other = (each) =>
    h("div.other", { class: each === event?.seat && "moving" }, [
      h("span", t("{0}: {1}", names[each], cardCount(hands[each].length))),
      settings.openHands && hands[each].length > 0 && chips(hands[each]),
    ]);
  const raised = event?.seat === seat ? event.move.cards : [];
  const caption = table && `${names[owner]} · ${nameOf("kind", table.kind)}`;
  return h("div.position.cloth", [
    h("div.counts", others.map(other)),
    table ? fan(table.cards, { class: "pile" }) : h("div.empty-pile"),
    h("p.caption", caption ?? (event ? t("A free lead") : "")),
    fan(hands[seat] ?? [], { class: "held" }, raised),
  ]);
}
