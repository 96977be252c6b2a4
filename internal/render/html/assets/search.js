// The search box. A word that is a package's name or an advisory's id matches
// exactly, so "express" does not find "Regular Expression". Any other word, and
// anything in quotes, matches any part of a finding's text.

/** @typedef {{ kind: "package" | "advisory" | "text", word: string }} Term */

/**
 * What a finding is found by, in lower case.
 * @typedef {object} Keywords
 * @property {string[]} names Its package, with and without the version.
 * @property {string[]} through The same for the packages that lead to it.
 * @property {string[]} ids
 * @property {string} text
 */

/** @param {string} [list] */
const words = (list) => (list ?? "").toLowerCase().split(" ").filter(Boolean);

/**
 * @param {HTMLElement} card
 * @returns {(row: HTMLElement) => Keywords} Reads one of the card's findings.
 */
function keywordReader(card) {
  const spellings = (/** @type {string} */ nameAtVersion) => [nameAtVersion, nameAtVersion.replace(/(?<=.)@.*/, "")];
  const names = spellings(card.dataset.package.toLowerCase());
  const steps = all(card, ".chain li:not(:first-child, :last-child)").map((step) => step.textContent.toLowerCase());
  const through = [...words(card.dataset.via), ...steps.flatMap(spellings)];
  const context = all(card, ".name, .versions, .origin").map((part) => part.textContent).join(" ");
  return (row) => ({ names, through, ids: words(row.dataset.ids), text: `${context} ${row.textContent}`.toLowerCase() });
}

/**
 * @param {string} query
 * @param {{ packages: Set<string>, ids: Set<string> }} known
 * @returns {Term[]}
 */
function parseSearch(query, known) {
  // An id that the report lacks must not find a longer one that starts with it.
  const numberedId = /^(cve-\d{4}-\d{4,}|(mal|euvd)-\d{4}-\d+)$/;
  return [...query.toLowerCase().matchAll(/["“”]([^"“”]*)["“”]?|\S+/g)].map(([word, quoted]) => {
    if (quoted !== undefined) return { kind: "text", word: quoted };
    if (known.packages.has(word)) return { kind: "package", word };
    return { kind: known.ids.has(word) || numberedId.test(word) ? "advisory" : "text", word };
  });
}

/**
 * @param {Term[]} terms
 * @param {Keywords} keywords
 */
function matchesSearch(terms, { names, through, ids, text }) {
  return terms.every(({ kind, word }) => {
    if (kind === "package") return names.includes(word) || through.includes(word);
    return kind === "advisory" ? ids.includes(word) : text.includes(word);
  });
}
