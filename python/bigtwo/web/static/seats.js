// Where seats stand round the table, and what they are called.

import { nameOf, t } from "./text.js";

// Play goes anticlockwise from the seat at the bottom.
const PLACES = {
  2: ["south", "north"],
  3: ["south", "east", "west"],
  4: ["south", "east", "north", "west"],
};

export function placeOf(seat, bottom, players) {
  return PLACES[players][(seat - bottom + players) % players];
}

/**
 * The seat's name if it was given none. `bots` has null for a person. Chinese names a seat by
 * whether it plays before or after the person, so the direction counts.
 */
export function usualName(seat, bots, clockwise) {
  const people = bots.filter((bot) => bot === null).length;
  if (people !== 1) return t("Player {0}", seat + 1);
  if (bots[seat] === null) return t("You");
  return nameOf(clockwise ? "clockwise" : "place", placeOf(seat, bots.indexOf(null), bots.length));
}

export function namesAt({ names, bots, clockwise }) {
  return names ?? bots.map((_, seat) => usualName(seat, bots, clockwise));
}
