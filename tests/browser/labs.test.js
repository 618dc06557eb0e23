// The common tests, which run for every lab in the registry.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { after, describe, test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { DESKTOP, PHONE, assertAccessible, assertNoHorizontalScroll, buildSite, clickPreset, getButton, getReport, labs, launchBrowser, openPage, runFieldlab, waitForFrames, waitUntilReady, withPage } from "./harness.js";

/** The limit on everything that a lab fetches before it mounts, in brotli bytes. */
const BYTE_CAPS = { agent: 420_000, latency: 300_000, payments: 300_000, rails: 300_000, train: 300_000 };
/** These show a recommendation instead of a button that causes a failure. */
const LABS_WITHOUT_FAILURE = ["rails"];
const LABS_WITH_MODE_TABS = ["agent", "payments"];

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

async function createShareLink(lab) {
  await getButton(lab, "Share").click();
  return lab.getByLabel("Share link").inputValue();
}

const getHeights = (page, name) =>
  page.locator(`fieldlab-${name}`).evaluateAll((elements) => elements.map((element) => Math.round(element.getBoundingClientRect().height)));

/**
 * The edges, relative to the lab, of each figure's paths, glyphs and labels, and of each part of a
 * scene that is drawn in HTML. Glyphs are compared as one box, because a mounted figure merges them.
 */
const measureSceneGeometry = (page) =>
  page.locator(".lab .body").evaluate((body) => {
    const origin = body.getBoundingClientRect();
    const measureUnion = (elements) => {
      const boxes = [...elements].map((element) => element.getBoundingClientRect()).filter((box) => box.width || box.height);
      if (!boxes.length) return [];
      const getEdge = (select, side) => select(...boxes.map((box) => box[side]));
      return [getEdge(Math.min, "left") - origin.left, getEdge(Math.min, "top") - origin.top, getEdge(Math.max, "right") - origin.left, getEdge(Math.max, "bottom") - origin.top];
    };
    const layers = [...body.querySelectorAll(".figure > :is(svg, g)")].map((layer) => layer.querySelectorAll('path:not([d=""]), text'));
    const htmlParts = [...body.querySelectorAll(".stage > *")].map((part) => [part]);
    return [...layers, ...htmlParts].flatMap(measureUnion);
  });

