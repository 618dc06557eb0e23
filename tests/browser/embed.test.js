// The custom element in a third-party page.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, rmSync } from "node:fs";
import { after, describe, test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { buildSite, getButton, getReport, labs, launchBrowser, openPage, serveHostPage, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite({ base: "/deep/path/" }), launchBrowser()]);
after(() => browser.close());

const createLoaderTag = (sourceSite = site, query = "") => `<script type="module" src="${sourceSite.url}embed.js${query}"></script>`;
const createLabTag = (name, attributes = "", fallback = "") => `<fieldlab-${name} ${attributes}>${fallback}</fieldlab-${name}>`;
const createPolicyHeaders = (sourceSite, wasm = "'wasm-unsafe-eval'") => {
  const { origin } = new URL(sourceSite.url);
  return { "content-security-policy": `default-src 'none'; img-src data:; style-src 'self'; script-src ${origin} ${wasm}; connect-src ${origin}` };
};
/** A page on a second origin that allows only what the docs ask for. */
const serveStrictPage = (body, sourceSite = site) => serveHostPage(body, { head: createLoaderTag(sourceSite), headers: createPolicyHeaders(sourceSite) });
const getHeight = (lab) => lab.evaluate((element) => Math.round(element.shadowRoot.querySelector(".lab").getBoundingClientRect().height));
const getBackgroundColor = (lab) => lab.locator(".lab").evaluate((root) => getComputedStyle(root).backgroundColor);

test("loader is under 3 kB", (context) => {
  const bytes = brotliCompressSync(readFileSync(`${site.files}/embed.js`)).length;
  context.diagnostic(`the loader is ${bytes} bytes`);
  assert.ok(bytes < 3_000);
});

test("elements are isolated from each other and from a hostile page", async () => {
  const hostileCss = `html { font-size: 10px } body { letter-spacing: 4px; text-transform: uppercase; direction: rtl; --text: red; --color: red }
    * { box-sizing: content-box !important; color: lime !important; font: italic 3rem/4 serif !important; margin: 0 !important }
    button, svg, table, p { display: none !important }`;
  const body = labs.map(({ name }) => createLabTag(name).repeat(2)).join("");
  const head = `${createLoaderTag()}${createLoaderTag()}${createLoaderTag(site, "?again")}<link rel="stylesheet" href="host.css">`;
  const url = `${await serveHostPage(body, { head, files: { "host.css": hostileCss }, headers: createPolicyHeaders(site) })}?preset=nonsense`;
  const plainPage = await openPage(browser, await serveHostPage(body, { head: `${createLoaderTag()}<style>html { font-size: 24px } body { margin: 0 }</style>` }));
  await withPage(browser, url, {}, async (page) => {
    const serializeHostPage = () => page.evaluate(() => document.documentElement.outerHTML.replaceAll(/ data-state="\w+"/g, "") + location.href);
    const before = await serializeHostPage();
    const elements = [];
    for (const { name } of labs) elements.push(await waitUntilReady(page, name, 0), await waitUntilReady(page, name, 1));
    for (const [index, { name, presets }] of labs.entries()) {
      const lab = elements[2 * index];
      assert.equal(await getHeight(lab), await getHeight(await waitUntilReady(plainPage, name)), name);
      assert.equal(await lab.getByRole("link", { name: "Open the full lab" }).getAttribute("href"), `${site.url}labs/${name}/`);
      assert.equal(await lab.locator("canvas, [style]").count(), 0);
      await lab.evaluate((element) => element.addEventListener("fieldlab-change", () => (element.changes = (element.changes ?? 0) + 1)));
      const reports = await Promise.all(elements.map(getReport));
      await getButton(lab, presets.at(-1).label).click();
      await waitForFrames(page);
      const changed = (await Promise.all(elements.map(getReport))).flatMap((report, index) => (JSON.stringify(report) === JSON.stringify(reports[index]) ? [] : index));
      assert.deepEqual([changed, await lab.evaluate((element) => element.changes)], [[2 * index], 1], name);
    }
    assert.equal(await serializeHostPage(), before);
  });
  await plainPage.context().close();
});

