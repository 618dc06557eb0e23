// Labs in iframes, and the Embed button that writes the code for them.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { assertAccessible, buildSite, getButton, getReport, labs, launchBrowser, serveHostPage, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite({ base: "/sub/" }), launchBrowser()]);
after(() => browser.close());

const MESSAGE_LISTENER = `<script>messages = []; addEventListener("message", ({ data }) => {
  messages.push(data);
  if (data.type === "fieldlab-height" && location.search === "?resize") document.querySelector("iframe").height = data.height;
})</script>`;
const serveFramePage = (source, attributes = "") => serveHostPage(`<iframe src="${source}" width="700" height="400" frameborder="0" ${attributes}></iframe>`, { head: MESSAGE_LISTENER });

async function waitForFramedLab(page, name) {
  const lab = page.frameLocator("iframe").locator(`fieldlab-${name}[data-state="ready"]`);
  await lab.waitFor();
  return lab;
}

for (const { name, presets } of labs) {
  describe(name, () => {
    test("lab works in a sandboxed frame, where Download shows selectable text", async () => {
      const url = await serveFramePage(`${site.url}embed/${name}/?preset=${presets[0].name}&chrome=full&theme=dark`, 'sandbox="allow-scripts"');
      await withPage(browser, url, {}, async (page) => {
        const lab = await waitForFramedLab(page, name);
        assert.equal(await lab.evaluate(() => getComputedStyle(document.documentElement).backgroundColor), "rgb(20, 23, 28)");
        await getButton(lab, "Download report").click();
        assert.deepEqual(JSON.parse(await lab.getByLabel("Text to copy").inputValue()), await getReport(lab));
        await getButton(lab, "Close").click();
        await getButton(lab, "Share").click();
        assert.ok((await lab.getByLabel("Share link").inputValue()).startsWith(`${site.url}labs/${name}/?`));
      });
    });

    test("Embed snippets each reproduce the displayed run", () =>
      withPage(browser, `${site.url}labs/${name}/?preset=${presets.at(-1).name}`, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
        const lab = await waitUntilReady(page, name);
        const expected = await getReport(lab);
        await getButton(lab, "Embed").click();
        const dialog = lab.getByRole("dialog");
        await dialog.getByText("is a local address").waitFor();
        assert.deepEqual(await getReport(await waitForFramedLab(dialog, name)), expected);
        await assertAccessible(page, `fieldlab-${name}`);
        const copySnippet = async (format) => {
          await getButton(dialog, format).click();
          await getButton(dialog, "Copy").click();
          await dialog.getByText("Copied.").waitFor();
          return page.evaluate(() => navigator.clipboard.readText());
        };
        // JSX reads a closed script tag where HTML needs two.
        const pages = [await serveHostPage(await copySnippet("Script")), await serveHostPage((await copySnippet("MDX")).replace("async />", "async></script>")), await copySnippet("Link")];
        for (const url of pages) await withPage(browser, url, {}, async (host) => assert.deepEqual(await getReport(await waitUntilReady(host, name)), expected));
        await withPage(browser, await serveHostPage(await copySnippet("Iframe")), {}, async (host) => assert.deepEqual(await getReport(await waitForFramedLab(host, name)), expected));
      }));

    test("frame height messages grow, shrink and converge", async () =>
      withPage(browser, `${await serveFramePage(`${site.url}embed/${name}/?chrome=full#?secret=abcde12345`)}?resize`, {}, async (page) => {
        const lab = await waitForFramedLab(page, name);
        const waitForStableHeight = async () => {
          await page.waitForTimeout(300);
          assert.equal(await lab.evaluate(() => document.documentElement.scrollHeight - innerHeight), 0);
          return page.evaluate(() => globalThis.messages.at(-1).value);
        };
        const heights = [await waitForStableHeight()];
        for (let clickCount = 0; clickCount < 2; clickCount++) heights.push(await lab.locator("summary:visible").first().click().then(waitForStableHeight));
        assert.ok(heights[1] > heights[0] && heights[2] === heights[0], String(heights));
        const messages = await page.evaluate(() => globalThis.messages);
        assert.deepEqual(messages.at(-1), { message: "height", value: heights[0], secret: "abcde12345" });
        assert.ok(messages.length <= 10, `${messages.length} messages`);
      }));
  });
}

test("share link in a frame shows only the lab, with a link to its page", async () =>
  withPage(browser, await serveFramePage(`${site.url}labs/latency/?rate=3`), {}, async (page) => {
    const lab = await waitForFramedLab(page, "latency");
    const frame = page.frameLocator("iframe");
    for (const selector of [".site-header", "h1", ".prose", ".site-footer"]) {
      assert.ok((await frame.locator(selector).count()) > 0, `${selector} matches no element`);
      assert.equal(await frame.locator(`${selector}:visible`).count(), 0, selector);
    }
    const [opened] = await Promise.all([page.context().waitForEvent("page"), lab.getByRole("link").click()]);
    await opened.waitForURL(`${site.url}labs/latency/?rate=3`);
  }));
