// The person's own cards: their order, and picking them by pointer or by keys.

import { cardName, face, RANKS, suitOf } from "./cards.js";
import { find, h, redraw, speak } from "./dom.js";
import { changeSettings, keep, recall, settings } from "./storage.js";
import { t } from "./text.js";

export class Hand {
  #changed;
  #state;
  #cursor = null;
  picked = [];

  constructor(changed) {
    this.#changed = changed;
  }

  get cards() {
    const { cards, rules, phase } = this.#state;
    if (!cards || ["ended", "halve"].includes(phase)) return [];
    const place = (card) => `${rules.suit_order}X`.indexOf(suitOf(card));
    return settings.bySuit ? cards.toSorted((a, b) => place(a) - place(b)) : cards;
  }

  /** Cards that were picked ahead of the turn, or before a reload, stay picked. */
  show(state) {
    const before = this.#state;
    this.#state = state;
    const { deal, picked } = recall("picked", { picked: [] }, sessionStorage);
    const hasMoved = before?.phase === "move" && before.events.length !== state.events.length;
    const stillHolds = deal === this.#deal && !hasMoved;
    this.pick(stillHolds ? picked.filter((card) => this.cards.includes(card)) : []);
  }

  pick(cards) {
    this.picked = this.#state.phase === "give_back" ? cards.slice(-1) : cards;
    keep("picked", { deal: this.#deal, picked: this.picked }, sessionStorage);
    this.#changed();
  }

  /** The play after the picked one among `plays`, or else the first. */
  pickNext(plays) {
    const isPicked = (cards) => String(cards.toSorted()) === String(this.picked.toSorted());
    this.pick(plays[(plays.findIndex(isPicked) + 1) % plays.length]);
    redraw();
  }

  changeOrder() {
    changeSettings({ bySuit: !settings.bySuit });
    redraw();
  }

  /** Whether the key meant something here. */
  obey(key) {
    const { cards } = this;
    const rank = { 0: "T", 1: "T" }[key] ?? key.toUpperCase();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!cards.length) return false;
    if (key === "Escape") this.pick([]);
    else if ([...RANKS, "X"].includes(rank)) this.#pickRank(rank);
    else if (step) {
      const isOnCard = document.activeElement.matches(".hand .slot");
      const index = Math.max(cards.indexOf(this.#cursor), 0) + (isOnCard ? step : 0);
      this.#cursor = cards.at(index % cards.length);
    } else return false;
    redraw();
    this.focus();
    return true;
  }

  /** So that Enter plays, whichever button was last used. */
  focus() {
    find(".hand [tabindex='0']")?.focus();
  }

  view() {
    const { cards } = this;
    const { playable, may_pass, id } = this.#state;
    const cursor = cards.includes(this.#cursor) ? this.#cursor : cards[0];
    const slot = (card, index) =>
      h("button.slot", {
        key: card,
        type: "button",
        class: [
          this.picked.includes(card) && "raised",
          may_pass && !playable.includes(card) && "idle",
        ],
        style: `--index: ${index}`,
        tabindex: card === cursor ? 0 : -1,
        "data-card": card,
        "aria-label": cardName(card),
        "aria-pressed": this.picked.includes(card),
        onclick: () => this.#toggle(card),
      }, [face(card)]);
    return cards.length > 0 && h("div.fan.hand", {
      key: `${id} ${this.#deal}`,
      role: "toolbar",
      "aria-label": t("Your cards"),
      style: `--cards: ${cards.length}`,
    }, cards.map(slot));
  }

  get #deal() {
    const { id, hand, viewer } = this.#state;
    return `${id} ${hand} ${viewer}`;
  }

  #toggle(card) {
    const others = this.picked.filter((each) => each !== card);
    this.#cursor = card;
    this.pick(this.picked.includes(card) ? others : [...others, card]);
    redraw();
  }

  /** One more of that rank or, when all are picked, none. */
  #pickRank(rank) {
    const ofRank = this.cards.filter((card) => card[0] === rank);
    const next = ofRank.find((card) => !this.picked.includes(card));
    if (next) this.#toggle(next);
    else if (ofRank.length) this.pick(this.picked.filter((card) => card[0] !== rank));
    else speak(t("You have no such card."));
  }
}
