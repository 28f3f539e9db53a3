// A match in play: its state from the server, the person's choices, and the pace of the bots.

import { ask, download, fetchFile, follow } from "./api.js";
import { cardNames } from "./cards.js";
import { controls, prompt } from "./controls.js";
import { find, forgetSpoken, h, redraw, speak } from "./dom.js";
import { felt } from "./felt.js";
import { Hand } from "./hand.js";
import { openRecord } from "./home.js";
import { eventInWords, sidePanel } from "./panels.js";
import { namesAt } from "./seats.js";
import { settings } from "./storage.js";
import { t } from "./text.js";
import { attempt, button, closing, link, openDialog, primary } from "./widgets.js";

const PAUSES = { slow: 1700, calm: 850, quick: 200 };
const RETRY_PAUSE = 1500;

class Table {
  #path;
  #signal;
  #timer;
  #turn = new AbortController();
  #queue = Promise.resolve();
  #checking = Promise.resolve();
  state;
  hand = new Hand(() => this.#pickChanged());
  /** What the server says of the picked cards. */
  verdict = null;
  hint = null;
  /** How much of a hint is done, while one is awaited. */
  progress = null;
  /** The seat at the bottom of the screen. */
  bottom;

  constructor(id, signal) {
    this.#path = `tables/${id}`;
    this.#signal = signal;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    addEventListener("settingschange", () => this.#goOn(), { signal });
  }

  get names() {
    return namesAt(this.state);
  }

  async load() {
    this.#show(await ask(this.#path));
  }

  /** Queues an action, which is dropped if the position has changed: a double click acts once. */
  act(action, fields = {}) {
    const { version } = this.state;
    clearTimeout(this.#timer);
    this.#queue = this.#queue.then(() => {
      const latest = this.state.version;
      const holdsAnyway = ["undo", "close"].includes(action);
      if (version !== latest && !holdsAnyway) return;
      return attempt(() => this.#send({ action, version: latest, ...fields }));
    });
    return this.#queue;
  }

  async play(announce = true) {
    const { picked } = this.hand;
    if (!picked.length) return;
    if (this.state.phase === "give_back") return this.act("choose", { cards: picked.join(" ") });
    const hasSeenVerdict = this.verdict !== null;
    await this.#checking;
    const { move, risks_liability } = this.verdict ?? {};
    if (move && picked === this.hand.picked && (hasSeenVerdict || !risks_liability)) {
      await this.act("choose", { cards: move.cards.join(" "), announce });
    }
  }

  /** Passes. If that is illegal or risks liability, the first press only shows the reason. */
  pass() {
    const verdict = this.state.pass_verdict;
    if (!verdict) return;
    const needsWarning = verdict.risks_liability && this.verdict !== verdict;
    if (verdict.move && !needsWarning) return this.act("choose", { cards: "pass" });
    this.hand.pick([]);
    this.verdict = verdict;
    redraw();
  }

  async askForHint() {
    if (this.progress !== null || !["move", "give_back", "halve"].includes(this.state.phase)) {
      return;
    }
    const signal = AbortSignal.any([this.#signal, this.#turn.signal]);
    const showProgress = (share) => {
      this.progress = share;
      redraw();
    };
    showProgress(0);
    await attempt(async () => {
      const asking = follow(
        `${this.#path}/hint`,
        { coach: settings.adviser, version: this.state.version },
        signal,
        showProgress,
      );
      const hint = await this.#ofThisTurn(asking).finally(() => {
        if (!signal.aborted) this.progress = null;
      });
      if (hint === null) return;
      if (typeof hint !== "number") this.hand.pick(hint.move?.cards ?? hint);
      this.hint = hint;
    });
  }

  undo() {
    if (this.state.can_undo) this.act("undo");
  }

  save() {
    const saveRecord = () => download("jsonl", `${this.#path}/record`);
    if (this.state.is_over || this.state.phase === "closed") return attempt(saveRecord);
    const stopAndSave = async () => {
      await this.act("close");
      await saveRecord();
    };
    openDialog(() => [
      t("Save"),
      h("p", t("Every move is kept for you anyway. A file is for sharing, or for other programs.")),
      h("p", t("A match’s record shows every card, so saving it stops play at this table.")),
      h("p", t("Open the record to go on from the same turn.")),
      h("div.row", [
        primary(t("Stop and save the match"), closing(stopAndSave)),
        button(t("Save only the finished hands"), closing(saveRecord), {
          disabled: !this.state.sheet.rows.length,
        }),
      ]),
    ]);
  }

  async reopen() {
    const { bots, is_practice } = this.state;
    await openRecord(await fetchFile(`${this.#path}/record`), { bots, is_practice });
  }

  onkeydown(event) {
    const { key, target } = event;
    const isOnControl = target.closest("a, button:not(.slot), summary");
    const action = {
      enter: isOnControl ? null : () => find(".actions .primary")?.click(),
      p: () => this.pass(),
      h: () => this.askForHint().then(() => this.hand.focus()),
      u: () => this.undo(),
    }[key.toLowerCase()];
    if (action && !event.repeat) action();
    if (action || this.hand.obey(key)) event.preventDefault();
  }

  async #send(request) {
    try {
      this.#show(await ask(`${this.#path}/actions`, request));
    } catch (error) {
      if (error.status === 0) this.#awaitServer();
      // Another tab has moved on: catch up with it.
      if (error.status !== 409) throw error;
      await this.load();
    }
  }

