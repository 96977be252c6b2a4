/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
const all = (parent, selector) => [...parent.querySelectorAll(selector)];

/** @param {HTMLButtonElement} button */
function setUpTheme(button) {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const label = () => (button.textContent = isDark() ? "Light theme" : "Dark theme");
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    label();
  });
  system.addEventListener("change", label);
  label();
  button.hidden = false;
}

/** @param {HTMLElement} command */
function addCopyButton(command) {
  const code = command.querySelector("code");
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served over plain http has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  command.append(button);
}

/** @param {HTMLFormElement} form */
function setUpFilters(form) {
  const fewFindings = 20;
  const expand = document.getElementById("expand");
  const packages = all(document, ".package").map((card) => {
    const context = all(card, ".name, .versions, .origin").map((part) => part.textContent).join(" ");
    const findings = all(card, ".finding").map((row) => ({ row, text: `${context} ${row.textContent}`.toLowerCase() }));
    return { card: /** @type {HTMLDetailsElement} */ (card), findings };
  });
  const total = packages.reduce((sum, { findings }) => sum + findings.length, 0);
  const visibleCards = () => packages.map(({ card }) => card).filter((card) => !card.hidden);
  const labelExpand = () => (expand.textContent = visibleCards().every((card) => card.open) ? "Collapse all" : "Expand all");

  function apply() {
    const chosen = new FormData(form);
    const words = String(chosen.get("search")).toLowerCase().split(/\s+/);
    const severities = chosen.getAll("severity");
    const [scope, status, lockfile] = ["scope", "status", "lockfile"].map((name) => chosen.get(name));
    let shown = 0;
    for (const { card, findings } of packages) {
      // A package of unknown scope may be in production, so that filter keeps it.
      const inScope = !scope || (scope === "dev") === (card.dataset.scope === "dev");
      const cardMatches = inScope && (!lockfile || lockfile === card.dataset.lockfile);
      const before = shown;
      for (const { row, text } of findings) {
        row.hidden = !(
          cardMatches &&
          severities.includes(row.dataset.severity) &&
          (!status || row.dataset.status.split(" ").includes(status)) &&
          words.every((word) => text.includes(word))
        );
        if (!row.hidden) shown++;
      }
      card.hidden = shown === before;
    }
    for (const list of all(document, ".list")) list.hidden = !list.querySelector(".package:not([hidden])");
    if (shown < total && shown <= fewFindings) for (const card of visibleCards()) card.open = true;
    document.getElementById("nothing").hidden = shown > 0;
    document.getElementById("shown").textContent = `Showing ${shown.toLocaleString("en")} of ${total.toLocaleString("en")}`;
    labelExpand();
  }

  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The fields are only reset after the event.
  form.addEventListener("reset", () => setTimeout(apply));
  expand.addEventListener("click", () => {
    const open = visibleCards().some((card) => !card.open);
    for (const card of visibleCards()) card.open = open;
    labelExpand();
  });
  for (const { card } of packages) card.querySelector("summary").addEventListener("click", () => setTimeout(labelExpand));
  for (const link of all(document, ".plan a")) {
    link.addEventListener("click", () => {
      const card = document.querySelector(link.getAttribute("href"));
      if (card.hidden) form.reset();
      card.open = true;
      apply();
    });
  }
  apply();
  form.hidden = false;
}

setUpTheme(document.getElementById("theme"));
all(document, ".command").forEach(addCopyButton);
const filters = document.getElementById("filters");
if (filters) setUpFilters(filters);