for (const { name, params, presets } of labs) {
  const url = `${site.url}labs/${name}/`;
  const hasFailureButton = !LABS_WITHOUT_FAILURE.includes(name);

  describe(name, () => {
    for (const [colorScheme, viewport] of [["light", PHONE], ["dark", DESKTOP]]) {
      test(`lab mounts, and axe finds no violation in any mode or preset (${colorScheme})`, () =>
        withPage(browser, url, { colorScheme, viewport }, async (page) => {
          const lab = await waitUntilReady(page, name);
          await assertAccessible(page);
          const tabs = await lab.locator(".mode-tabs button").all();
          assert.equal(tabs.length > 0, LABS_WITH_MODE_TABS.includes(name), `${tabs.length} mode tabs`);
          for (const tab of tabs) {
            await tab.click();
            await waitForFrames(page);
            await getButton(lab, "Stop").waitFor({ state: "hidden" });
            await assertAccessible(page, `fieldlab-${name}`);
          }
          await tabs[0]?.click();
          for (const preset of presets) {
            await clickPreset(lab, preset);
            await assertAccessible(page, `fieldlab-${name}`);
            await assertNoHorizontalScroll(page);
          }
        }));
    }

    test("static render has the mounted height, on the lab's page and in posts", async () => {
      const posts = readdirSync(`${site.files}/blog`, { withFileTypes: true }).filter((entry) => entry.isDirectory());
      const postsWithLab = posts.filter((post) => readFileSync(`${site.files}/blog/${post.name}/index.html`, "utf8").includes(`<fieldlab-${name} `));
      for (const pageUrl of [url, ...postsWithLab.map((post) => `${site.url}blog/${post.name}/`)]) {
        const staticPage = await openPage(browser, pageUrl, { javaScriptEnabled: false });
        const page = await openPage(browser, pageUrl);
        for (const index of (await getHeights(page, name)).keys()) await waitUntilReady(page, name, index);
        for (const width of [320, 375, 700, 1280]) {
          for (const item of [staticPage, page]) await item.setViewportSize({ width, height: 800 });
          assert.deepEqual(await getHeights(page, name), await getHeights(staticPage, name), `${pageUrl} at ${width} px`);
          await assertNoHorizontalScroll(page);
        }
        for (const item of [staticPage, page]) await item.context().close();
      }
    });

    test("mounted scene has the static render's geometry", async () => {
      const staticPage = await openPage(browser, url, { javaScriptEnabled: false });
      const page = await openPage(browser, url);
      await waitUntilReady(page, name);
      for (const width of [375, 1280]) {
        for (const item of [staticPage, page]) await item.setViewportSize({ width, height: 800 });
        await waitForFrames(page);
        const expected = await measureSceneGeometry(staticPage);
        const actual = await measureSceneGeometry(page);
        assert.ok(expected.length > 0, "the static render has no scene");
        assert.equal(actual.length, expected.length);
        assert.ok(actual.every((edge, index) => Math.abs(edge - expected[index]) < 2), `${actual} against ${expected} at ${width} px`);
      }
      for (const item of [staticPage, page]) await item.context().close();
    });

    test("share link restores the run, and the download equals the command's report", () =>
      withPage(browser, url, {}, async (page) => {
        const lab = await waitUntilReady(page, name);
        for (const preset of [undefined, ...presets]) {
          if (preset) await clickPreset(lab, preset);
          if (hasFailureButton) await lab.locator(".primary:visible").first().click();
          await waitForFrames(page);
          const link = await createShareLink(lab);
          const [download] = await Promise.all([page.waitForEvent("download"), getButton(lab, "Download report").click()]);
          const downloadedReport = readFileSync(await download.path(), "utf8");
          assert.equal(downloadedReport, runFieldlab("run", name, ...[...new URL(link).searchParams].map((pair) => pair.join("="))));
          await withPage(browser, link, { reducedMotion: "no-preference" }, async (reopened) => {
            assert.deepEqual(await getReport(await waitUntilReady(reopened, name)), JSON.parse(downloadedReport));
          });
        }
      }));

    test("share link and pressed preset are cleared when the settings change", () =>
      withPage(browser, url, {}, async (page) => {
        const lab = await waitUntilReady(page, name);
        await clickPreset(lab, presets[0]);
        await createShareLink(lab);
        const pressedPreset = getButton(lab, presets[0].label).and(page.locator('[aria-pressed="true"]'));
        assert.equal(await pressedPreset.count(), 1);
        await (hasFailureButton ? lab.locator(".primary:visible").first().click() : lab.getByLabel("Amount", { exact: true }).fill("1"));
        await waitForFrames(page);
        assert.deepEqual([await lab.getByLabel("Share link").isVisible(), await pressedPreset.count()], [false, 0]);
      }));

    test("every control is reachable by Tab, shows its focus and responds to Enter", () =>
      withPage(browser, url, {}, async (page) => {
        const lab = await waitUntilReady(page, name);
        await lab.evaluate((element) => {
          element.shadowRoot.addEventListener("focusin", ({ target }) => (target.reached = getComputedStyle(target).outlineStyle !== "none"));
        });
        const isInside = () => lab.evaluate((element) => document.activeElement === element);
        for (let pressCount = 0; !(await isInside()) && pressCount < 30; pressCount++) await page.keyboard.press("Tab");
        for (let pressCount = 0; (await isInside()) && pressCount < 400; pressCount++) await page.keyboard.press("Tab");
        const unreachableControls = await lab.evaluate((element) =>
          [...element.shadowRoot.querySelectorAll(':is(a, button, input, select, summary, textarea):not(:disabled, [tabindex="-1"], [type="radio"]:not(:checked))')]
            .filter((control) => control.checkVisibility() && !control.reached)
            .map((control) => control.outerHTML),
        );
        assert.deepEqual(unreachableControls, []);
        const before = await getReport(lab);
        await getButton(lab, presets.at(-1).label).press("Enter");
        assert.notDeepEqual(await getReport(lab), before);
      }));

    test("invalid parameter falls back to its default with a notice", async () => {
      const param = params.find(({ values }) => values !== "text");
      await withPage(browser, `${url}?${param.name}=<b>nonsense&utm_source=x`, {}, async (page) => {
        const lab = await waitUntilReady(page, name);
        assert.match(await lab.locator(".notice:visible").innerText(), new RegExp(`${param.name} must be .*<b>nonsense`));
        assert.equal((await getReport(lab)).params[param.name], param.default);
      });
    });

    test("assets are within the byte cap", (context) =>
      withPage(browser, url, {}, async (page) => {
        await waitUntilReady(page, name);
        const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => new URL(entry.name).pathname));
        const labPaths = [...new Set(fetched)].filter((path) => !/\/(site|icon)-/.test(path));
        assert.equal(labPaths.filter((path) => path.endsWith(".wasm")).length, 1);
        const bytes = labPaths.reduce((sum, path) => sum + brotliCompressSync(readFileSync(site.files + path)).length, 0);
        context.diagnostic(`${name} fetches ${bytes} bytes`);
        assert.ok(bytes <= BYTE_CAPS[name], `${bytes} bytes; BYTE_CAPS.${name} is ${BYTE_CAPS[name]}`);
      }));

    if (hasFailureButton) {
      for (const reducedMotion of ["no-preference", "reduce"]) {
        test(`primary button on a phone's first screen causes a failure, then fixes it (motion: ${reducedMotion})`, () =>
          withPage(browser, url, { viewport: PHONE, hasTouch: true, reducedMotion }, async (page) => {
            const lab = await waitUntilReady(page, name);
            await page.evaluate(() => scrollTo(0, 0));
            for (const selector of [".status-message.is-failure", ".status-message:not(.is-failure)"]) {
              const box = await lab.locator(".primary:visible").first().boundingBox();
              assert.ok(box.y + box.height <= PHONE.height, `the button ends at ${box.y + box.height} px`);
              await page.touchscreen.tap(box.x + box.width / 2, box.y + box.height / 2);
              await lab.locator(`${selector}:visible`).first().waitFor();
              await waitForFrames(page);
            }
          }));
      }
    }
  });
}
