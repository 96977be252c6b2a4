// Run by TestHTMLInChromium, which writes the pages; fixtures_test.go describes them.
const assert = require("node:assert/strict");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { after, afterEach, before, test } = require("node:test");
const { chromium } = require("playwright-core");
const axe = require("axe-core");

/** @typedef {import("playwright-core").Page} Page */

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {string[]} Requests, dialogs, script errors and breaches of the page's policy. */
let incidents = [];

before(async () => {
  const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
});
after(() => browser.close());
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  incidents = [];
});

/**
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} [options]
 * @returns {Promise<Page>}
 */
async function open(name, options) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 900 }, ...options });
  const address = pathToFileURL(path.join(process.env.PAGES, `${name}.html`)).href;
  page.on("request", (request) => request.url() === address || incidents.push(request.url()));
  page.on("console", (message) => incidents.push(message.text()));
  page.on("pageerror", (error) => incidents.push(error.message));
  await page.goto(address);
  return page;
}

/** @param {Page} page */
const matching = (page) => page.locator(".package:not([hidden]) .finding:not([hidden])").count();

/** @param {Page} page */
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test("filters narrow 500 findings, alone and together", async () => {
  const page = await open("many");
  assert.equal(await matching(page), 500);
  await page.getByLabel("Scope").selectOption("dev");
  assert.equal(await matching(page), 41 * 4);
  await page.getByLabel("Lockfile").selectOption("apps/web/pnpm-lock.yaml");
  assert.equal(await matching(page), 20 * 4);
  await page.getByLabel("Status").selectOption("unfixed");
  assert.equal(await matching(page), 2 * 4);

  await page.click("button[type=reset]");
  await page.getByText("Showing 500 of 500").waitFor();
  await page.uncheck("input[value=critical]");
  assert.equal(await matching(page), 400);
  await page.fill("input[type=search]", "cve-2026-10321 ROUTER");
  assert.equal(await page.locator(".finding:visible").count(), 1);
  assert.match(await page.innerText(".package:visible"), /package-80[^]*framework@5\.0\.0[^]*Flaw 321/);
  await page.fill("input[type=search]", "no such thing");
  assert.ok(await page.isVisible("#nothing"));

  await page.click(".plan a >> text=package-2");
  await page.getByText("Showing 500 of 500").waitFor();
  assert.equal(await page.locator("#package-2 .finding:visible").count(), 4);
  await page.click("#expand");
  assert.equal(await page.locator(".package[open]").count(), 125);
  assert.deepEqual(incidents, []);
});

test("each status finds its own findings", async () => {
  const page = await open("five");
  const expected = { blocking: 3, new: 5, existing: 1, fixable: 5, unfixed: 2, malware: 1, exploited: 1, early: 1, ignored: 1 };
  for (const [status, count] of Object.entries(expected)) {
    await page.getByLabel("Status").selectOption(status);
    assert.equal(await page.locator(".finding:visible").count(), count, status);
  }
});

test("the chart's bars are in proportion", async () => {
  const page = await open("five");
  const widths = await page.$$eval(".chart .development", (bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  assert.deepEqual(widths.map((width) => Math.round((10 * width) / widths[0])), [10, 20, 10, 10]);
});

test("a command can be copied", async () => {
  const page = await open("five", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.click(".command button");
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "npm install @acme/proxy@11.6.6");
});

test("hostile text is shown and does nothing", async () => {
  const page = await open("hostile");
  assert.equal(await page.title(), "fscan: Failed");
  assert.ok((await page.innerText(".package .name")).startsWith(`"><script>document.title='pwned'</script><img src=x`));
  assert.equal(await page.locator("img, script:not([type=module]), a:not([href^='#package-'])").count(), 0);
  await page.getByLabel("Lockfile").selectOption({ index: 1 });
  await page.fill("input[type=search]", "<script>");
  assert.equal(await matching(page), 7);
  assert.ok((await overflow(page)) <= 0);
  assert.deepEqual(incidents, []);

  // The page's policy is the second defence, should markup ever get through.
  const refused = page.waitForEvent("console");
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", `<button id="injected" onclick="document.title='pwned'">x</button>`));
  await page.click("#injected");
  assert.match((await refused).text(), /Content Security Policy/);
  assert.equal(await page.title(), "fscan: Failed");
});

test("the page is whole without scripts", async () => {
  const page = await open("five", { javaScriptEnabled: false });
  assert.equal(await page.locator(".finding:visible").count(), 7);
  assert.equal(await page.locator("button:visible").count(), 0);
});

for (const colorScheme of ["light", "dark"]) {
  test(`the ${colorScheme} theme is accessible, wide and narrow`, async () => {
    for (const name of process.env.FSCAN_SCREENSHOTS ? ["clean", "many", "five"] : ["five"]) {
      const page = await open(name, { colorScheme });
      const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128);
      assert.equal(await isDark(), colorScheme === "dark");
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => axe.run());
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
      for (const width of [1200, 340]) {
        await page.setViewportSize({ width, height: 1900 });
        assert.ok((await overflow(page)) <= 0, `${name} overflows at ${width}`);
        if (process.env.FSCAN_SCREENSHOTS) await page.screenshot({ path: path.join(process.env.FSCAN_SCREENSHOTS, `${name}-${colorScheme}-${width}.png`) });
      }
      await page.click("#theme");
      assert.equal(await isDark(), colorScheme !== "dark");
    }
    assert.deepEqual(incidents, []);
  });
}
