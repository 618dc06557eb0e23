// Behaviour specific to the latency lab, which also covers the kit's clock and controls.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { buildSite, getButton, getReport, launchBrowser, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

const withLab = (query, options, assertLab) =>
  withPage(browser, `${site.url}labs/latency/?${query}`, options, async (page) => assertLab(await waitUntilReady(page, "latency"), page));
const getPlayhead = async (lab) => Number((await getReport(lab)).params.until);
const getVisibleText = (lab, selector) => lab.locator(`${selector}:visible`).first().innerText();
const WITH_MOTION = { reducedMotion: "no-preference" };

async function clickButton(lab, name) {
  await getButton(lab, name).click();
  await waitForFrames(lab.page());
}

test("slider updates the result during a drag and keeps the playhead", () =>
  withLab("until=20", {}, async (lab, page) => {
    const before = await getReport(lab);
    const readout = await getVisibleText(lab, ".readout");
    const box = await lab.getByRole("slider", { name: "Refill rate" }).boundingBox();
    await page.mouse.move(box.x + box.width * 0.3, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width * 0.08, box.y + box.height / 2, { steps: 4 });
    await waitForFrames(page);
    const during = await getReport(lab);
    assert.ok(during.refused > before.refused + 50, `${before.refused} became ${during.refused}`);
    assert.notEqual(await getVisibleText(lab, ".readout"), readout);
    assert.equal(during.params.until, "20");
  }));

test("text box accepts a value outside the slider's range and rejects an invalid one", () =>
  withLab("", {}, async (lab) => {
    const input = lab.getByRole("textbox", { name: "Refill rate" });
    for (const text of ["250.125", "fast"]) {
      await input.fill(text);
      await input.press("Enter");
    }
    assert.match(await getVisibleText(lab, ".error"), /rate must be a number/);
    assert.equal((await getReport(lab)).params.rate, "250.125");
  }));

test("latency table displays the report's values", () =>
  withLab("preset=flash-crowd&until=40", {}, async (lab) => {
    const [chatty] = (await getReport(lab)).variants;
    const cells = await lab.getByRole("group", { name: "Latency so far" }).getByRole("row", { name: "chatty" }).getByRole("cell").allInnerTexts();
    const expected = [chatty.mean_ms, chatty.p50_ms, chatty.p95_ms, chatty.p99_ms, chatty.refused_share * 100, chatty.answered, chatty.in_flight];
    assert.deepEqual(cells.map(parseFloat), expected.map(Math.round));
  }));

test("readout shows the outage in a retry storm, not the cumulative mean", () =>
  withLab("preset=retry-storm&until=11", {}, async (lab) => {
    const [chatty] = (await getReport(lab)).variants;
    assert.deepEqual([await getVisibleText(lab, ".readout .readout-value"), await getVisibleText(lab, ".readout .readout-detail")], ["0 answered", `${chatty.in_flight} waiting`]);
  }));

test("chart table lists the chart's data", () =>
  withLab("preset=ten-requests&until=4", {}, async (lab) => {
    const chart = lab.getByRole("figure", { name: "Attempts a second" });
    await chart.getByText("Show as a table").click();
    await chart.getByRole("table").waitFor();
    const sumColumn = async (column) => (await chart.locator(`td:nth-child(${column})`).allInnerTexts()).reduce((sum, cell) => sum + Number(cell), 0);
    assert.deepEqual([await sumColumn(2), await sumColumn(4)], [7, 3]);
  }));

test("Step buttons move between arrivals in both directions", () =>
  withLab("preset=ten-requests&until=1.15", {}, async (lab) => {
    const playheadsAndRefusals = [];
    for (const step of ["Step forward", "Step forward", "Step back", "Step back", "Step back"]) {
      await clickButton(lab, step);
      const { params, refused } = await getReport(lab);
      playheadsAndRefusals.push(`${params.until}:${refused}`);
    }
    assert.deepEqual(playheadsAndRefusals, ["1.3:1", "1.45:1", "1.3:1", "1.15:0", "1:0"]);
  }));

