// The page in four languages. Each file in text/ maps English to the other three, in the order of
// LANGUAGES, except that names.json maps an identifier to all four.

import { settings } from "./storage.js";

export const LANGUAGES = {
  "en": "English",
  "zh-Hant": "繁體中文",
  "zh-Hans": "简体中文",
  "ja": "日本語",
};

const [PAGE, NAMES, ...OF_ENGINE] = await Promise.all(
  ["page", "names", "rules", "messages", "coach"].map(async (name) => {
    const response = await fetch(`/static/text/${name}.json`);
    return new Map(Object.entries(await response.json()));
  }),
);
const ENGINE = new Map(OF_ENGINE.flatMap((entries) => [...entries]));

// The longest first, since a short template may also match a longer template's sentence.
const TEMPLATES = [...ENGINE.keys()].filter((key) => key.includes("{0}"))
  .sort((a, b) => b.length - a.length)
  .map((key) => {
    const parts = key.split(/\{\d\}/).map((part) => part.replace(/[^\w ]/g, "\\$&"));
    return { key, pattern: new RegExp(`^${parts.join("(.+?)")}$`) };
  });

const column = () => Object.keys(LANGUAGES).indexOf(settings.language);
const filled = (text, values) => text.replace(/\{(\d)\}/g, (_, index) => values[index]);

/** The page's own text, with values for {0}, {1} and so on. */
export function t(english, ...values) {
  return filled(PAGE.get(english)?.[column() - 1] ?? english, values);
}

/** What people call an identifier, such as ("kind", "full_house") or ("bot", "expert"). */
export function nameOf(group, identifier) {
  // A player from the command line is called as it was typed there.
  if (identifier.includes(":")) return identifier;
  const names = NAMES.get(`${group} ${identifier}`) ?? NAMES.get(`any ${identifier}`);
  return names?.[column()] ?? capitalized(identifier.replaceAll("_", " "));
}

/** A sentence that the engine wrote in English. What has no translation stays as it is. */
export function fromEngine(english) {
  if (!column()) return english;
  if (ENGINE.has(english)) return ENGINE.get(english)[column() - 1];
  for (const { key, pattern } of TEMPLATES) {
    const values = pattern.exec(english)?.slice(1).map(listFromEngine);
    if (values) return filled(ENGINE.get(key)[column() - 1], values);
  }
  return english;
}

function listFromEngine(english) {
  const items = english.split(/(, | and | or )/);
  return items.map((item, index) => {
    if (index % 2 === 0) return fromEngine(item);
    return item === " or " ? t(" or ") : t(", ");
  }).join("");
}

/** Capitalizes the first letter, unless the text starts with a file name. */
export const capitalized = (text) =>
  text.replace(/^[a-z](?!\S*\.\w)/, (first) => first.toUpperCase());

export const listed = (items) => items.join(t(", "));

export function signed(number, digits = 0) {
  const text = Math.abs(number).toFixed(digits);
  return Number(text) === 0 ? text : `${number < 0 ? "−" : "+"}${text}`;
}

export const percent = (share) => `${Math.round(share * 100)}%`;

export const dateOf = (seconds, options) =>
  new Date(seconds * 1000).toLocaleString(settings.language, options);
