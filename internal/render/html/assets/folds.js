// Which of the page's <details> are open. What the reader chose goes into the
// address; printing opens them all.

class Folds {
  /** @type {Map<string, boolean>} What the reader opened or closed, by id. */
  chosen = new Map();
  /** @type {(fold: HTMLDetailsElement) => boolean | undefined} Overrules how the page was written. */
  preference = () => undefined;
  #asWritten = new Map(all(document, "details").map((fold) => [/** @type {HTMLDetailsElement} */ (fold), fold.hasAttribute("open")]));
  #printing = false;

  /** @param {() => void} onChoice */
  constructor(onChoice) {
    for (const fold of this.#asWritten.keys()) {
      fold.addEventListener("toggle", () => {
        // The event also follows this script's own changes, which are no choice.
        if (fold.open === this.#shouldBeOpen(fold)) return;
        this.chosen.set(fold.id, fold.open);
        onChoice();
      });
    }
    for (const [event, printing] of /** @type {const} */ ([["beforeprint", true], ["afterprint", false]])) {
      addEventListener(event, () => {
        this.#printing = printing;
        this.show();
      });
    }
  }

  /** @param {HTMLDetailsElement} fold */
  #shouldBeOpen(fold) {
    return this.#printing || (this.chosen.get(fold.id) ?? this.preference(fold) ?? this.#asWritten.get(fold));
  }

  show() {
    for (const fold of this.#asWritten.keys()) fold.open = this.#shouldBeOpen(fold);
  }

  /** @param {Element} element Opens it and every fold around it. */
  reveal(element) {
    for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) this.chosen.set(fold.id, true);
  }

  /** @param {URLSearchParams} address */
  load(address) {
    const choices = (/** @type {string} */ name, /** @type {boolean} */ open) => words(address.get(name)).map((id) => [id, open]);
    this.chosen = new Map([...choices("open", true), ...choices("closed", false)]);
  }

  /** @param {URLSearchParams} address */
  save(address) {
    for (const [name, open] of /** @type {const} */ ([["open", true], ["closed", false]])) {
      const ids = [...this.chosen.keys()].filter((id) => this.chosen.get(id) === open);
      if (ids.length > 0) address.set(name, ids.join(" "));
    }
  }
}
