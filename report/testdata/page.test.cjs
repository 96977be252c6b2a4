// Run by TestHTMLInChromium, which writes the pages.
const assert = require("node:assert/strict");
const path = require("node:path");
const { after, afterEach, before, test } = require("node:test");
const { chromium } = require("playwright-core");
const axe = require("axe-core");
const { addressOf, chromiumArgs } = require("./browser.cjs");

/** @typedef {import("playwright-core").Page} Page */

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {string[]} Requests, dialogs, script errors and breaches of the page's policy. */
const incidents = [];

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: chromiumArgs });
});
after(() => browser.close());
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  assert.deepEqual(incidents.splice(0), []);
});

/**
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} [options]
 * @returns {Promise<Page>}
 */
async function open(name, options) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 900 }, ...options });
  const address = addressOf(name);
  page.on("request", (request) => request.url() === address.split("#")[0] || incidents.push(request.url()));
  page.on("console", (message) => incidents.push(message.text()));
  page.on("pageerror", (error) => incidents.push(error.message));
  await page.goto(address);
  return page;
}

/** @param {Page} page */
const matching = (page) => page.locator(".package:not([hidden]) .finding:not([hidden])").count();

/** @param {Page} page */
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

/**
 * @param {Page} page
 * @param {string} selector
 * @returns {Promise<string[]>} The text of each match that shows, on one line.
 */
const texts = async (page, selector) =>
  (await page.locator(selector).filter({ visible: true }).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());

/**
 * @param {Page} page
 * @param {string} selector
 */
const bottomOf = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().bottom);

/**
 * @param {Page} page
 * @returns {Promise<string[]>} The id of each section, or else its classes.
 */
const sections = (page) => page.$$eval("main > *", (all) => all.map((section) => section.id || section.className));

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

  await page.fill("input[type=search]", "");
  await page.click("#plan details:has(> ul a[href='#package-2']) > summary");
  await page.click("#plan .steps a[href='#package-2']");
  assert.equal(await page.locator("#package-2 .finding:visible").count(), 3);
  await page.click("button[type=reset]");
  await page.click("#expand");
  assert.equal(await page.locator(".package[open]").count(), 125);
});

test("each status finds its own findings", async () => {
  const page = await open("five");
  const expected = { blocking: 3, new: 5, existing: 1, fixable: 5, unfixed: 2, malware: 1, exploited: 1, early: 1, ignored: 1 };
  for (const [status, count] of Object.entries(expected)) {
    await page.getByLabel("Status").selectOption(status);
    assert.equal(await page.locator(".finding:visible").count(), count, status);
  }
});

