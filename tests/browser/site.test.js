// Pages, from a plain file server and under a sub-path.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { DESKTOP, assertAccessible, assertNoHorizontalScroll, buildSite, createDirectory, labs, launchBrowser, waitUntilReady, withPage } from "./harness.js";

const BASE = "/notes/2027/";
const NARROW = { width: 320, height: 600 };
const corpusDirectory = process.env.FIELDLAB_CORPUS;

const feed = {
  title: "Workshop notes",
  home_page_url: "https://workshop.example/",
  items: [
    {
      id: "https://workshop.example/blog/plain",
      title: "A post with no lab",
      tags: ["wood"],
      date_published: "2026-05-12T00:00:00Z",
      content_html: `<img src="/posts/bench.png" alt="A bench"><video src="/posts/saw.mp4" aria-label="Sawing"></video>
        <h2>Wide things</h2><pre>${"long ".repeat(60)}</pre><table><tr><th>Size</th>${"<td>unbreakable_cell</td>".repeat(9)}</tr></table>`,
    },
    { id: "https://workshop.example/blog/linked", title: "A post with a lab", content_html: `<h2>One</h2><a href="/labs/latency">the lab</a><h2>Two</h2>` },
  ],
};

const [browser, site, customSite] = await Promise.all([
  launchBrowser(),
  buildSite({ base: BASE }),
  buildSite({ base: BASE, args: ["--feed", `${createDirectory({ "feed.json": JSON.stringify(feed) })}/feed.json`] }),
]);
after(() => browser.close());

