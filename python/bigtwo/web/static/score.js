// Keeping score for real cards. The notes live in the browser, and the server adds them up.

import { ask, download, upload } from "./api.js";
import { withSuitSigns } from "./cards.js";
import { find, h, redraw, speak } from "./dom.js";
import { blankFact, factControl } from "./facts.js";
import { cardCount } from "./felt.js";
import { wordsPanel } from "./home.js";
import { RulesForm, rulesInWords, USUAL_RULES } from "./rules_form.js";
import { forfeitsOf, halvingButtons, sheetTable, verdictOf } from "./sheet.js";
import { keep, recall } from "./storage.js";
import { fromEngine, listed, nameOf, signed, t } from "./text.js";
import * as ui from "./widgets.js";

const LIMITS = ["hands", "limit", "target"];

const blankHand = () => ({ entries: ["", "", "", ""], facts: {} });

export function scoreScreen(_, signal) {
  const usual = {
    rules: USUAL_RULES,
    names: ["", "", "", ""],
    hands: null,
    perPoint: "",
    read: null,
  };
  const stored = () => recall("score", { ...usual, next: blankHand() });
  const notes = stored();
  const changed = () => keep("score", notes);
  const form = new RulesForm(notes, changed);
  let state = null;
  let fault = null;
  let correction = null;
  let isBusy = false;

  const usualName = (seat) => t("Player {0}", seat + 1);
  const names = () =>
    notes.names.slice(0, form.players).map((name, seat) => name.trim() || usualName(seat));
  const request = (hands, rules = notes.rules) => ({ rules, names: names(), hands });

  async function load() {
    Object.assign(notes, stored());
    correction = null;
    await form.check();
    state = notes.hands && await ask("sheet", request(notes.hands));
  }

  /** Stores the hands only if the server accepts them. Returns the facts that are missing. */
  async function write(hands, rules = notes.rules) {
    const answer = await ask("sheet", request(hands, rules));
    if (answer.wanted.length) return answer.wanted;
    // The usual names are noted too, so that they stay if the language changes.
    Object.assign(notes.names, names());
    [state, notes.hands, notes.rules] = [answer, hands, rules];
    changed();
    const totals = state.names.map((name, seat) => `${name} ${signed(state.sheet.totals[seat])}`);
    speak(`${t("Total")} ${listed(totals)}`);
    return [];
  }

  /** A handler for which a double click counts once. */
  const once = (action) => async (value) => {
    value?.preventDefault?.();
    if (isBusy) return;
    [isBusy, fault] = [true, null];
    await ui.attempt(() => action(value));
    isBusy = false;
  };

  /** The hand in the form: an earlier one that is being corrected, or the next. */
  const draft = () => correction ?? notes.next;

  /** With `liftsLimits`, the match has no end from then on. */
  async function submit(liftsLimits) {
    const { entries, facts, number = notes.hands.length } = draft();
    // What was left blank is still unknown, and is asked for again if it counts.
    const given = Object.fromEntries(Object.entries(facts).filter(([, text]) => text.trim()));
    const hand = { ...notes.hands[number], entries: entries.slice(0, form.players), facts: given };
    let wanted;
    try {
      const rules = liftsLimits ? without(LIMITS) : notes.rules;
      wanted = await write(notes.hands.toSpliced(number, 1, hand), rules);
    } catch (error) {
      if (![400, 409].includes(error.status)) throw error;
      fault = error;
      return;
    }
    for (const fact of wanted) facts[fact] ??= blankFact(fact, form.players);
    if (wanted.length) {
      fault = new Error("this scoring needs more: fill in the rest, and add again");
    } else if (correction) correction = null;
    else notes.next = blankHand();
    changed();
    focusForm(wanted.length ? ".fact " : "");
  }

  function focusForm(part) {
    redraw();
    find(`.entry ${part}:is(input, select)`)?.focus();
  }

  function correct(number) {
    const { entries, facts } = structuredClone(notes.hands[number] ?? {});
    correction = entries && { entries, facts, number };
    fault = null;
    focusForm("");
  }

  function without(limits) {
    const blanks = Object.fromEntries(limits.map((name) => [`match.${name}`, ""]));
    return { ...notes.rules, options: { ...notes.rules.options, ...blanks } };
  }

  const goOn = once(async () => {
    // One hand can reach several limits at once.
    while (state.is_over) await write(notes.hands, without([state.end_reached]));
    focusForm("");
  });

  const undo = once(async () => {
    const { entries, facts } = notes.hands.at(-1);
    await write(notes.hands.slice(0, -1));
    [notes.next, correction] = [{ entries, facts }, null];
    changed();
  });

  const halve = once((hand) => {
    return write([...notes.hands.slice(0, -1), { ...notes.hands.at(-1), halve: hand }]);
  });

  async function openSheet(file, worksheet) {
    const found = await upload("sheet/open", file, {
      rules: notes.rules,
      names: names(),
      worksheet,
    });
    if (found.worksheets) return askForWorksheet(file, found.worksheets);
    if (found.saved_rules) notes.rules = { ...USUAL_RULES, ...found.saved_rules };
    notes.names = usual.names.map((_, seat) => found.names[seat] ?? "");
    notes.read = {
      file: file.name,
      hands: found.hands.length,
      hasRules: Boolean(found.saved_rules),
      leftOut: found.left_out,
    };
    await form.check();
    await write(found.hands);
  }

  function askForWorksheet(file, worksheets) {
    let [chosen] = worksheets;
    ui.openDialog(() => [
      t("Open a sheet"),
      ui.field(
        t("Which worksheet?"),
        ui.select(worksheets.map((name) => [name, name]), chosen, (name) => chosen = name),
      ),
      h("div.row", [ui.primary(t("Open"), ui.closing(() => openSheet(file, chosen)))]),
    ]);
  }

  function startAgain() {
    Object.assign(notes, { hands: null, next: blankHand(), read: null });
    state = fault = correction = null;
    changed();
    return form.check();
  }

  const setter = (object, key) => (value) => {
    object[key] = value;
    changed();
    redraw();
  };

  function setUp() {
    const nameField = (_, seat) =>
      ui.input(notes.names[seat], setter(notes.names, seat), {
        placeholder: usualName(seat),
        maxlength: 24,
        "aria-label": t("Name of player {0}", seat + 1),
      });
    return h("div.columns", [
      h("section.panel.stack", [
        h("p", t("For a game with real cards: note the cards left, and see who pays whom.")),
        form.view(),
        h("h2", t("Players")),
        h("div.seat-names", names().map(nameField)),
        h("div.row", [
          ui.primary(t("Start the sheet"), once(() => write([])), {
            disabled: form.faults.length > 0,
          }),
          ui.fileButton(t("Open a sheet"), ".csv,.tsv,.txt,.xlsx,.xls,.ods", openSheet),
        ]),
        h(
          "p.note",
          t("A sheet may be CSV, xlsx, xls or ods. One that was saved here holds its rules. For any other, choose them first."),
        ),
      ]),
      wordsPanel(form),
    ]);
  }

  function entryForm() {
    const { entries, facts, number = notes.hands.length } = draft();
    const count = (name, seat) =>
      ui.field(
        name,
        ui.input(entries[seat], setter(entries, seat), { inputmode: "numeric", maxlength: 200 }),
      );
    const fact = (name) => {
      const text = facts[name] ?? blankFact(name, form.players);
      return h("div.fact", { key: name }, [
        factControl(name, text, state.names, setter(facts, name)),
      ]);
    };
    return h("form.entry.stack", { onsubmit: once(() => submit(false)) }, [
      h("h2", correction ? t("Correct hand {0}", number + 1) : t("Hand {0}", number + 1)),
      h("p.note", t("How many cards does each have left? The winner has 0.")),
      h("div.per-seat", state.names.map(count)),
      [...new Set([...Object.keys(facts), ...state.offered])]
        .toSorted((a, b) => state.offered.indexOf(a) - state.offered.indexOf(b)).map(fact),
      h("div.faults", { role: "alert" }, [fault && h("p", ui.errorText(fault))]),
      h("div.row", [
        ui.primary(correction ? t("Correct the hand") : t("Add the hand"), null, {
          type: "submit",
        }),
        fault?.status === 409 &&
        ui.button(t("Correct it, and lift the limits"), once(() => submit(true))),
        correction && ui.button(t("Cancel"), () => correct(null), { key: "cancel" }),
      ]),
    ]);
  }

  function task() {
    if (correction) return entryForm();
    if (state.is_over) {
      return [
        h("p.summary", verdictOf(state.sheet, state.names)),
        h("p", t("“{0}” has been reached.", nameOf("option", `match.${state.end_reached}`))),
        h("div.row", [ui.primary(t("Go on without that limit"), goOn)]),
      ];
    }
    if (!state.to_halve) return entryForm();
    return [
      h(
        "p",
        t("Last place may halve one hand’s points. {0}, which hand?", state.names[state.to_move]),
      ),
      h("div.row", halvingButtons(state, halve)),
    ];
  }

  const handButton = (hand) =>
    ui.button([hand + 1], () => correct(hand), {
      "aria-label": t("Correct hand {0}", hand + 1),
      "aria-pressed": correction?.number === hand,
    });

  function typed(hand, seat) {
    const entry = (notes.hands?.[hand]?.entries[seat] ?? "").normalize("NFKC").trim() || "0";
    return /^\d+$/.test(entry) ? cardCount(Number(entry)) : withSuitSigns(entry);
  }

  function sheet() {
    const isEmpty = !notes.hands.length;
    const save = () => ui.attempt(() => download("csv", "sheet/save", request(notes.hands)));
    const discard = () => {
      if (isEmpty) return ui.attempt(startAgain);
      ui.confirmFirst(t("New sheet"), t("What you have not saved will be lost."), startAgain);
    };
    return h("div.columns", [
      h("div.stack", [
        notes.read && whatWasRead(notes.read, state.names),
        h("section.panel.stack", [task(), forfeitsOf(state.sheet, state.names, state.is_over)]),
        h("section.panel.stack", [
          h("h2", t("Who pays whom")),
          payments(state, notes.perPoint),
          state.payments && ui.field(
            t("What a point is worth"),
            ui.input(notes.perPoint, setter(notes, "perPoint"), {
              inputmode: "decimal",
              placeholder: "1",
              maxlength: 16,
            }),
          ),
        ]),
      ]),
      h("section.panel.stack", [
        h("h2", t("Score")),
        sheetTable(state.sheet, state.names, handButton, typed),
        !isEmpty && h("p.note", t("Press a hand’s number to correct it.")),
        h("div.row", [
          ui.button(t("Take back the last hand"), undo, { disabled: isEmpty }),
          ui.button(t("Save as CSV"), save, { disabled: isEmpty }),
          ui.button(t("New sheet"), discard),
        ]),
        h("details", [h("summary", t("The rules in words")), rulesInWords(state.rules)]),
      ]),
    ]);
  }

  // Another tab has written on the same sheet.
  addEventListener("storage", ({ key }) => key === "bigtwo.score" && ui.attempt(load), { signal });
  const title = () => t("Keep score");
  const view = () => h("div.score.stack", [h("h1", title()), state ? sheet() : setUp()]);
  return { load, title, view };
}

