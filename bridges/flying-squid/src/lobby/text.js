import nbt from "prismarine-nbt";

/** @typedef {Record<string, any>} Tags */

// prettier-ignore
const COLOURS = [
  "black", "dark_blue", "dark_green", "dark_aqua", "dark_red", "dark_purple", "gold", "gray",
  "dark_gray", "blue", "green", "aqua", "red", "light_purple", "yellow", "white",
];
/** @type {Record<string, string>} */
const FORMATS = { k: "obfuscated", l: "bold", m: "strikethrough", n: "underlined", o: "italic" };
const CODE = /(§x(?:§[\da-f]){6}|§[\da-fk-or])/i;
/** Minecraft reads NBT strings as modified UTF-8, which encodes these characters differently. */
const UNSENDABLE = /[\0\u{10000}-\u{10ffff}]/gu;

/**
 * A text with `§` codes as an NBT chat component.
 * @param {string} text
 * @param {Tags} tags More tags for the whole of it.
 */
export function component(text, tags = {}) {
  /** @type {Tags[]} */
  const parts = [];
  /** @type {Tags} */
  let style = {};
  for (const [index, piece] of text.split(CODE).entries()) {
    if (index % 2 === 1) style = restyle(style, piece.toLowerCase().replaceAll("§", ""));
    else if (piece) parts.push({ text: string(piece), ...style });
  }
  const extra = parts.length > 0 && { extra: nbt.list(nbt.comp(parts)) };
  return nbt.comp({ text: string(""), ...extra, ...tags });
}

/**
 * @param {"open_url" | "run_command"} action
 * @param {string} value
 */
export function onClick(action, value) {
  return { clickEvent: nbt.comp({ action: string(action), value: string(value) }) };
}

/**
 * @param {Tags} style
 * @param {string} code
 * @returns {Tags}
 */
function restyle(style, code) {
  if (code in FORMATS) return { ...style, [FORMATS[code]]: nbt.byte(1) };
  if (code === "r") return {};
  return { color: string(code[0] === "x" ? `#${code.slice(1)}` : COLOURS[parseInt(code, 16)]) };
}

/** @param {string} text */
function string(text) {
  return nbt.string(text.replace(UNSENDABLE, "\ufffd"));
}
