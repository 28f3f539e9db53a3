// Estimates as text, with no more digits than their errors support. The library does the same.

import { percent, signed } from "./text.js";

const PLUS_MINUS = "\u00a0±\u00a0";

/** Decimal places down to the error's first digit, at most 2. With no error, 1. */
export function decimals(error) {
  if (error < 1e-9) return 1;
  return error >= 0.95 ? 0 : error >= 0.095 ? 1 : 2;
}

export const rounded = (value, error) => value.toFixed(decimals(error));

export const signedEstimate = (value, error) => signed(value, decimals(error));

/** Such as " ± 0.3". An error too small to show is left out. */
export const margin = (error) =>
  Number(rounded(error, error)) ? `${PLUS_MINUS}${rounded(error, error)}` : "";

export const chanceMargin = (error) =>
  error >= 0.005 ? `${PLUS_MINUS}${Math.round(error * 100)}` : "";

export const chance = (share, error) => percent(share) + chanceMargin(error);

/** The sum of independent losses, each with its error. */
export function totalOf(parts) {
  return {
    loss: parts.reduce((sum, { loss }) => sum + loss, 0),
    error: Math.sqrt(parts.reduce((sum, { error }) => sum + error ** 2, 0)),
  };
}
