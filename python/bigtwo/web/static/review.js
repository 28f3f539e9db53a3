// The review of a finished hand: each decision of one seat, with its alternatives.

import { ask, catalog } from "./api.js";
import { fan, moveChips } from "./cards.js";
import { h, redraw, speak } from "./dom.js";
import { cardCount } from "./felt.js";
import { payoffGraph } from "./graph.js";
import { goToTable } from "./home.js";
import { namesAt } from "./seats.js";
import { settings } from "./storage.js";
import { capitalized, fromEngine, listed, nameOf, percent, signed, t } from "./text.js";
import { attempt, button, field, link, primary, select } from "./widgets.js";

const POLL_MILLISECONDS = 150;

export function reviewAddress({ id, bots }, hand, seat, coach = settings.coach) {
  return `#/review/${id}/${hand}/${seat ?? bots.indexOf(null)}/${encodeURIComponent(coach)}`;
}

export function reviewScreen([id, handText, seatText, coachText, turnText], signal) {
  const isNamed = (name) => encodeURIComponent(name) === decodeURIComponent(coachText);
  const coach = catalog.coaches.find(isNamed) ?? coachText;
  const [hand, seat] = [handText, seatText].map(Number);
  let turn = Number(turnText);
  let table, progress, review;

  async function poll() {
    if (signal.aborted) return;
    ({ progress, review } = await ask(`tables/${id}/review`, { hand, seat, coach }));
    if (review) speak(summaryOf(review));
    else setTimeout(() => attempt(poll), POLL_MILLISECONDS);
  }

  function chosen() {
    const { decisions } = review;
    const faults = decisions.filter(({ grade }) => grade !== "good");
    const worst = faults.toSorted((a, b) => b.loss - a.loss)[0];
    return decisions.find((each) => each.turn === turn) ?? worst ?? decisions[0];
  }

  function choose(decision) {
    if (!decision) return;
    turn = decision.turn;
    history.replaceState(null, "", `${reviewAddress(table, hand, seat, coach)}/${turn}`);
    redraw();
    speak(`${t("Turn {0}", turn)} ${capitalized(fromEngine(decision.grade))}`);
  }

  const neighbour = (step) => review.decisions[review.decisions.indexOf(chosen()) + step];

  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (review && step) choose(neighbour(step));
  }

  function choices() {
    const go = (...address) => location.replace(reviewAddress(table, ...address));
    const hands = table.sheet.rows.map((_, each) => [each, `${each + 1}`]);
    const coaches = catalog.coaches.map((name) => [name, nameOf("bot", name)]);
    return h("div.fields.choices", [
      field(t("Hand"), select(hands, hand, (each) => go(each, seat, coach))),
      field(
        t("Player"),
        select([...namesAt(table).entries()], seat, (each) => go(hand, each, coach)),
      ),
      field(t("Coach"), select(coaches, coach, (each) => go(hand, seat, each))),
    ]);
  }

  function decisionRow(decision) {
    const onclick = () => {
      choose(decision);
      document.querySelector(".decision").scrollIntoView({ block: "nearest" });
    };
    return h("li", [
      h("button", { type: "button", onclick, "aria-current": decision === chosen() }, [
        h("span.turn", [decision.turn]),
        moveChips(decision.played),
        gradeOf(decision),
      ]),
    ]);
  }

  function details(decision) {
    const branch = async () => {
      goToTable(await ask(`tables/${id}/branch`, { hand, turn: decision.turn }));
    };
    const stepper = (sign, step, label) =>
      button(sign, () => choose(neighbour(step)), {
        "aria-label": label,
        "aria-disabled": !neighbour(step),
      });
    return h("section.panel.stack.decision", [
      h("div.spread", [
        h("div.row", [h("h2", t("Turn {0}", decision.turn)), gradeOf(decision)]),
        h("div.row", [
          stepper("←", -1, t("Previous decision")),
          stepper("→", 1, t("Next decision")),
        ]),
      ]),
      position(decision, seat, namesAt(table)),
      h("div.spread.judgement", [
        h("p", judgementOf(decision)),
        primary(t("Play from here"), () => attempt(branch)),
      ]),
      alternatives(decision),
      otherHands(decision, seat, namesAt(table)),
    ]);
  }

  function findings() {
    const { decisions, rating, payoff } = review;
    return [
      h("section.panel.stack", [
        h("p.summary", summaryOf(review)),
        h("p.note", [
          rating && t("The deal was better than {0} of deals.", percent(rating.better_than)),
          " ",
          t("The hand paid {0}.", signed(payoff)),
          " ",
          t("Each move is judged only on what the player could see."),
        ]),
        decisions.length > 0 && payoffGraph(review, chosen(), choose),
      ]),
      decisions.length > 0 && h("div.findings", [
        details(chosen()),
        h("section.panel.stack", [
          h("h2", t("Decisions")),
          h("ol.decisions", decisions.map(decisionRow)),
        ]),
      ]),
    ];
  }

  const title = () => t("Review of hand {0}", hand + 1);
  const view = () =>
    h("div.review.stack", [
      h("div.bar", [h("h1", title()), link(t("Back to the table"), `#/table/${id}`)]),
      choices(),
      review ? findings() : h("label.panel.stack", [
        t("Playing out the alternatives…"),
        h("progress", { max: 1, value: progress }),
      ]),
    ]);
  const load = async () => {
    table = await ask(`tables/${id}`);
    await poll();
  };
  return { load, title, view, onkeydown };
}

