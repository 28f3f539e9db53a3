// The frame of the page, and which screen the address stands for.

import { shape } from "./cards.js";
import { showHelp, showSettings } from "./dialogs.js";
import { h, mount } from "./dom.js";
import { editorScreen } from "./editor.js";
import { historyScreen } from "./history.js";
import { homeScreen } from "./home.js";
import { retryScreen } from "./retry.js";
import { reviewScreen } from "./review.js";
import { scoreScreen } from "./score.js";
import { settings } from "./storage.js";
import { summaryScreen } from "./summary.js";
import { tableScreen } from "./table.js";
import { t } from "./text.js";
import { attempt, button, closeDialog, dialog, link, notice } from "./widgets.js";

// Each screen takes the rest of the address, and a signal that aborts when it is left. It returns
// `load`, `title`, `view` and perhaps `onkeydown`.
/** @type {Map<string, (address: any, signal: AbortSignal) => any>} */
const SCREENS = new Map(Object.entries({
  table: tableScreen,
  review: reviewScreen,
  summary: summaryScreen,
  history: historyScreen,
  retry: retryScreen,
  position: editorScreen,
  score: scoreScreen,
}));

let shown = null;
let visit = new AbortController();

function navigate() {
  const [name, ...rest] = location.hash.slice(2).split("/");
  visit.abort();
  const { signal } = visit = new AbortController();
  const screen = (SCREENS.get(name) ?? homeScreen)(rest.map(encodeURIComponent), signal);
  closeDialog();
  attempt(async () => {
    let loaded = { title: () => t("Nothing to show"), view: wayBack };
    try {
      await screen.load();
      loaded = screen;
    } finally {
      if (!signal.aborted) shown = { ...loaded, name, key: location.hash };
    }
  }).then(() => {
    if (signal.aborted) return;
    scrollTo(0, 0);
    document.querySelector("main").focus({ preventScroll: true });
  });
}

function wayBack() {
  return h("div.panel.stack.narrow", [
    h("h1", t("Nothing to show")),
    h("div.row", [link(t("New match"), "#/", { class: "primary" })]),
  ]);
}

function page() {
  const root = document.documentElement;
  root.lang = settings.language;
  root.dataset.theme = settings.theme;
  root.classList.toggle("four-colours", settings.fourColours);
  document.title = shown ? `${shown.title()} · ${t("Big Two")}` : t("Big Two");
  const tab = (label, href, isHere) => h("a", { href, "aria-current": isHere && "page" }, label);
  const tool = (label, sign, onclick) =>
    button([h("span.label", label), h("span.sign", [sign])], onclick, {
      class: "quiet",
      "aria-label": label,
    });
  return [
    h("header.top", [
      h("a.brand", { href: "#/", "aria-label": t("Big Two") }, [
        h("span.logo", ["2", shape("S")]),
        h("span.name", t("Big Two")),
      ]),
      h("nav", [
        tab(t("Tables"), "#/", !SCREENS.has(shown?.name)),
        tab(t("History"), "#/history", shown?.name === "history"),
        tab(t("Position"), "#/position", shown?.name === "position"),
        tab(t("Keep score"), "#/score", shown?.name === "score"),
      ]),
      tool(t("Help"), "?", showHelp),
      tool(t("Settings"), shape("gear"), showSettings),
    ]),
    h("main", { key: shown?.key, tabindex: -1 }, [shown?.view()]),
    notice(),
    dialog(),
  ];
}

function onkeydown(event) {
  const isShortcut = event.key?.length === 1;
  // Radio buttons have their own use for the arrows, but none for letters.
  const ownUse = isShortcut ? "input[type=text], select" : "input:not([type=checkbox]), select";
  if (event.ctrlKey || event.metaKey || event.altKey || !event.key) return;
  if (event.target.closest(ownUse) || document.querySelector("dialog").open) return;
  if (settings.letterKeys || !isShortcut) shown?.onkeydown?.(event);
}

addEventListener("keydown", onkeydown);
addEventListener("hashchange", navigate);
mount(page);
navigate();