test("a package's name or an advisory's id matches exactly", async () => {
  const page = await open("usage");
  const search = async (/** @type {string} */ query) => {
    await page.fill("input[type=search]", query);
    return [await texts(page, ".list:not(#through) .package .name"), await texts(page, "#through .name")].map((names) => names.sort());
  };
  assert.deepEqual(await search("Express"), [["express"], ["bundled-glob", "qs"]]);
  assert.deepEqual(await texts(page, "#through h3, #shown"), [
    "Showing 4 of 9 findings: 2 in express, 2 reached through it",
    "Reached through express",
  ]);
  assert.deepEqual(await search("express@4.17.1 qs"), [["qs"], []]);
  assert.deepEqual(await search('"regular express"'), [["bundled-glob", "semver"], []]);
  assert.deepEqual(await search("pollut"), [["qs"], []]);
  assert.deepEqual(await search("cors.ts"), [["@acme/cors"], []]);
  assert.deepEqual(await search("cache"), [[], []], "a package with no finding");
  assert.match(await page.innerText("#search-note"), /“cache” is a package's name/);
  assert.deepEqual(await search("CVE-2026-1001"), [["express"], []]);
  assert.equal(await matching(page), 1);
});

test("name@version is exact, aliases count, and a match in text says so", async () => {
  const page = await open("aliases");
  const search = async (/** @type {string} */ query) => {
    await page.fill("input[type=search]", query);
    return page.$$eval(".package:not([hidden])", (cards) => cards.map((card) => card.dataset.package));
  };
  const note = async () => (await texts(page, "#search-note, #shown")).join(" ");
  for (const query of ["toolbelt@4.17.2", "legacy-belt", "Legacy-Belt@4.17.2"]) {
    assert.deepEqual(await search(query), ["toolbelt@4.17.2", "buckle@1.0.0"], query);
    assert.deepEqual(await texts(page, "#through .name"), ["buckle"]);
    assert.doesNotMatch(await note(), /by text/);
  }
  assert.deepEqual(await texts(page, ".aliases"), ["as legacy-belt"]);
  assert.deepEqual(await search("toolbelt@4.17.20"), ["toolbelt@4.17.20"]);
  assert.equal((await search("toolbelt@")).length, 3);
  assert.deepEqual(await search("toolbelt@4.17"), []);
  assert.match(await note(), /No finding is in “toolbelt@4\.17” itself\. There are findings in toolbelt@4\.17\.2, toolbelt@4\.17\.20\./);

  assert.deepEqual(await search("express"), ["toolbelt@4.17.20"]);
  assert.match(await note(), /^No affected package is named “express”, so it is looked for in the findings' text\. .*matched by text$/);
  await search("");
  assert.equal(await note(), "Showing 3 of 3 findings");
});

test("the page opens with the plan, which the filters leave whole", async () => {
  const page = await open("usage#severity=low");
  assert.deepEqual((await sections(page)).slice(0, 2), ["plan", "findings"]);
  assert.ok((await bottomOf(page, "#plan")) <= 900);
  assert.deepEqual(await texts(page, ".urgent .name"), ["lint-helper", "express", "@acme/cors"]);
  assert.match((await texts(page, ".urgent li"))[1], /^in use express 4\.17\.1 medium src\/routes\/login\.ts:20 Open redirect/);
  assert.deepEqual(await texts(page, ".steps .amount b"), ["1", "6", "1", "1"]);
  assert.deepEqual(await texts(page, "#plan .command code"), ["fscan fix"]);
  await page.click(".urgent a >> text=lint-helper");
  assert.ok(await page.isVisible("#package-0 .finding"));
});

test("a fold of the plan has the major upgrades that it sums up", async () => {
  const page = await open("majors");
  assert.equal((await texts(page, "#plan .command code")).at(-1), "fscan fix --major");
  await page.click("#plan .more > summary");
  const commands = (await texts(page, "#plan .command code")).filter((command) => command.includes("--package"));
  assert.deepEqual([commands.length, new Set(commands).size], [12, 12]);
});

test("the cards are in the order of urgency, and say how bad each package is", async () => {
  const page = await open("usage#expand=all");
  const order = ["lint-helper", "express", "@acme/cors", "qs", "bundled-glob", "semver", "express-jwt", "@acme/static"];
  assert.deepEqual(await texts(page, ".package .name"), order);
  assert.equal((await texts(page, ".package .counts"))[0], "malware 1 critical blocking");
  assert.match(await page.innerText("header"), /1 malware/);

  const review = await open("five");
  assert.match((await texts(review, ".package:has([data-traits~=existing]) > summary"))[0], /^relay-core .* already in origin\/main 1 high not blocking/);
});

test("the page promises only what its commands do", async () => {
  const page = await open("usage");
  assert.deepEqual((await texts(page, ".tiles div")).slice(2), ["6 cleared by 5 upgrades", "3 that no command clears"]);
  assert.deepEqual(await texts(page, "#package-1 .command code"), ["npm install express@4.20.0", "npm update express"]);
  assert.match(await page.innerText(".package:has-text('express-jwt')"), /no safe version known[^]*1\.1\.0 fixes GHSA-jwt0, but has GHSA-worse/);
  await page.getByLabel("Status").selectOption({ label: "Its fix is not safe" });
  assert.deepEqual(await texts(page, ".package .name"), ["express-jwt"]);

  const ended = await open("last-affected#status=unfixed");
  assert.match((await texts(ended, ".finding")).join("|"), /^[^|]*GHSA-open.*no fix known$/);
  await ended.getByLabel("Status").selectOption("fixable");
  assert.match((await texts(ended, ".finding")).join("|"), /^[^|]*GHSA-ends.*does not affect 1\.1\.9$/);
});

test("usage is shown, counted, filtered and folded", async () => {
  const page = await open("usage");
  assert.deepEqual(await texts(page, ".usage-counts p"), ["2 in use", "5 of unknown use", "2 not in use"]);
  assert.match(await page.innerText(".overview"), /express brings the most findings: 4 of 9/);
  assert.match((await texts(page, ".usage.in-use"))[1], /src\/plugins\/cors\.ts:20 sets hook: 'onSend' Workaround: Until you upgrade/);
  assert.deepEqual(await texts(page, "#not-in-use summary"), ["Not in use: 1 finding 1 critical blocking"]);
  await page.getByLabel("Usage").selectOption("not-in-use");
  assert.deepEqual(await texts(page, ".finding .usage strong"), ["Not in use.", "Not in use."]);
  assert.deepEqual(await texts(page, ".usage-counts b"), ["0", "0", "2"]);
});

test("every count follows the filters", async () => {
  const page = await open("usage#severity=low");
  assert.deepEqual(await texts(page, ".chart b"), ["0", "0", "0", "3"]);
  assert.deepEqual(await texts(page, ".tiles b"), ["3", "0", "2", "1"]);
  assert.match(await page.innerText(".tiles"), /cleared by 2 upgrades/);
  assert.deepEqual(await texts(page, ".package .name"), ["express", "@acme/cors", "express-jwt"]);
  assert.deepEqual(await texts(page, "#package-1 .counts"), ["1 low blocking"]);
  assert.doesNotMatch(await page.innerText(".overview"), /brings the most/);

  const five = await open("five");
  assert.equal(await five.innerText("#shown"), "Showing 5 of 5 findings, 1 of 1 early warning, 1 of 1 ignored finding");
});

test("Production takes in no unknown scope without saying so", async () => {
  const page = await open("usage");
  for (const [label, count] of Object.entries({ Production: 7, "Production or unknown": 8, Development: 1 })) {
    await page.getByLabel("Scope").selectOption({ label });
    assert.equal(await matching(page), count, label);
  }
});

test("the address holds the filters and the open cards", async () => {
  const page = await open("many");
  const state = async () => [await page.innerText("#shown"), await texts(page, ".package[open] .name")];
  await page.getByLabel("Scope").selectOption("dev");
  await page.locator(".package:visible > summary").nth(1).click();
  await page.waitForURL(/open=/);
  const chosen = await state();
  assert.deepEqual([chosen[0], chosen[1].length], ["Showing 164 of 500 findings", 1]);
  await page.reload();
  assert.deepEqual(await state(), chosen);

  await page.locator("input[type=search]").pressSequentially("Flaw 9");
  assert.notDeepEqual(await state(), chosen);
  await page.goBack();
  assert.deepEqual(await state(), chosen);
  await page.goBack();
  assert.deepEqual(await state(), ["Showing 500 of 500 findings", []]);

  const linked = await open("usage#package-7");
  assert.ok(await linked.isVisible("#not-in-use #package-7 .finding"));
  assert.equal(await matching(await open("usage#scope=nonsense&open=nothing&expand=%")), 9);
});

test("a clean page names its project and what narrowed the scan", async () => {
  const page = await open("clean");
  assert.equal(await page.title(), "shop · fscan: Narrowed scan found nothing");
  assert.match(await page.innerText("header"), /shop[^]*Clean[^]*workspace @acme\/edge; excluding examples\/\*\*/);
});

test("a review leads with what is flagged, under its cause", async () => {
  const page = await open("review");
  const [flagged] = await texts(page, "#review li");
  assert.match(flagged, /^plain-crypto 4\.2\.1, added through http-client: runs an install script package-lock\.json:40/);
  assert.match((await texts(page, ".cause"))[0], /^http-client 1\.14\.0 → 1\.14\.1 raised .*added plain-crypto/);
  assert.match((await texts(page, ".cleared"))[0], /This clears 1 finding.*Long padding/);
});

test("2,000 changes fit one screen until more is asked for", async () => {
  const page = await open("big-review", { viewport: { width: 1280, height: 720 } });
  assert.ok((await bottomOf(page, "#review")) <= 720);
  assert.match((await texts(page, "#review li"))[0], /^plain-crypto/);
  assert.equal(await page.locator(".cause, .changes li").count(), 2000);
  await page.getByText("more causes").click();
  await page.click(".cause summary:has-text('package-58')");
  assert.equal((await texts(page, ".changes li")).length, 32);
});

test("among many projects and changes, unflagged malware is on the first screen", async () => {
  for (const viewport of [{ width: 1280, height: 720 }, { width: 360, height: 700 }]) {
    const page = await open("wide-review", { viewport });
    assert.deepEqual((await sections(page)).slice(0, 3), ["review", "plan", "projects"]);
    assert.match((await texts(page, "#review li"))[0], /^quiet-helper .*reported as malware/);
    assert.ok((await bottomOf(page, "#review li")) <= viewport.height);
  }
});

test("the period that has not ended shows, however many there were", async () => {
  const page = await open("relapses");
  for (const place of ["#timeline", ".origin"]) {
    assert.match((await texts(page, place))[0], /Locked since 2026-12-01 .* And 6 other periods\. Still in main/);
  }
  await page.getByText("Every period and ref").click();
  assert.equal((await texts(page, ".origin .more p")).length, 10);
  assert.match(await page.innerText(".limits"), /uncommitted changes left out/);
});

test("a shallow clone is not among the projects with no findings", async () => {
  const page = await open("shallow");
  assert.match((await texts(page, "#projects tbody tr")).join("|"), /^service-02 [^|]*incomplete 1 problem this is a shallow clone[^|]*$/);
  assert.deepEqual(await texts(page, "#projects summary"), ["4 projects with no findings"]);
});

test("the timeline places each period", async () => {
  const page = await open("history");
  const bars = await page.$$eval(".timeline rect", (bars) => bars.map((bar) => {
    const [own, axis] = [bar, bar.parentElement].map((element) => element.getBoundingClientRect());
    return [own.left - axis.left, own.width].map((pixels) => Math.round((100 * pixels) / axis.width));
  }));
  assert.deepEqual(bars, [[75, 25], [0, 9], [50, 1]]);
  assert.deepEqual((await texts(page, ".tiles div")).slice(2), ["1 still in a branch or tag", "1 only in the past"]);
  const text = await page.innerText("#timeline");
  assert.match(text, /not who installed it[^]*Still in main and release\/2\.x[^]*2026-09-17 .*aaaaaaaaaa.* to 2026-09-26 .*bbbbbbbbbb/);
});

test("of fifty projects, the three that were hit come first", async () => {
  const page = await open("fifty");
  assert.deepEqual((await sections(page)).slice(0, 4), ["notice problem", "plan", "projects", "spread"]);
  const rows = await texts(page, "#projects tbody tr");
  assert.deepEqual(rows.map((row) => row.split(" ")[0]), ["service-17", "service-44", "service-31", "src/legacy/yarn.lock"]);
  assert.match(rows[2], /malware 1 finding.*Findings never fail the scan/);
  assert.match(rows[0], /Any finding fails the scan/);
  assert.match(rows[3], /incomplete 1 problem unresolved merge conflict/);
  assert.deepEqual(await texts(page, "#projects summary"), ["46 projects with no findings"]);
  assert.equal((await texts(page, "#spread li:has-text('http-client') .holders a")).length, 3);
  assert.ok((await bottomOf(page, "#plan")) <= 900);

  await page.click("#projects a >> text=service-44");
  assert.deepEqual(await texts(page, ".package .title .path"), ["src/service-44/package-lock.json"]);
});

test("problems and warnings read well on a phone", async () => {
  const page = await open("problems", { viewport: { width: 360, height: 700 } });
  assert.doesNotMatch(await page.innerText("main"), /`/);
  await page.getByText("9 more problems").click();
  assert.equal((await texts(page, ".problem li")).length, 14);
  assert.equal(await page.$$eval(".notice, .notice *", (boxes) => boxes.filter((box) => box.scrollTop++ < box.scrollTop).length), 0);
  assert.equal((await texts(page, ".warning li")).length, 1);
  assert.deepEqual(await texts(page, ".warning .command code"), ['exclude: ["test/fixtures"]']);

  const beforeEachBreak = await page.$eval(".problem .path", (path) => {
    const letters = [];
    for (const walker = document.createTreeWalker(path, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
      [...walker.currentNode.data].forEach((letter, i) => {
        const range = new Range();
        range.setStart(walker.currentNode, i);
        range.setEnd(walker.currentNode, i + 1);
        letters.push({ letter, top: range.getBoundingClientRect().top });
      });
    }
    return letters.filter(({ top }, i) => letters[i + 1]?.top > top).map(({ letter }) => letter);
  });
  assert.deepEqual([...new Set(beforeEachBreak)], ["/"]);
});

test("the chart's bars are in proportion", async () => {
  const page = await open("five");
  const widths = await page.$$eval(".chart .development", (bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  assert.deepEqual(widths.map((width) => Math.round((10 * width) / widths[0])), [10, 20, 10, 10]);
});

test("a command can be copied", async () => {
  const page = await open("five", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.click(".package .command button");
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "npm install @acme/proxy@11.6.6");
});

test("hostile text is shown and does nothing", async () => {
  const page = await open("hostile");
  assert.match(await page.title(), /fscan: Failed$/);
  assert.ok((await page.innerText(".package .name")).startsWith(`"><script>document.title='pwned'</script><img src=x`));
  assert.equal(await page.locator("img, script:not([type=module]), a:not([href^='#package-'])").count(), 0);
  await page.getByLabel("Lockfile").selectOption({ index: 1 });
  await page.fill("input[type=search]", "<script>");
  assert.equal(await matching(page), 7);
  assert.ok((await overflow(page)) <= 0);
  assert.deepEqual(incidents, []);

  // The page's policy is the second defence, should markup ever get through.
  const refused = page.waitForEvent("console");
  const injected = `<button id="injected" onclick="document.title='pwned'">x</button>`;
  await page.evaluate((markup) => document.body.insertAdjacentHTML("beforeend", markup), injected);
  await page.click("#injected");
  assert.match((await refused).text(), /Content Security Policy/);
  incidents.length = 0;
  assert.match(await page.title(), /fscan: Failed$/);
});

test("the page is whole without scripts", async () => {
  const page = await open("five", { javaScriptEnabled: false });
  assert.equal(await page.locator(".finding:visible").count(), 7);
  assert.equal(await page.locator("button:visible").count(), 0);
  const counts = (/** @type {Page} */ page) => texts(page, ".overview, .counts, #plan p");
  assert.deepEqual(await counts(page), await counts(await open("five")));
});

for (const colorScheme of ["light", "dark"]) {
  test(`the ${colorScheme} theme is accessible, wide and narrow`, async () => {
    for (const name of ["five", "usage", "review", "history", "fifty"]) {
      const page = await open(name, { colorScheme });
      const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128);
      assert.equal(await isDark(), colorScheme === "dark");
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => axe.run());
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
      for (const width of [1200, 340]) {
        await page.setViewportSize({ width, height: 1900 });
        assert.ok((await overflow(page)) <= 0, `${name} overflows at ${width}`);
        const folder = process.env.FSCAN_SCREENSHOTS;
        if (folder) await page.screenshot({ path: path.join(folder, `${name}-${colorScheme}-${width}.png`) });
      }
      await page.click("#theme");
      assert.equal(await isDark(), colorScheme !== "dark");
    }
  });
}
