// An open file stays open until the user closes it, and is never replaced by a built-in sample.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, buildSite, clickPreset, createDirectory, getButton, getReport, labs, launchBrowser, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

const files = createDirectory({ "mine.csv": "time\n0.1\n0.2\n0.3\n0.4\n0.5\n", "bad.csv": "time\nnoon\n", "custom.csv": "at\n0.1\n0.2\n" });

async function openFile(lab, name) {
  await lab.locator("input[type=file]:visible").setInputFiles(`${files}/${name}`);
  await lab.locator(".file-input [role=status]", { hasText: name }).waitFor();
}

const withOpenFile = (assertLab) =>
  withPage(browser, `${site.url}labs/latency/`, {}, async (page) => {
    const lab = await waitUntilReady(page, "latency");
    await openFile(lab, "mine.csv");
    await assertLab(lab, page);
  });

test("Share and Embed reject a run that depends on a file", async () => {
  // Both buttons display the same message, so each needs a new page.
  for (const name of ["Embed", "Share"]) {
    await withOpenFile(async (lab, page) => {
      await getButton(lab, name).click();
      await lab.locator(".share", { hasText: "comes from a file" }).waitFor();
      await waitForFrames(page, 10);
      assert.deepEqual([await lab.locator("dialog").count(), await lab.getByLabel("Share link").isVisible()], [0, false]);
    });
  }
});

test("Reset, a preset and an invalid file keep the open file, and Close file discards it", () =>
  withOpenFile(async (lab, page) => {
    const [preset] = labs.find(({ name }) => name === "latency").presets;
    for (const runAction of [() => getButton(lab, "Reset").click(), () => clickPreset(lab, preset), () => openFile(lab, "bad.csv")]) {
      await runAction();
      await waitForFrames(page);
      assert.equal((await getReport(lab)).requests, 5);
      assert.match(await lab.locator(".file-status").innerText(), /^mine\.csv/);
      assert.equal(await lab.locator('.presets [aria-pressed="true"]').count(), 0);
    }
    await assertAccessible(page, "fieldlab-latency");
    await getButton(lab, "Close file").press("Enter");
    await waitForFrames(page);
    const { file, params } = await getReport(lab);
    assert.deepEqual([file, params.traffic], [null, "manual"]);
    assert.deepEqual(await lab.locator(".file-input [role=status]").allInnerTexts(), ["", ""]);
    assert.equal(await lab.locator("input[type=file]:focus").count(), 1);
  }));

test("Reset and a preset keep the field that the open file is read with", () =>
  withOpenFile(async (lab, page) => {
    const [preset] = labs.find(({ name }) => name === "latency").presets;
    await lab.getByText("Choose the time, client and cost fields").click();
    const input = lab.getByRole("textbox", { name: "Time field" });
    await input.fill("at");
    await input.press("Enter");
    await openFile(lab, "custom.csv");
    for (const runAction of [() => getButton(lab, "Reset").click(), () => clickPreset(lab, preset)]) {
      await runAction();
      await waitForFrames(page);
      assert.deepEqual([await input.inputValue(), (await getReport(lab)).requests], ["at", 2]);
    }
    await getButton(lab, "Close file").click();
    await getButton(lab, "Reset").click();
    assert.equal((await getReport(lab)).params.time_field, "");
  }));
