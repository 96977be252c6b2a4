// Keeps the filters and the open folds in the page's address, after its "#", so
// that reload, Back and a copied link all show the same thing.

const form = /** @type {HTMLFormElement | null} */ (document.getElementById("filters"));
const filters = form && new Filters(form);
const expandButton = document.getElementById("expand");
const folds = new Folds(() => {
  remember("replace");
  labelExpandButton();
});
/** Whether the newest entry of the history came from typing, which the next letter then replaces. */
let typing = false;

const everyCardIsOpen = () => !document.querySelector(".package:not([hidden], [open]), details.list:not([hidden], [open])");

function labelExpandButton() {
  if (expandButton) expandButton.textContent = everyCardIsOpen() ? "Collapse all" : "Expand all";
}

function show() {
  filters?.apply();
  folds.show();
  labelExpandButton();
}

/** @param {"push" | "replace"} how Whether Back should undo the change. */
function remember(how) {
  const address = new URLSearchParams();
  filters?.save(address);
  folds.save(address);
  const target = Object.assign(new URL(location.href), { hash: address.toString() });
  try {
    history[`${how}State`](null, "", target);
  } catch {
    // Safari limits how often the address may change. The page works without it.
  }
}

/** @param {"push" | "replace"} how */
function update(how) {
  // The address changes before the page moves, so that Back returns to the same place.
  remember(how);
  show();
}

function load() {
  const address = new URLSearchParams(location.hash.slice(1));
  filters?.load(address);
  folds.load(address);
  // A link that was opened in a new tab has only a card's id.
  const card = document.getElementById(location.hash.slice(1));
  if (card) folds.reveal(card);
  typing = false;
  show();
  card?.scrollIntoView();
}

/** @param {HTMLElement} link To a package's card or, with data-lockfile, to all the findings of a lockfile. */
function follow(link) {
  const card = document.getElementById(link.getAttribute("href").slice(1));
  const { lockfile } = link.dataset;
  if (lockfile) {
    filters.load(new URLSearchParams({ lockfile }));
  } else {
    if (card.hidden) filters.load(new URLSearchParams());
    folds.reveal(card);
  }
  typing = false;
  update("push");
  (lockfile ? form : card).scrollIntoView();
  (lockfile ? form.querySelector("[name=lockfile]") ?? form : card.querySelector("summary")).focus({ preventScroll: true });
}

if (filters) {
  folds.preference = (fold) => filters.prefersOpen(fold);
  form.addEventListener("input", ({ target }) => {
    const wasTyping = typing;
    typing = target.matches("[type=search]");
    update(wasTyping && typing ? "replace" : "push");
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    filters.load(new URLSearchParams());
    typing = false;
    update("push");
  });
  expandButton.addEventListener("click", () => {
    filters.expand = everyCardIsOpen() ? "none" : "all";
    for (const { id } of all(document, ".package, details.list")) folds.chosen.delete(id);
    update("replace");
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(link);
  });
}
addEventListener("popstate", load);
load();
