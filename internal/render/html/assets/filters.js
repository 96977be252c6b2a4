// The filters, and every count under them. traits.go gives each finding its
// traits, and explains the data- attributes that count them.

/** @typedef {{ row: HTMLElement, card: HTMLElement, traits: string[], keywords: Keywords }} Finding */

/**
 * @param {Finding[]} findings
 * @param {string} traits
 */
function having(findings, traits) {
  const wanted = words(traits);
  return findings.filter((finding) => wanted.every((trait) => finding.traits.includes(trait)));
}

/**
 * @param {number} n
 * @param {string} [noun]
 */
const counted = (n, noun) => n.toLocaleString("en") + (noun ? ` ${noun}${n === 1 ? "" : "s"}` : "");

/**
 * @param {HTMLElement} scope
 * @param {Finding[]} findings
 */
function recount(scope, findings) {
  for (const element of all(scope, "[data-count], [data-packages], [data-if], [data-unless]")) {
    const { count, packages, noun, if: wanted, unless } = element.dataset;
    if (count !== undefined) element.textContent = counted(having(findings, count).length, noun);
    if (packages !== undefined) element.textContent = counted(new Set(having(findings, packages).map(({ card }) => card)).size, noun);
    if (wanted !== undefined) element.hidden = having(findings, wanted).length === 0;
    if (unless !== undefined) element.hidden = having(findings, unless).length > 0;
  }
}

/** @param {Finding[]} findings */
function redrawChart(findings) {
  const bars = all(document, "[data-bar]");
  const sizes = bars.map((bar) => having(findings, bar.dataset.bar).length);
  const longest = Math.max(1, ...sizes);
  bars.forEach((bar, i) => bar.setAttribute("width", `${(100 * sizes[i]) / longest}%`));
}

/**
 * Puts each element under its parent, in the order given.
 * @param {[HTMLElement, HTMLElement][]} places
 */
function arrange(places) {
  if (places.every(([element, parent]) => element.parentElement === parent)) return;
  for (const [element, parent] of places) parent.append(element);
}

