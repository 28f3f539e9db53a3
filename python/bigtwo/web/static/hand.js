// The person's own cards: their order and groups, and picking them by pointer or by keys.

import { cardName, face, RANKS, suitOf } from "./cards.js";
import { find, h, redraw, speak } from "./dom.js";
import { Drag, groupsOf, keepGroups, moved } from "./groups.js";
import { changeSettings, keep, recall, settings } from "./storage.js";
import { t } from "./text.js";

export class Hand {
  #changed;
  #state;
  #cursor = null;
  #drag = null;
  picked = [];

  constructor(changed) {
    this.#changed = changed;
  }

  /** In the order shown. */
  get cards() {
    return this.#groups.flat();
  }

  get isGrouped() {
    return this.#groups.length > 1;
  }

  get isDragging() {
    return Boolean(this.#drag?.offset);
  }

  get #sorted() {
    const { cards, rules, phase } = this.#state;
    if (!cards || ["ended", "halve"].includes(phase)) return [];
    const place = (card) => `${rules.suit_order}X`.indexOf(suitOf(card));
    return settings.bySuit ? cards.toSorted((a, b) => place(a) - place(b)) : cards;
  }

  /** Played cards keep their places here, for an undo. Cards that are new come last. */
  get #arranged() {
    const groups = groupsOf(this.#deal);
    return [...groups, this.#sorted.filter((card) => !groups.flat().includes(card))];
  }

  get #groups() {
    const held = this.#sorted;
    return this.#arranged.map((group) => group.filter((card) => held.includes(card)))
      .filter((group) => group.length);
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

  /** Switches between sorting by rank and by suit, within each group. */
  changeOrder() {
    changeSettings({ bySuit: !settings.bySuit });
    const order = this.#sorted;
    const sorted = (group) => group.toSorted((a, b) => order.indexOf(a) - order.indexOf(b));
    keepGroups(this.#deal, this.isGrouped ? this.#arranged.map(sorted) : []);
    redraw();
  }

  /** The picked cards become a group. With none picked, the groups are undone. */
  group() {
    if (this.picked.length) this.#move(this.#pickedInOrder, {});
    else keepGroups(this.#deal, []);
    redraw();
  }

  /** Replaces the person's own groups. */
  arrange(groups) {
    keepGroups(this.#deal, groups);
    redraw();
  }

  /** Handles a key, and returns whether it was used. */
  obey(key) {
    const { cards } = this;
    const rank = { 0: "T", 1: "T" }[key] ?? key.toUpperCase();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!cards.length) return false;
    if (key === "Escape") this.pick([]);
    else if (rank === "S") this.changeOrder();
    else if (rank === "G") this.group();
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

  /** Focuses the hand, so that Enter plays whichever button was used last. */
  focus() {
    find(".hand [tabindex='0']")?.focus();
  }

  view() {
    const groups = this.#groups;
    const cards = groups.flat();
    const { playable, may_pass } = this.#state;
    const cursor = cards.includes(this.#cursor) ? this.#cursor : cards[0];
    const { offset, target, cards: dragged } = this.#drag ?? {};
    const slot = (card) =>
      h("button.slot", {
        key: card,
        type: "button",
        class: [
          this.picked.includes(card) && "raised",
          may_pass && !playable.includes(card) && "idle",
          offset && dragged.includes(card) && "dragged",
          target?.card === card && (target.after ? "drop-after" : "drop-before"),
        ],
        style: `--index: ${cards.indexOf(card)}`,
        tabindex: card === cursor ? 0 : -1,
        "data-card": card,
        "aria-label": cardName(card),
        "aria-pressed": this.picked.includes(card),
        onpointerdown: (event) => this.#press(event, card),
        // A click by the keyboard has no detail.
        onclick: (event) => event.detail && this.#drag?.hasMoved || this.#toggle(card),
      }, [face(card)]);
    const groupView = (group) =>
      h("div.fan", { style: `--cards: ${group.length}` }, group.map(slot));
    return cards.length > 0 && h("div.hand", {
      key: this.#deal,
      class: groupsOf(this.#deal).length > 0 && "arranged",
      role: "toolbar",
      "aria-label": t("Your cards"),
      style: offset && `--drag: ${offset.x}px, ${offset.y}px`,
    }, groups.map(groupView));
  }

  get #pickedInOrder() {
    return this.cards.filter((card) => this.picked.includes(card));
  }

  /** A picked card takes the other picked cards along. */
  #press(event, card) {
    if (event.button || !event.isPrimary) return;
    const [deal, cards] = [this.#deal, this.picked.includes(card) ? this.#pickedInOrder : [card]];
    this.#drag = new Drag(
      event,
      cards,
      (target) => deal === this.#deal && this.#move(cards, target),
    );
  }

  #move(cards, target) {
    keepGroups(this.#deal, moved(this.#arranged, cards, target));
    if (this.picked.includes(cards[0])) this.pick([]);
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

  /** Picks one more card of that rank. If all are picked, it puts them back. */
  #pickRank(rank) {
    const ofRank = this.cards.filter((card) => card[0] === rank);
    const next = ofRank.find((card) => !this.picked.includes(card));
    if (next) this.#toggle(next);
    else if (ofRank.length) this.pick(this.picked.filter((card) => card[0] !== rank));
    else speak(t("You have no such card."));
  }
}
