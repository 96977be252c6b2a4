// Run by TestHTMLPrints. Each browser prints to a PDF, whose text is then read.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { after, before, describe, test } = require("node:test");
const puppeteer = require("puppeteer-core");
const { addressOf, chromiumArgs } = require("./browser.cjs");

/** @type {Record<string, import("puppeteer-core").LaunchOptions>} */
const browsers = {
  Chromium: { executablePath: process.env.CHROMIUM, args: [...chromiumArgs, "--no-sandbox"], pipe: true },
  Firefox: { browser: "firefox", executablePath: process.env.FIREFOX, extraPrefsFirefox: { "network.dns.disabled": true } },
};

/**
 * @param {import("puppeteer-core").Page} page
 * @param {string} [height] The paper's.
 * @returns {Promise<string[]>} The text of each sheet.
 */
async function print(page, height = "297mm") {
  const input = await page.pdf({ width: "210mm", height, timeout: 0 });
  const text = execFileSync(process.env.PDFTOTEXT, ["-layout", "-", "-"], { input, encoding: "utf8" });
  // Firefox prints "fi" as one ligature.
  return text.normalize("NFKC").split("\f").slice(0, -1);
}

for (const [name, options] of Object.entries(browsers)) {
  describe(name, () => {
    /** @type {import("puppeteer-core").Browser} */
    let browser;
    before(async () => (browser = await puppeteer.launch({ ...options, timeout: 120_000 })));
    after(() => browser.close());

    /** @param {string} name Opens it as a browser that lacks ::details-content would. */
    async function open(name) {
      const page = await browser.newPage();
      await page.goto(addressOf(name), { timeout: 0 });
      await page.evaluate(() => {
        const forPrint = [...document.styleSheets[0].cssRules].find((rule) => rule.conditionText === "print");
        const index = [...forPrint.cssRules].findIndex((rule) => rule.cssText.includes("details-content"));
        if (index >= 0) forPrint.deleteRule(index);
      });
      return page;
    }

    test("closed cards print open, and no sheet ends in a heading", async () => {
      const page = await open("forty");
      const heading = /^\s*(Findings|Plan|Packages|Projects|Advisory data)\b|^\s*package-\d+ .*blocking/;
      // Each height moves the breaks.
      for (const height of ["297mm", "180mm"]) {
        const sheets = await print(page, height);
        assert.equal(new Set(sheets.join("").match(/Flaw \d+/g)).size, 40);
        assert.equal(sheets.join("").match(/npm update package-\d+/g).length, 9);
        assert.doesNotMatch(sheets[0], /filtered/);
        assert.deepEqual(sheets.map((sheet) => sheet.trimEnd().split("\n").at(-1)).filter((line) => heading.test(line)), []);
      }
      await page.waitForFunction(() => !document.querySelector("details[open]"));
      assert.equal(await page.evaluate(() => location.hash), "");
    });

    test("a print names its filter", async () => {
      const sheets = await print(await open("forty#scope=dev&severity=critical"));
      assert.match(sheets[0].replace(/\s+/g, " "), /Scope: Development; Severity: critical\. Showing 3 of 40 findings/);
      assert.equal(sheets.join("").match(/Flaw \d+/g).length, 3);
    });
  });
}
