// Controls, the dialog and the notice of a refusal, which all screens share.

import { Refusal } from "./api.js";
import { h, redraw } from "./dom.js";
import { capitalized, fromEngine, t } from "./text.js";

export function button(label, onclick, attributes = {}) {
  return h("button.button", { type: "button", onclick, ...attributes }, [label]);
}

export const primary = (label, onclick, attributes = {}) =>
  button(label, onclick, { class: "primary", ...attributes });

export const link = (label, href, attributes = {}) => h("a.button", { href, ...attributes }, label);

export const field = (label, control) => h("label.field", [h("span", [label]), control]);

/** `options` are pairs of a value and its label. */
export function select(options, value, change, attributes = {}) {
  const onchange = (event) => change(event.target.value);
  return h("select", { value: String(value), onchange, ...attributes }, [
    options.map(([each, label]) => h("option", { key: each, value: String(each) }, label)),
  ]);
}

export function input(value, change, attributes = {}) {
  const oninput = (event) => change(event.target.value);
  return h("input", { type: "text", autocomplete: "off", value, oninput, ...attributes });
}

export function checkbox(label, checked, change) {
  const onchange = (event) => change(event.target.checked);
  return h("label.check", [h("input", { type: "checkbox", checked, onchange }), label]);
}

/** Any number of `options` may be ticked. */
export function checkboxes(legend, options, chosen, change) {
  const toggled = (value, isOn) =>
    options.map(([each]) => each).filter((each) => each === value ? isOn : chosen.includes(each));
  return h("fieldset.checks", [
    h("legend", legend),
    options.map(([value, label]) => {
      return checkbox(label, chosen.includes(value), (isOn) => change(toggled(value, isOn)));
    }),
  ]);
}

export function fileButton(label, accept, open) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    // So that the same file, once mended, can be picked again.
    target.value = "";
    if (file) attempt(() => open(file));
  };
  return h("label.button", [label, h("input.unseen", { type: "file", accept, onchange })]);
}

export const errorText = (error) => capitalized(fromEngine(error.message));

let failure = null;

/** Runs the action, shows any refusal, and redraws. */
export async function attempt(action) {
  failure = null;
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    failure = error;
  }
  redraw();
}

export const clearNotice = () => attempt(() => {});

export function notice() {
  return h("div.notices", { role: "alert" }, [
    failure && h("div.notice", [h("p", errorText(failure)), button(t("Close"), clearNotice)]),
  ]);
}

let describeDialog = null;

/** `describe` gives the title and then the contents. */
export function openDialog(describe) {
  describeDialog = describe;
  redraw();
  document.querySelector("dialog").showModal();
}

export const closeDialog = () => document.querySelector("dialog")?.close();

export function dialog() {
  const [title, ...contents] = describeDialog?.() ?? [];
  const onclick = (event) => event.target === event.currentTarget && closeDialog();
  return h("dialog", { "aria-labelledby": "dialog-title", onclick }, [
    title && h("div.stack", [
      h("div.spread", [h("h2", { id: "dialog-title" }, title), button(t("Close"), closeDialog)]),
      contents,
    ]),
  ]);
}

/** A handler for a button that closes the dialog and then acts. */
export const closing = (action) => () => {
  closeDialog();
  attempt(action);
};

export function confirmFirst(label, warning, action) {
  openDialog(() => [label, h("p", warning), h("div.row", [primary(label, closing(action))])]);
}