for (const { name, params, presets } of labs) {
  describe(name, () => {
    test("element applies attribute changes, keeps its run when moved and restarts when reattached", async () =>
      withPage(browser, await serveStrictPage(`${createLabTag(name)}<p>after</p>`), {}, async (page) => {
        const lab = await waitUntilReady(page, name);
        // React and Vue assign to a property where there is one.
        assert.deepEqual(await lab.evaluate((element, params) => params.filter(({ name }) => name in element), params), []);
        const initialReport = await getReport(lab);
        await getButton(lab, presets.at(-1).label).click();
        const presetReport = await getReport(lab);
        await lab.evaluate((element) => {
          element.setAttribute("chrome", "compact");
          document.body.append(element);
        });
        await getButton(lab, "Share").waitFor({ state: "detached" });
        await page.waitForTimeout(50);
        assert.deepEqual([await getReport(lab), await lab.locator(".lab").count()], [presetReport, 1]);

        await lab.evaluate(async (element) => {
          element.remove();
          await new Promise((resolve) => setTimeout(resolve, 50));
          document.body.append(element);
        });
        assert.deepEqual([await getReport(await waitUntilReady(page, name)), await lab.locator(".lab").count()], [initialReport, 1]);
        await lab.evaluate((element, preset) => element.setAttribute("preset", preset), presets.at(-1).name);
        assert.deepEqual(await getReport(lab), presetReport);
        await lab.evaluate((element) => element.setAttribute("preset", "nonsense"));
        await lab.getByText("Using the default instead").waitFor();
      }));

    test("element leaks no listeners, nodes, frames or memory over 200 mounts", async (context) =>
      withPage(browser, await serveHostPage("", { head: createLoaderTag() }), { reducedMotion: "no-preference" }, async (page) => {
        await page.evaluate(() => {
          const { instantiateStreaming } = WebAssembly;
          WebAssembly.instantiateStreaming = async (...args) => {
            const result = await instantiateStreaming(...args);
            globalThis.memory = result.instance.exports.memory;
            return result;
          };
          const request = requestAnimationFrame;
          globalThis.requestAnimationFrame = (callback) => (globalThis.frameRequestCount++, request(callback));
        });
        const session = await page.context().newCDPSession(page);
        await session.send("Performance.enable");
        const runMountCycles = async (count) => {
          await page.evaluate(async ([name, count]) => {
            for (let mountedCount = 0; mountedCount < count; mountedCount += 10) {
              const batch = Array.from({ length: 10 }, () => document.createElement(`fieldlab-${name}`));
              batch.forEach((lab) => (lab.style.cssText = "position: fixed; top: 0; width: 300px; height: 40px; contain: strict"));
              document.body.append(...batch);
              await Promise.all(batch.map((lab) => new Promise((resolve) => lab.addEventListener("fieldlab-ready", resolve))));
              batch.forEach((lab) => lab.remove());
              await new Promise((resolve) => setTimeout(resolve, 20));
            }
          }, [name, count]);
          // Rust's side of a listener is freed by a finaliser, which lets a later collection free more.
          for (let pass = 0; pass < 3; pass++) await session.send("HeapProfiler.collectGarbage").then(() => page.waitForTimeout(50));
          const { metrics } = await session.send("Performance.getMetrics");
          const [listeners, nodes] = ["JSEventListeners", "Nodes"].map((metricName) => metrics.find((metric) => metric.name === metricName).value);
          return { listeners, nodes, bytes: await page.evaluate(() => globalThis.memory.buffer.byteLength) };
        };
        const baseline = await runMountCycles(50);
        const final = await runMountCycles(150);
        context.diagnostic(`${JSON.stringify(baseline)} then ${JSON.stringify(final)}`);
        assert.ok(final.listeners <= baseline.listeners && final.nodes <= baseline.nodes && final.bytes <= baseline.bytes * 1.25, JSON.stringify([baseline, final]));
        await page.evaluate(() => (globalThis.frameRequestCount = 0));
        await page.waitForTimeout(200);
        assert.equal(await page.evaluate(() => globalThis.frameRequestCount), 0);
      }));

    test("theme follows the host's color scheme, the theme attribute and custom properties", async () =>
      withPage(browser, await serveStrictPage(createLabTag(name)), { colorScheme: "dark" }, async (page) => {
        const lab = await waitUntilReady(page, name);
        const LIGHT = "rgb(243, 241, 234)";
        const DARK = "rgb(29, 34, 42)";
        const colors = [await getBackgroundColor(lab)];
        for (const change of [
          () => (document.documentElement.style.colorScheme = "light dark"),
          (element) => element.setAttribute("theme", "light"),
          (element) => element.style.setProperty("--fieldlab-background", "rgb(1, 2, 3)"),
        ]) {
          await lab.evaluate(change);
          colors.push(await getBackgroundColor(lab));
        }
        assert.deepEqual(colors, [LIGHT, DARK, LIGHT, "rgb(1, 2, 3)"]);
      }));

    test("loader fetches only the lab in use, when it nears the viewport", async () =>
      withPage(browser, await serveStrictPage("<p>text</p>".repeat(200) + createLabTag(name, "", "The fallback")), {}, async (page) => {
        const listFetchedAssets = () => page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => /(\w+)(-\w+)?\.\w+$/.exec(name)[1]).sort());
        await waitForFrames(page, 10);
        assert.deepEqual([await listFetchedAssets(), await page.getByText("The fallback").isVisible()], [["embed"], true]);
        await waitUntilReady(page, name);
        assert.deepEqual(await listFetchedAssets(), ["embed", "lab", name, name, name].sort());
      }));

    test("load failure keeps the fallback, shows a link and fires fieldlab-error", async () => {
      const brokenSite = await buildSite();
      for (const file of readdirSync(`${brokenSite.files}/assets`)) if (file.endsWith(".wasm")) rmSync(`${brokenSite.files}/assets/${file}`);
      const body = "<p>text</p>".repeat(200) + createLabTag(name, "", "The fallback");
      for (const [sourceSite, url] of [[brokenSite, await serveStrictPage(body, brokenSite)], [site, await serveHostPage(body, { head: createLoaderTag(), headers: createPolicyHeaders(site, "") })]]) {
        const page = await openPage(browser, url);
        await page.evaluate(() => new Promise((resolve) => (addEventListener("fieldlab-error", () => resolve()), scrollTo(0, 99_999))));
        assert.ok(await page.locator('[data-state="error"]').getByText("The fallback").isVisible());
        assert.equal(await page.getByRole("link").getAttribute("href"), `${sourceSite.url}labs/${name}/`);
        await page.context().close();
      }
    });
  });
}

