// Shows the locks, and offers to lift the very one that closes a queue.

import { actionButton } from "./dialog.js";
import { badge, card, muted, table } from "./parts.js";

/** @import { KitStatus, Lock, Status } from "../lib/types.js" */

const SCOPES = { type: "the type in every kit", kit: "the kit in every type", queue: "one queue" };

/** @param {Status} status */
export function lockBadge({ rotating, locked }) {
  if (rotating) return badge("Season rotating", "warn");
  return locked ? badge("Locked", "bad") : badge("Open", "good");
}

/** @param {KitStatus} kit */
export function kitBadge({ open, hosted, locked }) {
  if (!open) return badge("Closed");
  return [!hosted && badge("Closed: no arena", "warn"), " ", locked && badge("Locked", "bad")];
}

/** @param {Status} status */
export function lockAllButton({ rotating, locked }) {
  const offer = { label: locked ? "Unlock all" : "Lock all", about: "queues" };
  return !rotating && actionButton(locked ? "unlock" : "lock", { ...offer, given: { kit: null } });
}

/**
 * Locks a queue, or lifts a lock that closes it. The dialog names that lock.
 * @param {KitStatus} kit
 * @param {Status} status
 */
export function queueLockButton(kit, { locked, locks }) {
  const own = kit.queue_type ? `${kit.kit}:${kit.queue_type}` : kit.id;
  const key = kit.locked_by.find((each) => each !== own) ?? own;
  const lock = locks.find((each) => each.key === key);
  return !locked && lock && lockButton(lock);
}

/** @param {Status} status */
export function locksCard({ locks }) {
  const choices = locks
    .filter((lock) => !lock.locked)
    .map((lock) => ({ value: lock.key, text: fullName(lock) }));
  /** @type {import("./parts.js").Column<Lock>[]} */
  const columns = [
    { title: "Locked", cell: ({ name, scope }) => [name, muted(` (${SCOPES[scope]})`)] },
    { title: "", cell: lockButton, look: "number" },
  ];
  const holding = locks.filter((lock) => lock.locked);
  const offer = { about: "a type, a kit or a queue", choices: { kit: choices } };
  return card(
    "Locks",
    table(columns, holding, (lock) => lock.key, "No type, kit or single queue is locked."),
    choices.length > 0 && actionButton("lock", offer),
  );
}

/** @param {Lock} lock */
function lockButton(lock) {
  const offer = { about: fullName(lock), given: { kit: lock.key } };
  return actionButton(lock.locked ? "unlock" : "lock", offer);
}

/** @param {Lock} lock */
function fullName({ name, scope }) {
  return scope === "queue" ? name : `${name} (${SCOPES[scope]})`;
}
