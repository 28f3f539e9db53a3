// What a scoring may need to know of a hand beyond its counts. Each fact is text, as in a CSV sheet.

import { h } from "./dom.js";
import { nameOf, t } from "./text.js";
import { checkbox, checkboxes, field, input, select } from "./widgets.js";

const ONE_SEAT = ["liable", "starter", "loser"];
const SEATS = ["unplayed", "top_card", "quads", "straight_flushes", "missed_announcements"];
const EXAMPLES = { last_play: "2S 2H", unbeaten: "Ann: 9D 9C 9H 9S 3D" };
const NOBODY = "none";

export function blankFact(fact, players) {
  if (fact === "twos") return Array(players).fill(0).join(" ");
  return [...ONE_SEAT, ...SEATS].includes(fact) ? NOBODY : "";
}

export function factControl(fact, text, names, change) {
  const label = nameOf("fact", fact);
  const seats = names.map((name, seat) => [`seat ${seat}`, name]);
  const anySeat = [[NOBODY, "–"], ...seats];
  /** A control for each of the values that `separator` joins. */
  const each = (separator, blank, control) => {
    const values = names.map((_, index) => text.split(separator)[index] || blank);
    const setter = (index) => (value) => {
      change(values.with(index, value).filter((each) => each !== NOBODY).join(separator));
    };
    return h("fieldset", [
      h("legend", label),
      h("div.per-seat", values.map((value, index) => control(value, setter(index), index))),
    ]);
  };
  if (ONE_SEAT.includes(fact)) return field(label, select(anySeat, text, change));
  if (SEATS.includes(fact)) {
    return checkboxes(label, seats, text.split(", "), (on) => change(on.join(", ") || NOBODY));
  }
  switch (fact) {
    case "dragon":
      return checkbox(label, text === "yes", (isOn) => change(isOn ? "yes" : "no"));
    case "twos": {
      const counts = [..."01234"].map((count) => [count, count]);
      return each(" ", "0", (value, set, seat) => field(names[seat], select(counts, value, set)));
    }
    case "order":
      return each(", ", NOBODY, (value, set, place) => {
        return field(t("Place {0}", place + 1), select(anySeat, value, set));
      });
    case "cards":
      return each("/", "", (value, set, seat) => {
        return field(names[seat], input(value, set, { placeholder: "3D 10H", maxlength: 200 }));
      });
    default: {
      const placeholder = EXAMPLES[fact]?.replace("Ann", () => names[0]);
      return field(label, input(text, change, { placeholder, maxlength: 200 }));
    }
  }
}
