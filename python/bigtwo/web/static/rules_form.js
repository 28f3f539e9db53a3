// Choosing a table's rules. The server checks them, and puts them into words.

import { ask, catalog, Refusal } from "./api.js";
import { withSuitSigns } from "./cards.js";
import { h, redraw } from "./dom.js";
import { capitalized, fromEngine, nameOf, t } from "./text.js";
import { attempt, button, checkbox, checkboxes, field, input, select } from "./widgets.js";

export const USUAL_RULES = { preset: "standard", options: {}, drawn: [] };

const ALWAYS_SHOWN = ["players", "match.hands"];
const OPTION_NAMES = new Set(catalog.options.map(({ name }) => name));

export function rulesInWords({ words }) {
  return h("div.words", [
    Object.entries(words).map(([topic, sentences]) => [
      h("h3", fromEngine(topic)),
      h("ul.points", sentences.map((each) => h("li", withSuitSigns(fromEngine(each))))),
    ]),
  ]);
}

/** An error in the rules, with the form's labels in place of option names and values. */
export function faultInWords(fault) {
  const sentence = fromEngine(fault);
  let option;
  return sentence.replace(/'(\w+)'|[a-z][\w.]*\w/g, (word, value, place) => {
    if (value === "unset") return t("left empty");
    if (value) return /^[a-z]/.test(value) ? t("“{0}”", nameOf(option, value)) : word;
    // A plain word such as "players" is an option only as the subject, or before a value.
    const isOption = !place || /[_.]/.test(word) || sentence.startsWith(" '", place + word.length);
    if (!isOption || !OPTION_NAMES.has(word)) return word;
    option = word;
    return t("“{0}”", nameOf("option", word));
  });
}

/** It edits `draft.rules`, and calls `changed` after each edit. */
export class RulesForm {
  #draft;
  #changed;
  #categories = catalog.categories;
  #latest;
  described = null;
  faults = [];

  constructor(draft, changed) {
    this.#draft = draft;
    this.#changed = changed;
  }

  get #preset() {
    return catalog.presets.find(({ name }) => name === this.#draft.rules.preset);
  }

  get players() {
    return Number(this.#text("players"));
  }

  async check() {
    const asked = this.#latest = ask("rules", { rules: this.#draft.rules });
    try {
      const described = await asked;
      if (asked === this.#latest) Object.assign(this, { described, faults: [] });
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 400)) throw error;
      if (asked === this.#latest) this.faults = error.message.split("; ");
    }
  }

  view(atTop = ALWAYS_SHOWN) {
    const { preset, options, drawn } = this.#draft.rules;
    const presets = catalog.presets.map(({ name }) => [name, nameOf("preset", name)]);
    const changes = Object.keys(options).filter((name) => !ALWAYS_SHOWN.includes(name)).length;
    const shown = catalog.options.filter(({ name }) => atTop.includes(name));
    return [
      field(t("Game"), select(presets, preset, (name) => this.#choosePreset(name))),
      h("p.note", withSuitSigns(fromEngine(this.#preset.summary))),
      h("div.fields", shown.map((option) => this.#control(option))),
      h(
        "div.faults.sticky",
        { role: "alert" },
        this.faults.map((each) => h("p", capitalized(faultInWords(each)))),
      ),
      h("details", [
        h("summary", changes ? t("Options ({0} changed)", changes) : t("Options")),
        h("div.stack", [
          this.#allOptions(),
          h("div.row", [button(t("Back to the preset"), () => this.#choosePreset(preset))]),
        ]),
      ]),
      h("details", { open: drawn.length > 0 || null }, [
        h("summary", t("House rules")),
        h("div.stack", this.#houseRules()),
      ]),
    ];
  }

  #allOptions() {
    const options = catalog.options.filter(({ name }) => !ALWAYS_SHOWN.includes(name));
    const sectionOf = (option) => option.name.includes(".") ? option.name.split(".")[0] : "play";
    return [...Map.groupBy(options, sectionOf)].map(([section, members]) => {
      const [switches, others] = [true, false].map((isSwitch) => {
        const fitting = members.filter(({ control }) => (control === "switch") === isSwitch);
        return h("div.fields", fitting.map((option) => this.#control(option)));
      });
      return [h("h3", nameOf("section", section)), switches, others];
    });
  }

  #houseRules() {
    const { drawn } = this.#draft.rules;
    const categories = catalog.categories.map((name) => [name, nameOf("section", name)]);
    return [
      checkboxes(t("Draw from"), categories, this.#categories, (chosen) => {
        this.#categories = chosen;
        redraw();
      }),
      h("ul.drawn", { "aria-live": "polite" }, [
        drawn.map((rule) => {
          return h("li.spread", { key: rule.description }, [
            fromEngine(rule.description),
            rule === drawn.at(-1) && button(t("Remove"), () => this.#takeBackHouseRule()),
          ]);
        }),
      ]),
      h("div.row", [button(t("Draw a house rule"), () => attempt(() => this.#drawHouseRule()))]),
    ];
  }

  async #drawHouseRule() {
    const { rules } = this.#draft;
    const { description, options } = await ask("house-rule", {
      rules,
      categories: this.#categories,
    });
    const before = Object.fromEntries(Object.keys(options).map((name) => [name, this.#text(name)]));
    this.#set(options, [...rules.drawn, { description, before }]);
  }

  #takeBackHouseRule() {
    const { drawn } = this.#draft.rules;
    this.#set(drawn.at(-1).before, drawn.slice(0, -1));
  }

  #control({ name, control, values, low, high }) {
    const label = nameOf("option", name);
    const text = this.#text(name);
    // A house rule whose option is set by hand no longer holds as it was drawn.
    const others = this.#draft.rules.drawn.filter(({ before }) => !(name in before));
    const set = (value) => this.#set({ [name]: String(value) }, others);
    const options = values?.map((value) => [value, nameOf(name, value)]);
    if (control === "switch") return checkbox(label, text === "true", set);
    if (control === "choice") return field(label, select(options, text, set));
    if (control === "choices") {
      return checkboxes(label, options, text.split(", "), (chosen) => set(chosen.join(", ")));
    }
    if (control === "text") return field(label, input(text, set, { maxlength: 200 }));
    if (high - low < 4) {
      const numbers = Array.from({ length: high - low + 1 }, (_, index) => String(low + index));
      return field(label, select(numbers.map((each) => [each, each]), text, set));
    }
    const placeholder = name.startsWith("match.") ? t("None") : t("As usual");
    return field(label, input(text, set, { inputmode: "numeric", maxlength: 9, placeholder }));
  }

  #text(name) {
    return this.#draft.rules.options[name] ?? this.#preset.options[name];
  }

  #choosePreset(preset) {
    const hands = this.#text("match.hands");
    this.#draft.rules = { ...USUAL_RULES, preset };
    this.#set({ "match.hands": hands }, []);
  }

  #set(changes, drawn) {
    const all = Object.entries({ ...this.#draft.rules.options, ...changes });
    const options = all.filter(([name, text]) => text !== this.#preset.options[name]);
    this.#draft.rules = { ...this.#draft.rules, options: Object.fromEntries(options), drawn };
    this.#changed();
    redraw();
    attempt(() => this.check());
  }
}
