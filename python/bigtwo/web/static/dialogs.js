// The settings and the help.

import { catalog } from "./api.js";
import { chips } from "./cards.js";
import { h, redraw } from "./dom.js";
import { changeSettings, settings } from "./storage.js";
import { LANGUAGES, nameOf, t } from "./text.js";
import { checkbox, field, openDialog, select } from "./widgets.js";

const EXAMPLES = {
  single: "9H",
  pair: "JD JS",
  triple: "6C 6H 6S",
  straight: "4S 5D 6H 7C 8D",
  flush: "3H 7H 9H JH KH",
  full_house: "5C 5S QD QC QH",
  quads: "4D 8D 8C 8H 8S",
  straight_flush: "6S 7S 8S 9S TS",
};

const setter = (name) => (value) => {
  changeSettings({ [name]: value });
  redraw();
  dispatchEvent(new Event("settingschange"));
};

export function languageField() {
  const options = Object.entries(LANGUAGES);
  return field(t("Language"), select(options, settings.language, setter("language")));
}

export function showSettings() {
  const choice = (label, name, values, group = name) => {
    const options = values.map((value) => [value, nameOf(group, value)]);
    return field(label, select(options, settings[name], setter(name)));
  };
  openDialog(() => [
    t("Settings"),
    languageField(),
    h("p.note", t("The Chinese and Japanese translations are model-written.")),
    choice(t("Colours"), "theme", ["system", "light", "dark"]),
    choice(t("Pace of the bots"), "pace", ["slow", "calm", "quick"]),
    choice(t("Coach, for hints and reviews"), "adviser", catalog.coaches, "bot"),
    checkbox(t("Letters and digits as shortcuts"), settings.letterKeys, setter("letterKeys")),
    checkbox(t("A colour for each suit"), settings.fourColours, setter("fourColours")),
    checkbox(t("Pass for me when I have no play"), settings.autoPass, setter("autoPass")),
  ]);
}

export function showHelp() {
  const terms = (pairs) =>
    h("dl.terms", pairs.map(([term, meaning]) => [h("dt", [term]), h("dd", [meaning])]));
  const keys = (...names) => names.map((name) => h("kbd", name));
  openDialog(() => [
    t("How to play"),
    h("ul.points", [
      h("li", t("Be the first to get rid of your cards. Those left in your hand cost points.")),
      h("li", t("The 3 is the lowest rank, and the 2 the highest, above the ace.")),
      h("li", t("On your turn, beat the play on the table with as many cards, or pass.")),
      h("li", t("When all the others pass, you lead with any play that you like.")),
    ]),
    h("h3", t("The usual plays")),
    terms(
      Object.entries(EXAMPLES).map(([kind, cards]) => [
        nameOf("kind", kind),
        chips(cards.split(" ")),
      ]),
    ),
    h("p.note", t("Tables differ. Yours is spelled out under Rules, with the table.")),
    h("p.note", t("Drag your cards to put them in order, or into groups.")),
    h("h3", t("Keys")),
    terms([
      [keys("←", "→"), t("Move along your cards")],
      [keys("Space"), t("Pick a card, or put it back")],
      [keys("2–9", "T", "J", "Q", "K", "A"), t("Pick a card of that rank")],
      [keys("Enter"), t("Play the picked cards")],
      [keys("Esc"), t("Put them all back")],
      [keys("P"), t("Pass")],
      [keys("H"), t("Hint")],
      [keys("U"), t("Undo")],
      [keys("G"), t("Group the picked cards, or undo all groups")],
      [keys("S"), t("Sort by rank or by suit")],
    ]),
  ]);
}
