// The position editor: the person's cards, the table, the cards gone and the counts, for advice.

import { alternatives, progressBar } from "./advice.js";
import { follow, Refusal } from "./api.js";
import { cardName, rankOf, RANKS, shape, suitOf, withSuitSigns } from "./cards.js";
import { find, h, redraw } from "./dom.js";
import { RulesForm, USUAL_RULES } from "./rules_form.js";
import { usualName } from "./seats.js";
import { keep, recall, settings } from "./storage.js";
import { t } from "./text.js";
import * as ui from "./widgets.js";

const blank = () => ({ hand: [], table: [], gone: [], counts: [], owner: "", is_opening: false });

export function editorScreen(_, signal) {
  const draft = recall("position", { rules: USUAL_RULES, ...blank() });
  let pile = "hand";
  let [progress, advice, fault] = [null, null, null];
  let question = new AbortController();

  /** Advice on an earlier position must not stand beside a new one. */
  function changed() {
    question.abort();
    progress = advice = fault = null;
    keep("position", draft);
    redraw();
  }
  const form = new RulesForm(draft, changed);
  const set = (name) => (value) => {
    draft[name] = value;
    changed();
  };

  const labels = () => ({ hand: t("Your cards"), table: t("To beat"), gone: t("Cards gone") });
  const isInDeck = (card) => form.described.deck[card[0]]?.includes(card[1]);
  const deck = () =>
    [...RANKS, "X"].flatMap((rank) => {
      return [...rank === "X" ? "12" : form.described.suit_order].map((suit) => rank + suit);
    }).filter(isInDeck);
  /** Weakest first, and without any that a change of rules has taken out of the deck. */
  const cardsOf = (name) => deck().filter((card) => draft[name].includes(card));
  const isOpening = () => draft.is_opening && !cardsOf("table").length && !cardsOf("gone").length;
  const others = () => Array.from({ length: form.described.players - 1 }, (_, index) => index + 1);
  const ownerOf = () => others().includes(Number(draft.owner)) ? Number(draft.owner) : null;
  const nameOfSeat = (seat) =>
    usualName(seat, [null, ...others()], form.described.direction === "clockwise");

  /** A count that was left blank is an even share of the cards not placed. */
  function usualCount(seat) {
    const { hand_size, players } = form.described;
    const isBlank = (each) => !draft.counts[each]?.trim();
    const blanks = others().filter(isBlank);
    const placed = Object.keys(labels()).flatMap(cardsOf).length +
      others().reduce((sum, each) => sum + (isBlank(each) ? 0 : typedCount(each) || 0), 0);
    const owner = ownerOf() ?? (form.described.direction === "clockwise" ? 1 : players - 1);
    const left = Math.max(players * hand_size - placed, 0);
    const share = Math.floor((left + blanks.length - 1 - blanks.indexOf(seat)) / blanks.length);
    const most = hand_size - (seat === owner ? cardsOf("table").length : 0);
    return Math.max(Math.min(share, most), 1);
  }

  function typedCount(seat) {
    const text = draft.counts[seat].normalize("NFKC").trim();
    return /^\d{1,3}$/.test(text) ? Number(text) : NaN;
  }

  async function advise() {
    changed();
    const counts = others().map((seat) => {
      return draft.counts[seat]?.trim() ? typedCount(seat) : usualCount(seat);
    });
    const request = {
      ...Object.fromEntries(Object.keys(labels()).map((name) => [name, cardsOf(name)])),
      rules: draft.rules,
      counts,
      owner: ownerOf(),
      is_opening: isOpening(),
      coach: settings.adviser,
    };
    const asked = AbortSignal.any([signal, (question = new AbortController()).signal]);
    progress = 0;
    redraw();
    try {
      if (counts.includes(NaN)) throw new Refusal("a count must be a whole number", 400);
      const found = await follow("position", request, asked, (share) => {
        progress = share;
        redraw();
      });
      if (found) advice = found;
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 400)) throw error;
      if (!asked.aborted) fault = error;
    } finally {
      if (!asked.aborted) progress = null;
    }
    redraw();
    if (!asked.aborted) find(".advice").scrollIntoView({ block: "nearest" });
  }

  function toggle(card) {
    const wasHere = draft[pile].includes(card);
    for (const name in labels()) draft[name] = draft[name].filter((each) => each !== card);
    if (!wasHere) draft[pile].push(card);
    changed();
  }

  function picker() {
    const cell = (card) => {
      const where = Object.keys(labels()).find((name) => draft[name].includes(card));
      const rows = [...form.described.suit_order].reverse();
      const isJoker = suitOf(card) === "X";
      const [suit, rank] = isJoker
        ? [4, Number(card[1]) - 1]
        : [rows.indexOf(card[1]), RANKS.indexOf(card[0])];
      return h("button.choice", {
        key: card,
        type: "button",
        class: [`suit-${suitOf(card)}`, where && `in-${where}`],
        style: `--row: ${suit + 1}; --column: ${rank + 1}`,
        "data-card": card,
        "aria-label": where ? t("{0}: {1}", cardName(card), labels()[where]) : cardName(card),
        "aria-pressed": where === pile,
        onclick: () => toggle(card),
      }, [rankOf(card), shape(suitOf(card))]);
    };
    return h("div.picker", deck().map(cell));
  }

  function piles() {
    const row = ([name, label]) => {
      const onchange = () => {
        pile = name;
        redraw();
      };
      return h("label.pile-row", { class: `in-${name}` }, [
        h("input", { type: "radio", name: "pile", checked: pile === name, onchange }),
        h("b", `${label} (${cardsOf(name).length})`),
      ]);
    };
    return h("fieldset.piles", [
      h("legend", t("Choose a pile, then its cards.")),
      Object.entries(labels()).map(row),
    ]);
  }

  function seats() {
    const count = (seat) => {
      const change = (text) => set("counts")(Object.assign([...draft.counts], { [seat]: text }));
      const attributes = { inputmode: "numeric", maxlength: 3, placeholder: usualCount(seat) };
      return ui.field(nameOfSeat(seat), ui.input(draft.counts[seat] ?? "", change, attributes));
    };
    const owners = [["", t("The player before you")], ...others().map((n) => [n, nameOfSeat(n)])];
    return [
      !isOpening() && h("fieldset", [
        h("legend", t("How many cards do the others hold?")),
        h("div.per-seat", others().reverse().map(count)),
      ]),
      cardsOf("table").length > 0 &&
      ui.field(
        t("Who played the cards to beat?"),
        ui.select(owners, ownerOf() ?? "", set("owner")),
      ),
      !cardsOf("table").length && !cardsOf("gone").length &&
      ui.checkbox(
        t("I hold the lowest card, and open the hand"),
        draft.is_opening,
        set("is_opening"),
      ),
    ];
  }

  function faultInWords() {
    const named = ui.errorText(fault).replace(/<(\d)>/g, (_, seat) => nameOfSeat(Number(seat)));
    return withSuitSigns(named);
  }

  function clear() {
    Object.assign(draft, blank());
    pile = "hand";
    changed();
  }

  async function load() {
    await form.check();
    if (form.described) return;
    // The deck cannot be drawn without valid rules.
    draft.rules = USUAL_RULES;
    await form.check();
  }

  const title = () => t("Position");
  const view = () =>
    h("div.editor.stack", [
      h("h1", title()),
      h("div.columns", [
        h("section.panel.stack", [
          piles(),
          picker(),
          seats(),
          h("div.row", [
            ui.primary(t("Get advice"), () => ui.attempt(advise), {
              disabled: !cardsOf("hand").length || form.faults.length > 0,
            }),
            ui.button(t("Clear"), clear),
          ]),
        ]),
        h("div.stack", [
          h("section.panel.stack.advice", { "aria-live": "polite" }, [
            h("h2", t("Advice")),
            fault && h("div.faults", { role: "alert" }, [h("p", faultInWords())]),
            progress !== null && progressBar(progress),
            advice && alternatives(advice.moves, advice.split_now),
            !fault && !advice && progress === null &&
            h("p.note", t("It is your turn. Cards that you do not place may be in any hand.")),
          ]),
          h("section.panel.stack", [h("h2", t("Rules")), form.view(["players"])]),
        ]),
      ]),
    ]);
  return { load, title, view };
}
