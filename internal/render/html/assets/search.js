// The search box. A package's name or alias, name@version and an advisory's id match
// exactly, so "express" does not find "Regular Expression". Any other word, and
// anything in quotes, matches any part of a finding's text, and the page says so.

/** @typedef {{ kind: "package" | "advisory" | "text", word: string, isQuoted?: boolean }} Term */

/**
 * What a word may name, in lower case.
 * @typedef {object} Known
 * @property {Set<string>} packages
 * @property {Set<string>} affected Those of them that have findings.
 * @property {Set<string>} ids
 */

/**
 * What a finding is found by, in lower case.
 * @typedef {object} Keywords
 * @property {string[]} names Its package and that one's aliases, with and without the version.
 * @property {string[]} through The same for the packages that lead to it.
 * @property {string[]} ids
 * @property {string} text
 */

/** @param {string} [list] */
const words = (list) => (list ?? "").toLowerCase().split(" ").filter(Boolean);

/** @param {string} nameAtVersion */
const withoutVersion = (nameAtVersion) => nameAtVersion.replace(/(?<=.)@.*/, "");

/**
 * @param {HTMLElement} card
 * @returns {(row: HTMLElement) => Keywords} Reads one of the card's findings.
 */
function keywordReader(card) {
  const spellings = (/** @type {string} */ nameAtVersion) => [nameAtVersion, withoutVersion(nameAtVersion)];
  const own = card.dataset.package.toLowerCase();
  const atVersion = own.slice(withoutVersion(own).length);
  const names = [own, ...words(card.dataset.aliases).map((alias) => alias + atVersion)].flatMap(spellings);
  const steps = all(card, ".chain li:not(:first-child, :last-child)").map((step) => step.textContent.toLowerCase());
  const through = [...words(card.dataset.via), ...steps].flatMap(spellings);
  const context = all(card, ".name, .versions, .aliases, .origin").map((part) => part.textContent).join(" ");
  return (row) => ({ names, through, ids: words(row.dataset.ids), text: `${context} ${row.textContent}`.toLowerCase() });
}

/**
 * @param {string} query
 * @param {Known} known
 * @returns {Term[]}
 */
function parseSearch(query, known) {
  // An id that the report lacks must not find a longer one that starts with it.
  const numberedId = /^(cve-\d{4}-\d{4,}|(mal|euvd)-\d{4}-\d+)$/;
  const nameAtVersion = /^(@[^@/]+\/)?[^@/]+@[^@/]*$/;
  return [...query.toLowerCase().matchAll(/["“”]([^"“”]*)["“”]?|\S+/g)].map(([word, quoted]) => {
    if (quoted !== undefined) return { kind: "text", word: quoted, isQuoted: true };
    if (known.packages.has(word) || nameAtVersion.test(word)) return { kind: "package", word: word.replace(/@$/, "") };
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

/**
 * @param {Term} term
 * @param {Known} known
 * @returns {string} How the term was understood, where a reader could take it otherwise.
 */
function explainTerm({ kind, word, isQuoted }, { affected }) {
  if (kind === "advisory" || isQuoted) return "";
  if (kind === "text") return `No affected package is named “${word}”, so it is looked for in the findings' text.`;
  const name = withoutVersion(word);
  if (name === word) return `“${word}” is a package's name, so it matches exactly. Put it in quotes to search all text.`;
  if (affected.has(word)) return `“${word}” matches that version alone.`;
  const others = [...affected].filter((other) => other.startsWith(`${name}@`));
  return `No finding is in “${word}” itself.` + (others.length > 0 ? ` There are findings in ${others.join(", ")}.` : "");
}
