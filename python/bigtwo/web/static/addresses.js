// The addresses of the screens that other screens link to.

import { settings } from "./storage.js";

const seatAndCoach = (bots, seat, coach) =>
  `${seat ?? bots.indexOf(null)}/${encodeURIComponent(coach)}`;

export function reviewAddress({ id, bots = [] }, hand, seat, coach = settings.adviser) {
  return `#/review/${id}/${hand}/${seatAndCoach(bots, seat, coach)}`;
}

export function summaryAddress({ id, bots }, seat, coach = settings.adviser) {
  return `#/summary/${id}/${seatAndCoach(bots, seat, coach)}`;
}

export const retryAddress = ({ table, hand, turn }) => `#/retry/${table}/${hand}/${turn}`;

export function goToTable({ id }) {
  location.hash = `#/table/${id}`;
}
