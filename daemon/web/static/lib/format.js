// Writes numbers and times as people read them.

export const NONE = "–";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const dated = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const timed = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** @param {number | null} value */
export function count(value) {
  return value === null ? NONE : whole.format(value);
}

/** @param {number | null} value */
export function rating(value) {
  return value === null ? NONE : String(Math.round(value));
}

/** @param {number} value */
export function signed(value) {
  const rounded = Math.round(value);
  return rounded < 0 ? `−${count(-rounded)}` : `+${count(Math.abs(rounded))}`;
}

/**
 * Writes a change of rating as the daemon does. A match can be worth less than a point.
 * @param {number} value
 */
export function signedTenths(value) {
  return (value < 0 ? "−" : "+") + Number(Math.abs(value).toFixed(1));
}

/** @param {number | null} value From 0 to 1. */
export function share(value) {
  return value === null ? NONE : `${Math.round(value * 100)}%`;
}

/**
 * Rounds one side's chance so that the two sides' add up to 100%: a half goes to the favourite.
 * @param {number | null} value From 0 to 1.
 */
export function chance(value) {
  if (value === null) return NONE;
  const lead = Math.round(Number((Math.abs(value - 0.5) * 100).toFixed(6)));
  return `${50 + (value < 0.5 ? -lead : lead)}%`;
}

/**
 * Gives each count's share of their sum, rounded so that the shares add up to 100%.
 * @param {number[]} counts
 */
export function shares(counts) {
  const total = counts.reduce((sum, each) => sum + each, 0) || 1;
  let [counted, given] = [0, 0];
  return counts.map((each) => {
    counted += each;
    const part = Math.round((counted / total) * 100) - given;
    given += part;
    return `${part}%`;
  });
}

/**
 * Turns a name such as `all_queues` or `set-rating` into a label.
 * @param {string} name
 */
export function capitalised(name) {
  return name[0].toUpperCase() + name.slice(1).replace(/[_-]/g, " ");
}

/** @param {number | null} seconds */
export function duration(seconds) {
  if (seconds === null) return NONE;
  const total = Math.max(0, Math.round(seconds));
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(total / unit));
  if (days) return `${days}d ${hours % 24}h`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  return minutes ? `${minutes}m ${total % 60}s` : `${total}s`;
}

/** @param {number | null} time Unix seconds. */
export function date(time) {
  return time === null ? NONE : dated.format(time * 1000);
}

/**
 * Shows a time in the given zone, and names that zone.
 * @param {number | null} time Unix seconds.
 * @param {string} timeZone
 */
export function dateIn(time, timeZone) {
  if (time === null) return NONE;
  return new Date(time * 1000).toLocaleString(undefined, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
    timeZone,
  });
}

/** @param {number} time Unix seconds. */
export function clock(time) {
  return timed.format(time * 1000);
}
