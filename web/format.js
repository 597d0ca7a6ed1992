// Numbers and times as people read them.

const RELATIVE = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNIT_SECONDS = [['year', 31536000], ['month', 2592000], ['day', 86400], ['hour', 3600], ['minute', 60]];

/** @param {number} value */
export const number = (value) => value.toLocaleString('en');

/** @param {number} value */
export const compact = (value) => value.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 });

/** @param {number} value */
export const dollars = (value) => value.toLocaleString('en', { style: 'currency', currency: 'USD' });

/** @param {number} value @param {string} one */
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

/** @param {string} iso */
export const moment = (iso) => new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {string} iso */
export const clock = (iso) => new Date(iso).toLocaleTimeString(undefined, { timeStyle: 'short', hour12: false });

/** @param {string} iso */
export function ago(iso) {
  const seconds = (Date.parse(iso) - Date.now()) / 1000;
  const unit = UNIT_SECONDS.find(([, size]) => Math.abs(seconds) >= size);
  return unit ? RELATIVE.format(Math.trunc(seconds / unit[1]), unit[0]) : 'just now';
}

/** @param {string} id */
export const shortId = (id) => id.slice(0, 8);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
