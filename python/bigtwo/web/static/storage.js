// What the browser remembers, so that a reload loses nothing.

import { catalog } from "./api.js";

export function recall(name, usual, storage = localStorage) {
  return { ...usual, ...JSON.parse(storage.getItem(`bigtwo.${name}`)) };
}

export function keep(name, value, storage = localStorage) {
  storage.setItem(`bigtwo.${name}`, JSON.stringify(value));
}

/** The page's language for a tag such as "zh-TW" or "en-GB", if it has one. */
function languageFor(tag) {
  const { language, script } = new Intl.Locale(tag).maximize();
  return language === "zh" ? `zh-${script}` : ["en", "ja"].find((each) => each === language);
}

export const settings = recall("settings", {
  language: navigator.languages.map(languageFor).find(Boolean) ?? "en",
  theme: "system",
  pace: "calm",
  adviser: catalog.coaches[0],
  letterKeys: true,
  fourColours: false,
  autoPass: false,
  bySuit: false,
  panel: "moves",
  openHands: false,
});

// The server may have been started with other players last time.
if (!catalog.coaches.includes(settings.adviser)) settings.adviser = catalog.coaches[0];

export function changeSettings(changes) {
  keep("settings", Object.assign(settings, changes));
}