function whatWasRead({ file, hands, hasRules, leftOut }, names) {
  const line = ([reason, places]) =>
    h("li", t("Left out {0}: {1}", listed(places.map(fromEngine)), fromEngine(reason)));
  return h("section.panel.stack.read", [
    h("h2", t("Read from {0}", file)),
    h("ul.points", [
      h("li", t("Players: {0}", listed(names))),
      h("li", t("Hands: {0}", hands)),
      h("li", hasRules ? t("Rules: those saved in the sheet") : t("Rules: those that you chose")),
      leftOut.map(line),
    ]),
  ]);
}

function payments({ payments, names }, perPoint) {
  if (payments === null) return h("p", t("Under this scoring no one pays anyone."));
  // A comma is refused, since it could be a thousands separator or a decimal mark.
  const rate = /^\d*\.?(\d*)$/.exec(perPoint.normalize("NFKC").trim() || "1");
  const worth = Number(rate?.[0]);
  if (Number.isNaN(worth)) return h("div.faults", [h("p", t("Give a number such as 5 or 0.25."))]);
  const digits = rate[1].length === 1 ? 2 : rate[1].length;
  const line = ([payer, payee, points]) =>
    h("li.spread", [
      h("span", `${names[payer]} → ${payee === null ? t("fines") : names[payee]}`),
      h("b", (points * worth).toLocaleString("en", { minimumFractionDigits: digits })),
    ]);
  return payments.length
    ? h("ul.payments", payments.map(line))
    : h("p", t("No one owes anything."));
}