function summaryOf({ decisions, grades: { mistake, blunder }, loss }) {
  if (!decisions.length) return t("There was nothing to decide.");
  const counts = t(
    "Decisions: {0}. Mistakes: {1}. Blunders: {2}.",
    decisions.length,
    mistake,
    blunder,
  );
  return loss ? `${counts} ${t("They cost about {0} points.", loss.toFixed(1))}` : counts;
}

function gradeOf({ grade, loss }) {
  const cost = grade === "good" ? "" : ` ${signed(-loss, 1)}`;
  return h("span.grade", { class: grade }, capitalized(fromEngine(grade)) + cost);
}

function judgementOf({ grade, loss, error, best }) {
  if (!loss) return t("No better move was found.");
  const gap = `${loss.toFixed(1)} ± ${error.toFixed(1)}`;
  const verdict = grade === "good"
    ? t("may be better by {0} points: too little or too unsure to be a mistake.", gap)
    : t("was better by {0} points.", gap);
  return [moveChips(best), " ", verdict];
}

function position({ hands, table, owner, played }, seat, names) {
  const counts = hands.map((cards, each) => t("{0}: {1}", names[each], cardCount(cards.length)));
  return h("div.position.cloth", [
    h("p.counts", counts.map((text, each) => each !== seat && h("span", text))),
    table ? fan(table.cards, { class: "pile" }) : h("div.empty-pile"),
    h("p.caption", table ? `${names[owner]} · ${nameOf("kind", table.kind)}` : t("A free lead")),
    fan(hands[seat], { class: "held" }, played.cards),
  ]);
}

function alternatives({ alternatives, played }) {
  const row = ({ move, payoff, payoff_error, win_chance, reasons }) => {
    const wasPlayed = String(move.cards) === String(played.cards);
    return h("tr", { class: wasPlayed && "played" }, [
      h("th", { scope: "row" }, [
        moveChips(move),
        wasPlayed && h("span.tag", t("Move made")),
        reasons.length > 0 && h("small", capitalized(listed(reasons.map(fromEngine)))),
      ]),
      h("td", [h("b", signed(payoff, 1)), h("small", `± ${payoff_error.toFixed(1)}`)]),
      h("td", percent(win_chance)),
    ]);
  };
  const headings = [t("Move"), t("Expected payoff"), t("Wins")];
  return h("table.alternatives", [
    h("thead", [h("tr", headings.map((text) => h("th", { scope: "col" }, text)))]),
    h("tbody", alternatives.map(row)),
  ]);
}

function otherHands({ hands }, seat, names) {
  return h("details", [
    h("summary", t("What the others held")),
    h("dl.terms", [
      hands.map((cards, each) => {
        const isShown = each !== seat && cards.length > 0;
        return isShown && [h("dt", names[each]), h("dd", [moveChips({ cards })])];
      }),
    ]),
  ]);
}
