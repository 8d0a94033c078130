// @ts-check
// The page can be read without this script, which adds the filter, the keys and
// the choice of theme. It never turns text into markup.
"use strict";

/**
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {HTMLElement[]}
 */
function all(selector, root = document) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];
}

/**
 * Returns text without case or accents.
 * @param {string} text
 * @returns {string}
 */
function fold(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f`]/g, "").toLowerCase();
}

/**
 * Returns the words of a filter. Each is looked for within an entry's words, so
 * it is cut to what its singular and its plural share.
 * @param {string} text
 * @returns {string[]}
 */
function wordsOf(text) {
  const words = fold(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.map((word) => word.replace(/(?<=\p{L}{3})(ies|es|s|y)$/u, ""));
}

const filter = /** @type {HTMLInputElement} */ (all("#filter")[0]);

/**
 * What each entry is filtered by: its own line, and the heading above it.
 * @type {Map<HTMLElement, string>}
 */
const entries = new Map();
for (const group of all(".group")) {
  for (const entry of all(".entry", group)) {
    entries.set(entry, fold(`${all("h3", group)[0].textContent} ${all("summary", entry)[0].textContent}`));
  }
}

/**
 * Hides the entries that lack a word of the filter, and whatever that leaves empty.
 * @returns {void}
 */
function applyFilter() {
  const words = wordsOf(filter.value);
  const active = words.length > 0;
  for (const [entry, text] of entries) {
    entry.hidden = !words.every((word) => text.includes(word));
  }
  for (const section of all(".group, .part")) {
    section.hidden = active && !section.querySelector(".entry:not([hidden])");
  }
  const shown = all(".entry:not([hidden])").length;
  all("#matches")[0].textContent = active ? `${shown} of ${entries.size}` : "";
  all("#no-match")[0].hidden = !active || shown > 0;
}

/** @returns {void} */
function clearFilter() {
  filter.value = "";
  applyFilter();
}

/**
 * Shows what the address points to, even if the filter hides it.
 * @returns {void}
 */
function reveal() {
  // URLSearchParams decodes the id, and does not throw on a mistyped address.
  const target = document.getElementById(new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") ?? "");
  if (target?.closest("[hidden]")) {
    clearFilter();
  }
  if (target instanceof HTMLDetailsElement) {
    target.open = true;
    all("summary", target)[0].focus({ preventScroll: true });
  }
  target?.scrollIntoView();
}

/**
 * Reports whether an open entry goes on past the bottom of the window.
 * @param {Element | null} entry
 * @returns {boolean}
 */
function hasMoreBelow(entry) {
  return entry instanceof HTMLDetailsElement && entry.open && entry.getBoundingClientRect().bottom > innerHeight;
}

/**
 * Reports whether an element has been scrolled under the bar at the top.
 * @param {Element} element
 * @returns {boolean}
 */
function isAbove(element) {
  return element.getBoundingClientRect().top < all(".bar")[0].getBoundingClientRect().bottom;
}

/**
 * Acts on a key. In an entry that is longer than the window, the arrows scroll before they move on.
 * @param {string} key
 * @param {Element} focused
 * @returns {boolean} whether the key meant anything there
 */
function press(key, focused) {
  const lines = all(".entry:not([hidden]) > summary");
  const at = lines.findIndex((line) => line === focused);
  const entry = focused.closest(".entry");
  if (focused === filter && key === "Escape") {
    clearFilter();
  } else if (focused === filter && (key === "Enter" || key === "ArrowDown")) {
    lines[0]?.focus();
  } else if (focused !== filter && key === "/") {
    filter.focus();
    filter.select();
  } else if (at >= 0 && key === "ArrowDown" && !hasMoreBelow(entry)) {
    lines[at + 1]?.focus();
  } else if (at >= 0 && key === "ArrowUp" && !isAbove(focused)) {
    (lines[at - 1] ?? filter).focus();
  } else if (entry instanceof HTMLDetailsElement && key === "Escape") {
    entry.open = false;
    all("summary", entry)[0].focus();
  } else {
    return false;
  }
  return true;
}

/**
 * Makes the button override the system's choice of light or dark.
 * @param {HTMLElement} button
 * @returns {void}
 */
function offerTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const settings = document.documentElement.dataset;
  /** @type {() => boolean} */
  const isDark = () => (settings.theme ? settings.theme === "dark" : system.matches);
  /** @type {() => void} */
  const label = () => button.setAttribute("aria-pressed", String(isDark()));
  button.addEventListener("click", () => {
    settings.theme = isDark() ? "light" : "dark";
    label();
  });
  system.addEventListener("change", label);
  label();
}

filter.addEventListener("input", () => {
  applyFilter();
  scrollTo(0, 0);
});
document.addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
  if (plain && event.target instanceof Element && press(event.key, event.target)) {
    event.preventDefault();
  }
});
// A link to where the address already points changes no hash.
document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link?.hash === location.hash) {
    setTimeout(reveal);
  }
});
addEventListener("hashchange", reveal);
document.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLInputElement && target.readOnly) {
    target.select();
  }
});

offerTheme(all("#theme")[0]);
all(".tools")[0].hidden = false;
reveal();
