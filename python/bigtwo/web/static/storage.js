// What the browser remembers, so that a reload loses nothing.

import { catalog } from "./api.js";

export function recall(name, usual, storage = localStorage) {
  return { ...usual, ...JSON.parse(storage.getItem(`bigtwo.${name}`)) };
}

export function keep(name, value, storage = localStorage) {
  storage.setItem(`bigtwo.${name}`, JSON.stringify(value));
}

const spoken = navigator.languages.map((tag) => tag.slice(0, 2));
const language = spoken.find((tag) => ["en", "zh", "ja"].includes(tag)) ?? "en";

export const settings = recall("settings", {
  language: language === "zh" ? "zh-Hant" : language,
  theme: "system",
  pace: "calm",
  coach: catalog.coaches[0],
  letterKeys: true,
  fourColours: false,
  autoPass: false,
  bySuit: false,
  panel: "moves",
});

// The server may have been started with other players last time.
if (!catalog.coaches.includes(settings.coach)) settings.coach = catalog.coaches[0];

export function changeSettings(changes) {
  keep("settings", Object.assign(settings, changes));
}