  /** The answer to a question about this turn, or null if the turn has passed meanwhile. */
  async #ofThisTurn(answer) {
    try {
      return await answer;
    } catch (error) {
      if (error.status !== 409) throw error;
      await this.load();
      return null;
    }
  }

  /** The server keeps the table, so play goes on once it has been started again. */
  #awaitServer() {
    if (this.#signal.aborted) return;
    const retry = () =>
      attempt(() =>
        this.load().catch((error) => {
          if (error.status === 0) this.#awaitServer();
          throw error;
        })
      );
    this.#timer = setTimeout(retry, RETRY_PAUSE);
  }

  #show(state) {
    if (this.#signal.aborted || state.version < this.state?.version) return;
    const before = this.state;
    this.state = state;
    this.#turn.abort();
    [this.#turn, this.progress] = [new AbortController(), null];
    const isPersonsTurn = state.bots[state.to_move] === null && state.phase !== "waiting";
    this.bottom = isPersonsTurn ? state.to_move : this.bottom ?? state.bots.indexOf(null);
    this.hint = null;
    this.hand.show(state);
    this.#tell(before);
    this.#goOn();
  }

  #tell(before) {
    const { events, hand, cards } = this.state;
    if (before?.viewer !== this.state.viewer) forgetSpoken();
    const told = before?.hand === hand ? before.events.length : 0;
    for (const event of events.slice(told).slice(-8)) {
      const line = eventInWords(event, this.names);
      if (line) speak(line.text + (line.cards?.length ? ` ${cardNames(line.cards)}` : ""));
    }
    const areNew = cards?.length && (!before?.cards || before.hand !== hand);
    if (areNew) speak(t("{0}: {1}", t("Your cards"), cardNames(cards)));
  }

  #goOn() {
    clearTimeout(this.#timer);
    if (this.state.auto_pass !== settings.autoPass) {
      this.#timer = setTimeout(() => this.act("auto_pass", { on: settings.autoPass }));
    } else if (this.state.phase === "waiting") {
      this.#timer = setTimeout(() => this.act("step"), PAUSES[settings.pace]);
    }
  }

  #pickChanged() {
    const { picked } = this.hand;
    this.hint = this.verdict = null;
    this.#checking = null;
    if (this.state.phase !== "move" || !picked.length) return;
    const checking = this.#checking = attempt(async () => {
      const verdict = await this.#ofThisTurn(
        ask(`${this.#path}/check`, { cards: picked.join(" "), version: this.state.version }),
      );
      if (checking === this.#checking) this.verdict = verdict;
    });
  }
}

export function tableScreen([id], signal) {
  const table = new Table(id, signal);
  const title = () => {
    const { hand, rules, is_single_hand } = table.state;
    if (is_single_hand) return t("One hand");
    return rules.hands ? t("Hand {0} of {1}", hand + 1, rules.hands) : t("Hand {0}", hand + 1);
  };
  const view = () =>
    h("div.play", [
      h("div.bar", [
        h("h1", title()),
        button(t("Save"), () => table.save(), { class: "quiet" }),
        link(t("New match"), "#/", { class: "quiet" }),
      ]),
      felt(table, [prompt(table), table.hand.view(), controls(table)]),
      sidePanel(table),
    ]);
  return { load: () => table.load(), title, view, onkeydown: (event) => table.onkeydown(event) };
}
