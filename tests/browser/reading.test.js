// Search, the theme switch, code, anchors, printing, and the preview server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { COMMAND, PHONE, assertAccessible, assertNoHorizontalScroll, buildSite, createDirectory, getButton, launchBrowser, openPage, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const fillerPosts = Object.fromEntries(
  Array.from({ length: 120 }, (_, post) => [`posts/filler-${post}.md`, `# Filler ${post}\ncommon ${Array.from({ length: 40 }, (_, word) => `w${post}x${word}`).join(" ")}`]),
);
const content = createDirectory({
  ...fillerPosts,
  "posts/coffee.md": "# Café notes\nA <b>roast</b>ed bean, and `<script>` tags.\n\n## One\n\n```sh\necho hi\n```\n\n## Two\n" + "line\n\n".repeat(80) + "## Three\n- [ ] task\n\n> [!NOTE]\n> Mind.",
  "posts/tea.md": "# Tea\nNot a cafe, though a bean is named once.",
  "posts/cpp.md": "# Templates\nZebras like C++17.",
  "posts/csharp.md": "# Generics\nZebras like C#, and page#anchor.",
  "posts/tokyo.md": "# 旅\n東京都に行きました",
  "posts/arabic.md": "---\nlang: ar\n---\n# مرحبا\nكِتاب جديد",
});
const [customSite, browser] = await Promise.all([buildSite({ base: "/sub/", args: ["--content", content] }), launchBrowser()]);
after(() => browser.close());

const listSearchRequests = (page) => page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name).filter((name) => name.includes("search")));

test("search loads only when / is pressed, and finds words in posts and guides", () =>
  withPage(browser, customSite.url, { viewport: PHONE }, async (page) => {
    assert.deepEqual(await listSearchRequests(page), []);
    await page.keyboard.press("/");
    for (const [query, status, titles] of [
      ["CAFE", "2 results", ["Café notes", "Tea"]],
      ["bean roasted", "1 result", ["Café notes"]],
      ["w77x1", "1 result", ["Filler 77"]],
      ["zzzz", "No results", []],
      ["京都", "1 result", ["旅"]],
      ["كتاب", "1 result", ["مرحبا"]],
      ["wrk2", "1 result", ["Latency lab"]],
      ["C++", "1 result", ["Templates"]],
      ["c#", "1 result", ["Generics"]],
      ["zebras page anchor", "1 result", ["Generics"]],
      ["<script>", null, null],
    ]) {
      await page.getByRole("searchbox").fill("");
      await page.locator(".search-dialog li").first().waitFor({ state: "detached" });
      await page.getByRole("searchbox").fill(query);
      await page.getByRole("status").getByText(status ?? "result").waitFor();
      if (titles) assert.deepEqual(await page.locator(".search-dialog b").allInnerTexts(), titles);
    }
    await page.locator(".search-dialog li", { hasText: "<script> tags" }).locator("mark").waitFor();
    await assertAccessible(page);
  }));

test("search results are paged, and open by keyboard", () =>
  withPage(browser, customSite.url, {}, async (page) => {
    await getButton(page, "Search").click();
    await page.keyboard.type("filler common");
    await page.getByText("120 results").waitFor();
    await getButton(page, "More results").click();
    await page.locator(".search-dialog li").nth(19).waitFor();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await page.waitForURL(/\/sub\/blog\/filler-\d+\/$/);
  }));

test("search opens the first result on Enter, and Back and reload restore the results", () =>
  withPage(browser, customSite.url, {}, async (page) => {
    await page.route("**/*search*/**", async (route) => setTimeout(() => route.continue().catch(() => {}), 150));
    await page.keyboard.press("/");
    await page.keyboard.type("roasted\n");
    await page.waitForURL(/\/blog\/coffee\/$/);
    for (const navigate of [() => page.goBack(), () => page.reload()]) {
      await navigate();
      await page.locator(".search-dialog b", { hasText: "Café notes" }).waitFor();
      assert.equal(page.url(), `${customSite.url}?q=roasted`);
    }
    await page.keyboard.press("Escape");
    await page.waitForURL(customSite.url);
    await page.keyboard.press("/");
    await page.keyboard.type("w77x1\n");
    await page.waitForURL(/\/blog\/filler-77\/$/);
  }));

test("search recovers from a script that failed to load", async () => {
  const page = await openPage(browser, customSite.url);
  await page.route("**/assets/search-*", (route) => route.abort(), { times: 1 });
  await page.keyboard.press("/");
  await page.getByText("Search could not be loaded").waitFor();
  await page.keyboard.type("roasted");
  await page.locator(".search-dialog b", { hasText: "Café notes" }).waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  await page.context().close();
});

test("stored theme applies before any script file loads", () =>
  withPage(browser, customSite.url, { colorScheme: "light" }, async (page) => {
    await getButton(page, "Dark theme").click();
    await page.route("**/*.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
    await page.goto(`${customSite.url}blog/coffee/`);
    assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor), "rgb(20, 23, 28)");
    await assertAccessible(page);
    await page.emulateMedia({ media: "print" });
    assert.deepEqual([await page.locator("h1").evaluate((title) => getComputedStyle(title).color), await page.getByRole("navigation").count()], ["rgb(31, 35, 40)", 0]);
  }));