test("share link includes user requests, and an action in the past discards later ones", () =>
  withLab("traffic=manual&until=2", {}, async (lab, page) => {
    for (let clickCount = 0; clickCount < 3; clickCount++) await clickButton(lab, "Send one");
    assert.equal((await getReport(lab)).params.actions, "v1_2000r_400r_400r");
    await lab.getByRole("slider", { name: "Playhead" }).fill("21");
    await lab.locator(".stage:visible").click();
    await getButton(lab, "Share").click();
    await page.goto(await lab.getByLabel("Share link").inputValue());
    const restored = await getReport(await waitUntilReady(page, "latency"));
    assert.deepEqual([restored.params.actions, restored.requests], ["v1_2000r_100r", 2]);
  }));

test("Send one at the end of the run extends it and keeps earlier requests", () =>
  withLab("traffic=manual&actions=v1_20000r&until=40", {}, async (lab) => {
    await clickButton(lab, "Send one");
    const { params, requests } = await getReport(lab);
    assert.deepEqual([params.actions, params.duration, requests], ["v1_20000r_20000r", "50", 2]);
  }));

test("Share copies its link, and offers a download for a run too long for one", async () => {
  await withLab("", { permissions: ["clipboard-read", "clipboard-write"] }, async (lab, page) => {
    await getButton(lab, "Share").click();
    await lab.getByText("Link copied").waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\/labs\/latency\/\?traffic=poisson&load=8&.*seed=1&until=8$/);
  });
  await withLab(`actions=v1${"_10r".repeat(500)}`, {}, async (lab) => {
    await getButton(lab, "Share").click();
    await lab.getByText("too long for a link").waitFor();
  });
});

test("playback stops off screen and never overrides a user's pause", () =>
  withLab("", WITH_MOTION, async (lab, page) => {
    const isPlayheadAdvancing = async () => {
      await waitForFrames(page, 5);
      const before = await getPlayhead(lab);
      await waitForFrames(page, 10);
      return (await getPlayhead(lab)) > before;
    };
    const scrollToOffset = (top) => page.evaluate((top) => scrollTo(0, top), top);
    assert.ok(await isPlayheadAdvancing());
    await scrollToOffset(9_000);
    assert.ok(!(await isPlayheadAdvancing()));
    await scrollToOffset(0);
    assert.ok(await isPlayheadAdvancing());
    await clickButton(lab, "Pause");
    await scrollToOffset(9_000);
    await waitForFrames(page);
    await scrollToOffset(0);
    assert.ok(!(await isPlayheadAdvancing()));
  }));

test("playback starts paused under reduced motion, and speed, Replay and Reset work", () =>
  withLab("duration=5", {}, async (lab, page) => {
    await waitForFrames(page, 10);
    assert.equal(await getPlayhead(lab), 1);
    await lab.getByRole("combobox", { name: "Speed" }).selectOption("16×");
    await clickButton(lab, "Play");
    await getButton(lab, "Replay").waitFor();
    await lab.getByRole("combobox", { name: "Speed" }).selectOption("0.1×");
    const replayStartMs = performance.now();
    await clickButton(lab, "Replay");
    await waitForFrames(page, 20);
    await clickButton(lab, "Pause");
    const elapsedSeconds = (performance.now() - replayStartMs) / 1_000;
    const playhead = await getPlayhead(lab);
    assert.ok(playhead < 1);
    // A slow machine only increases `elapsedSeconds`, so twice the selected speed is a safe upper bound.
    assert.ok(playhead > 0 && playhead < 0.2 * elapsedSeconds, `playhead advanced ${playhead} s in ${elapsedSeconds} s at 0.1×`);
    await clickButton(lab, "Retry storm");
    await clickButton(lab, "Reset");
    const { params } = await getReport(lab);
    assert.deepEqual([params.retry, params.duration, params.until], ["never", "5", "1"]);
  }));

test("long run shows progress and can be cancelled", () =>
  withLab("load=100000&duration=900&until=900", {}, async (lab) => {
    await lab.getByRole("progressbar").waitFor();
    await getButton(lab, "Cancel").click();
    await lab.getByRole("progressbar").waitFor({ state: "hidden" });
    assert.ok((await getPlayhead(lab)) < 900);
  }));

test("live region is empty until a user action, then announces its result", () =>
  withLab("", {}, async (lab) => {
    const getAnnouncement = () => lab.evaluate((element) => element.shadowRoot.querySelector(".lab > [role=status]").textContent);
    assert.equal(await getAnnouncement(), "");
    await clickButton(lab, "Send a crowd, no limit");
    assert.match(await getAnnouncement(), /^Too many got in/);
  }));