class Filters {
  /** @type {"" | "all" | "none"} What the button for all cards last did. */
  expand = "";

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ (all(form, "[type=search], select"));
    this.severities = /** @type {HTMLInputElement[]} */ (all(form, "[name=severity]"));
    this.packages = all(document, ".package").map((card) => {
      const read = keywordReader(card);
      const findings = all(card, ".finding").map((row) => ({ row, card, traits: words(row.dataset.traits), keywords: read(row) }));
      return { card, findings, list: card.parentElement };
    });
    this.findings = this.packages.flatMap(({ findings }) => findings);
    this.shown = this.findings;
    const names = this.findings.flatMap(({ keywords }) => [...keywords.names, ...keywords.through]);
    this.known = {
      affected: new Set(this.findings.flatMap(({ keywords }) => keywords.names)),
      packages: new Set([...names, ...words(form.dataset.names)]),
      ids: new Set(this.findings.flatMap(({ keywords }) => keywords.ids)),
    };
    form.hidden = false;
  }

  /** @param {URLSearchParams} address */
  load(address) {
    for (const field of this.fields) {
      field.value = address.get(field.name) ?? "";
      // An address can ask for an option that this report lacks.
      if (field.selectedIndex === -1) field.value = "";
    }
    for (const box of this.severities) box.checked = !address.has("severity") || words(address.get("severity")).includes(box.value);
    this.expand = ["all", "none"].find((value) => value === address.get("expand")) ?? "";
  }

  /** @param {URLSearchParams} address */
  save(address) {
    for (const { name, value } of this.fields) if (value) address.set(name, value);
    if (this.#checked().length < this.severities.length) address.set("severity", this.#checked().join(" "));
    if (this.expand) address.set("expand", this.expand);
  }

  #checked() {
    return this.severities.filter((box) => box.checked).map((box) => box.value);
  }

  apply() {
    const { search, lockfile, scope, status, usage } = Object.fromEntries(this.fields.map(({ name, value }) => [name, value]));
    const terms = parseSearch(search, this.known);
    const severities = this.#checked();
    this.shown = having(this.findings, [scope, status, usage].join(" "))
      .filter(({ card }) => !lockfile || card.dataset.lockfile === lockfile)
      .filter(({ row }) => severities.includes(row.dataset.severity))
      .filter(({ keywords }) => matchesSearch(terms, keywords));

    const named = terms.filter(({ kind }) => kind === "package").map(({ word }) => word);
    this.#showPackages(named);
    this.#showTotals(named, terms.some(({ kind }) => kind === "text"));

    const note = document.getElementById("search-note");
    note.textContent = terms.map((term) => explainTerm(term, this.known)).join(" ").trim();
    note.hidden = !note.textContent;
  }

  /** @param {string[]} named The packages that the search names. */
  #showPackages(named) {
    const shown = new Set(this.shown);
    for (const { card, findings } of this.packages) {
      for (const finding of findings) finding.row.hidden = !shown.has(finding);
      const own = findings.filter((finding) => shown.has(finding));
      card.hidden = own.length === 0;
      if (own.length > 0) recount(card, own);
    }

    const through = document.querySelector("#through .cards");
    const isSetApart = (/** @type {Finding} */ { card, keywords }) =>
      !card.hidden && named.length > 0 && !named.some((name) => keywords.names.includes(name));
    arrange(this.packages.map(({ card, findings, list }) => [card, isSetApart(findings[0]) ? through : list]));
    document.querySelector("#through .names").textContent = named.join(" and ");
    for (const list of all(document, ".list")) {
      const own = this.shown.filter(({ card }) => list.contains(card));
      list.hidden = own.length === 0;
      for (const heading of all(list, ":scope > :is(h3, summary)")) recount(heading, own);
    }
  }

  /**
   * @param {string[]} named
   * @param {boolean} byText
   */
  #showTotals(named, byText) {
    for (const overview of all(document, ".overview")) recount(overview, this.shown);
    redrawChart(this.shown);
    for (const element of all(document, ".whole-scan")) element.hidden = this.isNarrowed;
    document.getElementById("nothing").hidden = this.shown.length > 0;

    const kinds = { confirmed: "finding", early: "early warning", ignored: "ignored finding" };
    const totals = Object.entries(kinds).flatMap(([trait, noun]) => {
      const total = having(this.findings, trait).length;
      return total > 0 ? [`${counted(having(this.shown, trait).length)} of ${counted(total, noun)}`] : [];
    });
    let showing = `Showing ${totals.join(", ")}`;
    if (byText) showing += ", matched by text";
    const setApart = all(document, "#through .finding:not([hidden])").length;
    const own = this.shown.length - setApart;
    if (setApart > 0) showing += `: ${counted(own)} in ${named.join(" and ")}, ${counted(setApart)} reached through it`;
    document.getElementById("shown").textContent = showing;

    const note = document.getElementById("printed-filter");
    const filters = this.#describe();
    note.hidden = filters.length === 0;
    note.textContent = note.hidden ? "" : `The findings in this print are filtered. ${filters.join("; ")}. ${showing}.`;
  }

  /** @returns {string[]} Each filter that is set, as "Scope: Production". */
  #describe() {
    const filters = this.fields.filter(({ value }) => value.trim()).map((field) => {
      const value = field instanceof HTMLSelectElement ? field.selectedOptions[0].text : field.value;
      return `${field.labels[0].firstChild.textContent}: ${value}`;
    });
    if (this.#checked().length < this.severities.length) filters.push(`Severity: ${this.#checked().join(", ") || "none"}`);
    return filters;
  }

  get isNarrowed() {
    return this.shown.length < this.findings.length;
  }

  /**
   * @param {HTMLDetailsElement} fold
   * @returns {boolean | undefined} Whether it should be open, if the filters have a say.
   */
  prefersOpen(fold) {
    if (!fold.matches(".package, .list")) return undefined;
    if (this.expand) return this.expand === "all";
    if (!this.isNarrowed) return undefined;
    const holdsAllThatShows = fold.matches(".list") && this.shown.every(({ card }) => fold.contains(card));
    return holdsAllThatShows || this.shown.length <= Number(this.form.dataset.few) || undefined;
  }
}
