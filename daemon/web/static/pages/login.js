import { logIn } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { asRefusal } from "../lib/http.js";
import { brand } from "../views/frame.js";
import { muted } from "../views/parts.js";

/** @param {() => void} onLoggedIn */
export function login(onLoggedIn) {
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const problem = /** @type {Element} */ (form.querySelector(".problem"));
    const token = String(new FormData(form).get("token")).trim();
    try {
      await logIn(token);
      onLoggedIn();
    } catch (error) {
      const { status, message } = asRefusal(error);
      render(problem, status === 401 ? "That is not one of this daemon's tokens." : message);
    }
  }

  const field = h("input", {
    type: "password",
    name: "token",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "current-password",
  });
  const form = h(
    "form",
    { onsubmit: submit },
    h("h1", {}, brand()),
    h("input", { hidden: true, autocomplete: "username", value: "kitqueue" }), // For password managers.
    h("label", {}, "Token", field),
    muted(
      "Use the one that an admin gave you. The owner's is in data/admin.token, beside config.yml.",
    ),
    h("div", { class: "problem", role: "alert" }),
    h("button", { class: "solid" }, "Log in"),
  );
  return h("main", { class: "login" }, form);
}