test("play(), pause() and reset() work, and removing one element leaves another playing", async () =>
  withPage(browser, await serveStrictPage(createLabTag("latency", 'chrome="compact"').repeat(2)), { viewport: { width: 1000, height: 1600 } }, async (page) => {
    const first = await waitUntilReady(page, "latency", 0);
    const second = await waitUntilReady(page, "latency", 1);
    const start = await getReport(first);
    for (const lab of [first, second]) await lab.evaluate((element) => element.play());
    await waitForFrames(page, 5);
    await second.evaluate((element) => element.remove());
    const samplePlayhead = async () => (await waitForFrames(page, 5), (await getReport(first)).params.until);
    assert.notEqual(await samplePlayhead(), await samplePlayhead());
    await first.evaluate((element) => element.pause());
    assert.equal(await samplePlayhead(), await samplePlayhead());
    await first.evaluate((element) => element.reset());
    assert.deepEqual(await getReport(first), start);
  }));

describe("panic hook", () => {
  const PANIC_MESSAGE = "window.performance is unavailable";
  const LARGE_VIEWPORT = { viewport: { width: 1000, height: 2400 } };

  /** Opens a page that records `fieldlab-error` events, and on which `window.performance` can be removed. */
  async function openInstrumentedPage(context, body) {
    const page = await openPage(browser, await serveHostPage(body, { head: createLoaderTag() }), LARGE_VIEWPORT);
    context.after(() => page.context().close());
    await page.evaluate(() => {
      const { performance } = globalThis;
      Object.defineProperty(globalThis, "performance", { get: () => (globalThis.isClockRemoved ? undefined : performance) });
      globalThis.errorMessages = [];
      addEventListener("fieldlab-error", ({ detail }) => globalThis.errorMessages.push(detail.message));
    });
    return page;
  }

  const assertPanicEvents = async (page, expectedCount) => {
    const messages = await page.evaluate(() => globalThis.errorMessages);
    assert.deepEqual(messages.map((message) => message.includes(PANIC_MESSAGE)), Array(expectedCount).fill(true), String(messages));
  };

  test("panic puts every element of that lab in the error state, and no other lab", async (context) => {
    const page = await openInstrumentedPage(context, ["latency", "latency", "train"].map((name) => createLabTag(name, 'chrome="compact"')).join(""));
    const latencyLabs = [await waitUntilReady(page, "latency", 0), await waitUntilReady(page, "latency", 1)];
    const trainLab = await waitUntilReady(page, "train");
    await latencyLabs[0].evaluate(async (element) => {
      globalThis.isClockRemoved = true;
      element.play();
      await new Promise((resolve) => element.addEventListener("fieldlab-error", resolve));
      globalThis.isClockRemoved = false;
    });
    for (const lab of latencyLabs) {
      assert.match(await lab.getByRole("alert").innerText(), new RegExp(`internal error[^]*${PANIC_MESSAGE}`));
      assert.deepEqual([await lab.getAttribute("data-state"), await getReport(lab)], ["error", undefined]);
    }
    await assertPanicEvents(page, 2);

    const { until } = (await getReport(trainLab)).params;
    await getButton(trainLab, "Step forward").click();
    assert.notEqual((await getReport(trainLab)).params.until, until);
  });

  test("panic during mounting keeps the fallback and reports the panic's message", async (context) => {
    const page = await openInstrumentedPage(context, "");
    await page.evaluate(async (html) => {
      globalThis.isClockRemoved = true;
      document.body.innerHTML = html;
      await new Promise((resolve) => addEventListener("fieldlab-error", resolve));
      globalThis.isClockRemoved = false;
    }, createLabTag("latency", "", "The fallback"));
    assert.ok(await page.locator('[data-state="error"]').getByText("The fallback").isVisible());
    await assertPanicEvents(page, 1);
  });
});