test("code blocks copy, and a table-of-contents link scrolls on every click", () =>
  withPage(browser, `${customSite.url}blog/coffee/`, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await getButton(page, "Copy").click();
    await getButton(page, "Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "echo hi\n");
    await page.getByText("Contents", { exact: true }).click();
    for (let clickCount = 0; clickCount < 2; clickCount++) {
      await page.getByRole("navigation", { name: "Contents" }).getByText("Three").click();
      await waitForFrames(page);
      assert.ok((await page.evaluate(() => scrollY)) > 2_000);
    }
  }));

test("right-to-left text has that direction in its post and in lists", () =>
  withPage(browser, `${customSite.url}blog/arabic/`, {}, async (page) => {
    const getTextDirection = () => page.getByText("جديد").evaluate((text) => getComputedStyle(text).direction);
    assert.equal(await getTextDirection(), "rtl");
    await page.goto(`${customSite.url}blog/`);
    assert.equal(await getTextDirection(), "rtl");
  }));

/** Starts `fieldlab serve`, and returns its address. */
function startServer(context, ...args) {
  const server = spawn(COMMAND, ["serve", "--port", "0", ...args]);
  context.after(() => server.kill());
  return new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (text) => /Serving \S+ /.test((log += text)) && resolve(/Serving (\S+) /.exec(log)[1]));
    server.on("exit", () => reject(new Error(log)));
  });
}

test("serve reloads on save, and keeps the last good site after an error", async (context) => {
  const contentDirectory = createDirectory({ "posts/a.md": "First words", "site.toml": "labs = ['latency']" });
  const url = await startServer(context, "--content", contentDirectory, "--base-url", "/sub/");
  const page = await openPage(browser, `${url}blog/a`);
  symlinkSync("me@host.123", `${contentDirectory}/posts/.#a.md`);
  writeFileSync(`${contentDirectory}/posts/a.md`, "Second thoughts");
  await page.locator(".prose", { hasText: "Second thoughts" }).waitFor();
  writeFileSync(`${contentDirectory}/posts/a.md`, "---\ndate: <b>soon\n---\n");
  await page.getByRole("alert").filter({ hasText: 'a.md: line 2: date "<b>soon"' }).waitFor();
  assert.equal(await page.locator(".prose").innerText(), "Second thoughts");
  const loader = await page.request.get(`${url}embed.js`);
  const missing = await page.request.get(`${url}nothing/`);
  assert.deepEqual([loader.status(), loader.headers()["access-control-allow-origin"], missing.status()], [200, "*", 404]);
  assert.equal(missing.headers()["access-control-allow-origin"], undefined);
  assert.match(await missing.text(), /no page here/);
  await page.context().close();
});

test("serve starts on invalid content, and watches an image outside posts/", async (context) => {
  const contentDirectory = createDirectory({ "posts/a.md": "---\ntitle: a: b\n---\n", "images/other.txt": "" });
  const page = await openPage(browser, `${await startServer(context, "--content", contentDirectory)}blog/a/`);
  await page.getByRole("alert").filter({ hasText: "a.md: line 2" }).waitFor();
  writeFileSync(`${contentDirectory}/posts/a.md`, "![A chart](../images/chart.svg)");
  await page.getByText("Image unavailable").waitFor();
  for (const width of [30, 400]) {
    writeFileSync(`${contentDirectory}/images/chart.svg`, `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="10"/>`);
    await page.waitForFunction((expected) => document.querySelector(".prose img")?.naturalWidth === expected, width);
  }
  await page.context().close();
});

test("long tags, a long menu and the site title fit on a phone", async () => {
  const tag = "infrastructure".repeat(6);
  const pages = Object.fromEntries(["About", "Projects", "Speaking"].map((name) => [`pages/${name}.md`, `# ${name}`]));
  const { url } = await buildSite({ args: ["--content", createDirectory({ ...pages, "site.toml": "title = 'Notes on tides'", "posts/a.md": `---\ntags: [${tag}]\nauthor: ${tag}\n---\n` })] });
  for (const route of ["blog/a/", "tags/", `tags/${tag}/`, "labs/latency/"]) {
    await withPage(browser, url + route, { viewport: { width: 360, height: 667 } }, async (page) => {
      await assertNoHorizontalScroll(page);
      assert.equal(await page.locator(".site-title").evaluate((title) => title.scrollWidth - title.clientWidth), 0, route);
    });
  }
});

test("static render without script has a notice and dimmed controls", async () => {
  const { url } = await buildSite({ args: ["--content", createDirectory({ "posts/a.md": "<fieldlab-latency></fieldlab-latency>" })] });
  for (const javaScriptEnabled of [false, true]) {
    await withPage(browser, `${url}blog/a/`, { javaScriptEnabled }, async (page) => {
      if (javaScriptEnabled) await waitUntilReady(page, "latency");
      const opacity = await page.locator(".primary").first().evaluate((primary) => getComputedStyle(primary).opacity);
      assert.deepEqual([await page.locator(".no-script:visible").count(), opacity], javaScriptEnabled ? [0, "1"] : [1, "0.45"]);
    });
  }
});
