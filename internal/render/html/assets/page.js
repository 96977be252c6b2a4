// The page's scripts are joined into one module, in the order that html.go gives.
// This one adds the comforts that have nothing to do with filtering.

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

/**
 * Lets a path break after a slash, and nowhere else. Browsers would break it, or a
 * flag such as --major, at a hyphen.
 * @param {HTMLElement} element
 */
function breakBetweenWords(element) {
  const widestOnAPhone = 26;
  for (const text of [...element.childNodes].filter((node) => node instanceof Text && /[-/]/.test(node.data))) {
    const parts = text.textContent.split(/(\s+)|(?<=\/)/).filter(Boolean).flatMap((word) => {
      const keepWhole = word.includes("-") && word.length <= widestOnAPhone;
      const part = keepWhole ? Object.assign(document.createElement("span"), { className: "whole", textContent: word }) : word;
      return word.endsWith("/") ? [part, document.createElement("wbr")] : [part];
    });
    text.replaceWith(...parts);
  }
}

setUpTheme(document.getElementById("theme"));
all(document, ".command").forEach(addCopyButton);
all(document, ".path, .prose, code").forEach(breakBetweenWords);
