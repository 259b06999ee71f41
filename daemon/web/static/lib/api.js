// Calls the admin API. The token lasts as long as the tab. It is no cookie, so another site cannot
// make the browser send it.

import { request, withQuery } from "./http.js";

const TOKEN_KEY = "kitqueue-token";

export function hasToken() {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/** @param {string} token */
export async function logIn(token) {
  await request("api/v1/token", { headers: headers(token) });
  sessionStorage.setItem(TOKEN_KEY, token);
}

export function logOut() {
  sessionStorage.removeItem(TOKEN_KEY);
}

/**
 * @param {string[]} path Its parts, which may hold any text.
 * @param {import("./http.js").Query} query
 */
export function get(path, query = {}) {
  return request(withQuery(address(path), query), { headers: headers() });
}

/**
 * @param {string[]} path
 * @param {object} body
 * @returns {Promise<{message: string}>}
 */
export function post(path, body = {}) {
  return request(address(path), { method: "POST", headers: headers(), body: JSON.stringify(body) });
}

/** @param {string[]} path */
function address(path) {
  return `api/v1/${path.map(encodeURIComponent).join("/")}`;
}

function headers(token = sessionStorage.getItem(TOKEN_KEY)) {
  return {
    Authorization: `Bearer ${token}`,
    "Content-Type": "application/json",
    "Kitqueue-Actor": "dashboard",
  };
}
