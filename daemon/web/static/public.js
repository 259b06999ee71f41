// Every public page holds this script. The pages work without it.

const REFRESH_MS = 5000;

/** On a phone a row of tabs scrolls sideways, so this brings the current one into view. */
function showCurrentTabs() {
  for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
    const row = /** @type {HTMLElement} */ (tab.parentElement);
    const [own, all] = [tab.getBoundingClientRect(), row.getBoundingClientRect()];
    row.scrollLeft += own.left - all.left - (all.width - own.width) / 2;
  }
}

/**
 * Replaces the parts of the element `live` that have changed in a newer copy of the page.
 * @param {Document} newer
 */
function update(newer) {
  const [shown, wanted] = [document, newer].map((page) => page.getElementById("live"));
  if (!shown || !wanted) return;
  const parts = [...wanted.children];
  if (parts.length !== shown.children.length) return shown.replaceChildren(...parts);
  parts.forEach((part, index) => {
    if (!part.isEqualNode(shown.children[index])) shown.children[index].replaceWith(part);
  });
}

/** @param {Document} page */
function refreshIfLive(page) {
  if (!page.querySelector("script[data-live]")) return;
  setTimeout(() => {
    if (document.hidden) return refreshIfLive(page);
    // Unlike `fetch`, this gives a parsed document, so no text is ever turned into HTML here.
    const request = new XMLHttpRequest();
    request.open("GET", location.href);
    request.setRequestHeader("Cache-Control", "no-cache");
    request.responseType = "document";
    request.timeout = 2 * REFRESH_MS;
    request.onloadend = () => {
      const newer = request.status === 200 ? request.responseXML : null;
      if (newer) update(newer);
      refreshIfLive(newer ?? page);
    };
    request.send();
  }, REFRESH_MS);
}

showCurrentTabs();
refreshIfLive(document);
