// Behaviour specific to the train lab, which also covers the kit's file input.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { buildSite, getButton, getReport, launchBrowser, runFieldlab, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

const withLab = (query, options, assertLab) =>
  withPage(browser, `${site.url}labs/train/?${query}`, options, async (page) => assertLab(await waitUntilReady(page, "train"), page));
const waitForText = (lab, selector, hasText) => lab.locator(`${selector}:visible`, { hasText }).first().waitFor();

test("throttle moves a train", () =>
  withLab("preset=first-drive", { reducedMotion: "no-preference" }, async (lab) => {
    const [before] = (await getReport(lab)).trains;
    await lab.getByRole("slider", { name: "Throttle" }).fill("40");
    await waitForText(lab, ".readout:last-child", "40");
    const [{ asked: requested, acknowledged, place: position }] = (await getReport(lab)).trains;
    assert.deepEqual([before.actual, requested, acknowledged], [0, 40, 40]);
    assert.ok(position > before.place);
  }));

test("clicking a bit corrupts its packet, which is rejected", () =>
  withLab("", {}, async (lab) => {
    await waitForText(lab, ".decode-result", "accepted: loco 3 forward step 60 of 126");
    await lab.locator(".oscilloscope:visible").click();
    await waitForText(lab, ".decode-result", "Refused, because");
    assert.equal((await getReport(lab)).trains[0].packets_missed, 1);
  }));

test("workbench encodes a command as bytes and sends them", () =>
  withLab("", {}, async (lab, page) => {
    const input = lab.getByRole("textbox", { name: "Hex bytes or words" });
    await input.fill("loco 3 F28");
    await input.press("Enter");
    await waitForText(lab, ".decode-result", "03 DF 80 5C: loco 3 F21-F28 on F28");
    await getButton(lab, "Send to the rails").click();
    await waitForFrames(page);
    assert.deepEqual((await getReport(lab)).trains[0].functions, [0, 28]);
  }));

test("exported signal can be imported and gives the command's packets", () =>
  withLab("", {}, async (lab, page) => {
    const [download] = await Promise.all([page.waitForEvent("download"), getButton(lab, "Export VCD").click()]);
    const path = await download.path();
    const openFile = (buffer) => lab.locator("input[type=file]:visible").setInputFiles({ name: "a.vcd", mimeType: "text/plain", buffer });
    await openFile(Buffer.from("not a recording"));
    await waitForText(lab, ".error", "a.vcd: line 1");
    await openFile(readFileSync(path));
    await waitForText(lab, ".file-input", "64 packets on data: 64 valid, 0 damaged");
    const { packets } = JSON.parse(runFieldlab("run", "train", path));
    assert.deepEqual((await getReport(lab)).packets, packets);
    await lab.getByRole("slider", { name: "Packet" }).fill("5");
    await waitForText(lab, ".decode-result", `${packets[5].bytes} accepted`);
    await getButton(lab, "Last refused").click();
    await waitForText(lab, ".decode-result", "The recording has no damaged packet");
    assert.ok(await getButton(lab, "Export VCD").isDisabled());
    await getButton(lab, "Share").click();
    await waitForText(lab, ".share", "comes from a file");
  }));

test("Emergency stop at the end of the run extends it and keeps the earlier actions", () =>
  withLab("actions=v1_9000a30&until=180", {}, async (lab) => {
    await waitForText(lab, ".status-message", "The run has ended at 180 s");
    await waitForText(lab, ".layout", "Run ended");
    await getButton(lab, "Emergency stop").click();
    await waitForText(lab, ".layout", "Stopped");
    const { params } = await getReport(lab);
    assert.deepEqual([params.actions, params.duration, params.until], ["v1_9000a30_171000s0", "360", "180.5"]);
  }));

test("Points to loop shows the actual turnout state, not the requested one", () =>
  withLab("", {}, async (lab, page) => {
    const pressedStates = [];
    for (const name of ["Cut network", "Points to loop", "Cut network", "Points to loop"]) {
      await getButton(lab, name).click();
      await waitForFrames(page, 10);
      pressedStates.push(await getButton(lab, "Points to loop").getAttribute("aria-pressed"));
    }
    assert.deepEqual(pressedStates, ["false", "false", "false", "true"]);
  }));

test("file input keeps the railway's actions and playhead when a recording is opened and closed", () =>
  withLab("actions=v1_9000a30&until=20", {}, async (lab) => {
    const before = await getReport(lab);
    const buffer = Buffer.from("$timescale 1 us $end $var wire 1 ! D0 $end $enddefinitions $end #0 0! #500 1! #1000 0!");
    await lab.locator("input[type=file]:visible").setInputFiles({ name: "clock.vcd", mimeType: "text/plain", buffer });
    await waitForText(lab, ".file-status", "No DCC packet can be read");
    await getButton(lab, "Close file").click();
    assert.deepEqual(await getReport(lab), before);
  }));