/** Follows every link within a site, checking that each page and each anchor exists. */
async function crawlSite(start) {
  const links = new Set([start]);
  const ids = new Map();
  await withPage(browser, start, { javaScriptEnabled: false }, async (page) => {
    for (const link of links) {
      const [pageUrl, anchor] = link.split("#");
      if (!ids.has(pageUrl)) {
        assert.equal((await page.request.get(pageUrl)).status(), 200, pageUrl);
        if (!new URL(pageUrl).pathname.endsWith("/")) continue;
        await page.goto(pageUrl);
        ids.set(pageUrl, await page.locator("[id]").evaluateAll((elements) => elements.map((element) => element.id)));
        const actual = await page.locator("[href]").evaluateAll((elements) => elements.map((element) => element.href));
        for (const href of actual) if (href.startsWith(new URL(start).origin)) links.add(href.replace(/\?[^#]*/, ""));
      }
      assert.ok(!anchor || ids.get(pageUrl).includes(decodeURIComponent(anchor)), link);
    }
  });
  return [...ids.keys()];
}

test("every link and anchor resolves under a base path", async () => {
  assert.ok((await crawlSite(site.url)).length > 8 + labs.length);
});

for (const [colorScheme, viewport] of [["light", DESKTOP], ["dark", NARROW]]) {
  test(`pages have no axe violation and no horizontal scroll (${colorScheme})`, async () => {
    const pages = ["", "blog/", "blog/a-queue-is-a-slow-way-to-say-no/", "tags/", "tags/latency/", "labs/", "embed/", "embed/latency/", "404.html"];
    for (const pageUrl of [...pages.map((route) => site.url + route), customSite.url, `${customSite.url}blog/plain/`]) {
      await withPage(browser, pageUrl, { colorScheme, viewport }, async (page) => {
        await assertAccessible(page);
        await assertNoHorizontalScroll(page);
      });
    }
  });
}

test("post that links to a lab gets a compact lab at the end of that section", () =>
  withPage(browser, `${customSite.url}blog/linked/`, {}, async (page) => {
    const lab = await waitUntilReady(page, "latency");
    assert.deepEqual(await lab.evaluate((element) => [element.getAttribute("chrome"), element.parentElement.querySelector(".lab-host + noscript + *").id]), ["compact", "two"]);
    await page.getByRole("link", { name: "the lab", exact: true }).click();
    await waitUntilReady(page, "latency");
    assert.equal(page.url(), `${customSite.url}labs/latency/`);
  }));

test("post without a lab loads no wasm and at most 15 kB", (context) =>
  withPage(browser, `${customSite.url}blog/plain/`, {}, async (page) => {
    const requestedUrls = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
    const paths = requestedUrls.filter((pageUrl) => pageUrl.startsWith(customSite.url)).map((pageUrl) => pageUrl.slice(customSite.url.length));
    assert.ok(paths.length > 0 && paths.every((path) => /\.(css|js|svg)$/.test(path)), String(paths));
    const bytes = paths.reduce((sum, path) => sum + brotliCompressSync(readFileSync(customSite.files + path)).length, 0);
    context.diagnostic(`a post with no lab fetches ${bytes} bytes`);
    assert.ok(bytes <= 15_000);
  }));

test("unreachable media is replaced by its description, and dates ignore the time zone", () =>
  withPage(browser, `${customSite.url}blog/plain/`, { timezoneId: "Pacific/Honolulu" }, async (page) => {
    await page.getByText("Image unavailable: A bench").waitFor();
    await page.getByText("Video unavailable: Sawing").waitFor();
    assert.equal(await page.getByRole("link", { name: "Image unavailable" }).getAttribute("href"), "https://workshop.example/posts/bench.png");
    assert.equal(await page.locator(".byline time").innerText(), "12 May 2026");
  }));

test("lab page with a query hides the default run while loading", () =>
  withPage(browser, site.url, {}, async (page) => {
    await page.route("**/*.wasm", () => {});
    await page.goto(`${site.url}labs/latency/?rate=1`);
    assert.deepEqual([await page.locator(".readout").count(), await page.locator(".readout:visible").count()], [3, 0]);
  }));

describe("the reference feed", () => {
  const options = { skip: !corpusDirectory && "needs FIELDLAB_CORPUS" };
  const buildReferenceSite = () => buildSite({ base: BASE, args: ["--feed", `${corpusDirectory}/posts/feed.json`] });
  const readFeedItems = () => JSON.parse(readFileSync(`${corpusDirectory}/posts/feed.json`, "utf8")).items;
  const getItemRoute = (item) => `${new URL(item.url).pathname.slice(1)}/`;

  test("every post is complete without script", options, async () => {
    const reference = await buildReferenceSite();
    for (const item of readFeedItems()) {
      await withPage(browser, reference.url + getItemRoute(item), { javaScriptEnabled: false }, async (page) => {
        const [displayed, expected] = await page.locator(".prose").evaluate((prose, html) => {
          prose.querySelectorAll(".lab-host, noscript, figure:has(.language-go)").forEach((added) => added.remove());
          return [prose, new DOMParser().parseFromString(html, "text/html").body].map((body) => body.textContent.trim());
        }, item.content_html);
        assert.equal(displayed, expected);
      });
    }
  });

  test("every post is accessible and fits a narrow phone", options, async () => {
    const reference = await buildReferenceSite();
    for (const item of readFeedItems()) {
      await withPage(browser, reference.url + getItemRoute(item), { viewport: NARROW }, async (page) => {
        await assertAccessible(page);
        await assertNoHorizontalScroll(page);
      });
    }
  });

  test("links and anchors resolve, and each post has the labs that it names", options, async () => {
    const reference = await buildReferenceSite();
    assert.ok((await crawlSite(reference.url)).length > 25);
    const displayed = readFeedItems().map((item) => [...readFileSync(`${reference.files}${getItemRoute(item)}index.html`, "utf8").matchAll(/<fieldlab-(\w+)/g)].map(([, name]) => name));
    assert.deepEqual(displayed, [["agent"], ["agent"], ["latency"], ["rails", "payments"], ["payments"], ["train"]]);
  });

  test("latency post shows its Go source, then the mounted lab", options, async () =>
    withPage(browser, (await buildReferenceSite()).url + getItemRoute(readFeedItems()[2]), {}, async (page) => {
      const lab = await waitUntilReady(page, "latency");
      assert.match(await lab.evaluate((element) => element.previousElementSibling.textContent), /^package main/);
    }));
});
