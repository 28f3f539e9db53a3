// The first screen: a new match, the tables in play, and opening a record.

import { goToTable } from "./addresses.js";
import { ask, catalog, upload } from "./api.js";
import { fan } from "./cards.js";
import { languageField } from "./dialogs.js";
import { h, redraw } from "./dom.js";
import { deleteButton, gameOf } from "./history.js";
import { RulesForm, rulesInWords, USUAL_RULES } from "./rules_form.js";
import { namesAt, usualName } from "./seats.js";
import { keep, recall } from "./storage.js";
import { listed, nameOf, t } from "./text.js";
import * as ui from "./widgets.js";

/** Older tables are listed only in the history. */
const MOST_TABLES = 10;

export async function openRecord(file, choices = {}) {
  const answer = await upload("records", file, { name: file.name, ...choices });
  if (answer.id) return goToTable(answer);
  const numbers = Array.from({ length: answer.records }, (_, index) => [index + 1, `${index + 1}`]);
  let chosen = 1;
  ui.openDialog(() => [
    t("Open a record"),
    ui.field(
      t("This file holds {0} records. Which one?", answer.records),
      ui.select(numbers, chosen, (value) => chosen = Number(value)),
    ),
    h("div.row", [ui.primary(t("Open"), ui.closing(() => openRecord(file, { record: chosen })))]),
  ]);
}

export function homeScreen() {
  const draft = recall("match", {
    rules: USUAL_RULES,
    bots: [null, ...Array(3).fill(catalog.usual_bot)],
    names: ["", "", "", ""],
  });
  // The server may have been started with other players last time.
  draft.bots = draft.bots.map((bot) =>
    bot && (catalog.bots.includes(bot) ? bot : catalog.usual_bot)
  );
  const changed = () => keep("match", draft);
  const form = new RulesForm(draft, changed);
  const bots = () => draft.bots.slice(0, form.players);
  let tables = [];

  /** A seat's default name. If any name is typed, all are stored, so it must suit any direction. */
  function unnamed(seat) {
    const { direction } = form.described ?? {};
    if (direction === "alternate" && draft.names.some(Boolean)) return t("Player {0}", seat + 1);
    return usualName(seat, bots(), direction === "clockwise");
  }

  async function listTables() {
    tables = (await ask("tables")).tables.filter((each) => !each.is_over).slice(0, MOST_TABLES);
  }

  async function deal() {
    const given = draft.names.slice(0, form.players).map((name) => name.trim());
    const names = given.map((name, seat) => name || unnamed(seat));
    const request = { rules: draft.rules, bots: bots(), names: given.some(Boolean) ? names : null };
    goToTable(await ask("tables", request));
  }

  function seatRow(bot, seat) {
    const players = catalog.bots.map((name) => [name, t("Bot: {0}", nameOf("bot", name))]);
    const set = (list, value) => {
      list[seat] = value;
      changed();
      redraw();
    };
    return h("div.seat-row", [
      ui.input(draft.names[seat], (name) => set(draft.names, name), {
        placeholder: unnamed(seat),
        maxlength: 24,
        "aria-label": t("Name of player {0}", seat + 1),
      }),
      ui.select(
        [["", t("A person")], ...players],
        bot ?? "",
        (name) => set(draft.bots, name || null),
        { "aria-label": t("Who is player {0}", seat + 1) },
      ),
    ]);
  }

  function tableRow(table) {
    const hand = table.is_single_hand ? t("One hand") : t("Hand {0}", table.hand + 1);
    return h("li.spread", { key: table.id }, [
      h("a.open-table", { href: `#/table/${table.id}` }, [
        h("b", `${gameOf(table)} · ${hand}`),
        h("span.note", listed(namesAt(table))),
      ]),
      deleteButton(table.id, listTables),
    ]);
  }

  function view() {
    const people = bots().filter((bot) => bot === null).length;
    const canDeal = people > 0 && !form.faults.length;
    const dealButton = ui.primary(t("Deal"), () => ui.attempt(deal), { disabled: !canDeal });
    return h("div.home", [
      h("section.hero.cloth", [
        h("div.stack", [
          h("h1", t("Big Two")),
          h("p", t("Play by your table’s rules, then see which moves cost what.")),
          h("div.row", [
            dealButton,
            ui.fileButton(t("Open a record"), ".jsonl,.json,.txt", openRecord),
          ]),
        ]),
        fan(["2D", "2C", "2H", "2S"], { "aria-hidden": true }),
      ]),
      h("div.columns", [
        h("div.stack", [
          tables.length > 0 && h("section.panel.stack", [
            h("h2", t("Your tables")),
            h("ul.tables", tables.map(tableRow)),
          ]),
          h("section.panel.stack", [
            h("h2", t("New match")),
            form.view(),
            h("h3", t("Players")),
            bots().map(seatRow),
            h("p.note", { "aria-live": "polite" }, seatingNote(people)),
            h("div.row", [dealButton]),
          ]),
        ]),
        wordsPanel(form),
      ]),
      h("footer", [
        languageField(),
        h("p.note", t("The Chinese and Japanese translations are model-written.")),
      ]),
    ]);
  }

  const load = () => Promise.all([form.check(), listTables()]);
  return { load, view, title: () => t("New match") };
}

function seatingNote(people) {
  if (people === 0) return t("Leave one seat for a person.");
  if (people === 1) return t("The bots are listed from weakest to strongest.");
  return t("You will take turns at this screen, and each sees only their own cards.");
}

export function wordsPanel(form) {
  return h("section.panel.stack", [
    h("h2", t("The rules in words")),
    form.faults.length ? h("p.note", t("Mend the options first.")) : rulesInWords(form.described),
  ]);
}
