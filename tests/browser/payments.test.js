// Behaviour specific to the payments lab.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, assertAccessible, assertNoHorizontalScroll, buildSite, getButton, getReport, launchBrowser, runFieldlab, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

const withLab = (query, options, assertLab) =>
  withPage(browser, `${site.url}labs/payments/?${query}`, options, async (page) => assertLab(await waitUntilReady(page, "payments"), page));
const waitForStatus = (lab, pattern) => lab.locator(".status-message:visible", { hasText: pattern }).waitFor();
const runCommand = ({ params }) => JSON.parse(runFieldlab("run", "payments", ...Object.entries(params).map((pair) => pair.join("="))));

async function pressButtons(lab, ...names) {
  for (const name of names) {
    await (typeof name === "string" ? getButton(lab, name) : lab.getByRole("button", { name })).press("Enter");
    await waitForFrames(lab.page());
  }
}

async function readDownload(lab, name) {
  const [download] = await Promise.all([lab.page().waitForEvent("download"), getButton(lab, name).click()]);
  return readFileSync(await download.path(), "utf8");
}

test("dropped reply causes a double charge that a defence fixes, by keyboard", () =>
  withLab("", {}, async (lab, page) => {
    await pressButtons(lab, /Reply: paid/);
    await assertAccessible(page, "fieldlab-payments");
    await pressButtons(lab, "Drop", "Show what breaks");
    await waitForStatus(lab, /Charged twice: Rp\s47,500/);
    assert.match(await lab.locator(".row.is-violated").innerText(), /Charged twice/);
    assert.match(await lab.getByRole("row", { name: /^Broken/ }).innerText(), /I1.*I1.*nothing/s);
    await lab.getByLabel("Send one key with every retry").check();
    await lab.locator(".status-message:not(.is-failure):visible").waitFor();
    assert.equal((await getReport(lab)).params.plan, "lose-reply-a1-paid");
  }));

test("fault controls delay or duplicate a message and crash the server", () =>
  withLab("", {}, async (lab) => {
    await pressButtons(lab, /Webhook: paid/, "Duplicate", /Reply: paid/, "Delay", "Crash our server");
    assert.equal((await getReport(lab)).params.plan, "duplicate-webhook-a1-paid,delay-reply-a1-paid,crash");
    assert.match(await lab.locator(".screen:visible").innerText(), /Error/);
  }));

test("disabled fault button keeps the focus and ignores Enter", () =>
  withLab("", {}, async (lab) => {
    await pressButtons(lab, "Expire the order");
    const button = getButton(lab, "Expire the order");
    const before = await getReport(lab);
    assert.deepEqual([await button.isDisabled(), await button.evaluate((node) => node.matches(":focus"))], [true, true]);
    await lab.page().keyboard.press("Enter");
    assert.deepEqual(await getReport(lab), before);
  }));

test("search finds a counterexample, loads it into the diagram and exports it", () =>
  withLab("mode=search&defences=all,-inquire", { permissions: ["clipboard-read", "clipboard-write"] }, async (lab, page) => {
    await waitForStatus(lab, /2 rules can be broken/);
    await assertAccessible(page, "fieldlab-payments");
    await pressButtons(lab, "Show shortest run");
    await waitForStatus(lab, /Charged twice.*ask when a key cannot answer/);
    await pressButtons(lab, "Copy test");
    await getButton(lab, "Copied").waitFor();
    const markdown = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(markdown, /### Steps.*Forgets the key.*### Wrong result.*I1.*### Fix/s);
    assert.equal(await readDownload(lab, "Save test case"), markdown);
  }));

test("complete search states its bounds and matches the command", () =>
  withLab("mode=search&contract=snap&defences=all&faults=3", { viewport: PHONE }, async (lab, page) => {
    await waitForStatus(lab, /No rule can be broken.*2 refunds and up to 3 faults/);
    await lab.locator(".is-verified").first().waitFor();
    await assertNoHorizontalScroll(page);
    assert.deepEqual(await getReport(lab), runCommand(await getReport(lab)));
  }));

test("stopped search makes no claim, and its report is reproducible", () =>
  withLab("mode=search&defences=all&faults=6&limit=10000000", {}, async (lab) => {
    await pressButtons(lab, "Stop");
    await waitForStatus(lab, /proves nothing/);
    assert.equal(await lab.locator(".is-verified").count(), 0);
    const partialReport = await getReport(lab);
    assert.equal(partialReport.complete, false);
    assert.deepEqual(partialReport, runCommand(partialReport));
  }));

test("day matches the command, exports its discrepancies and is fixed by the defences", () =>
  withLab("", { viewport: PHONE, colorScheme: "dark" }, async (lab, page) => {
    await pressButtons(lab, "Run a day");
    await waitForStatus(lab, /Of 100,000 payments/);
    await assertAccessible(page, "fieldlab-payments");
    await assertNoHorizontalScroll(page);
    const dayReport = await getReport(lab);
    assert.deepEqual(dayReport, runCommand(dayReport));
    const rowCount = (await readDownload(lab, "Export breaks as CSV")).trimEnd().split("\n").length - 1;
    assert.equal(rowCount, Object.values(dayReport.chosen.breaks).reduce((sum, count) => sum + count));
    await pressButtons(lab, "Use every defence");
    await waitForStatus(lab, /Of 100,000 payments, none broke a rule/);
  }));

test("day readouts show customers who cannot pay", () =>
  withLab("mode=day&defences=all,-fresh", {}, async (lab) => {
    await waitForStatus(lab, /Of 100,000 payments/);
    const { I8 } = (await getReport(lab)).chosen.broken_by_rule;
    const expected = I8.toLocaleString("en");
    assert.ok(I8 > 2_800 && I8 < 3_200);
    const readouts = await lab.locator(".readouts .counter").allTextContents();
    assert.deepEqual(readouts.slice(0, 2), [`${expected}broke a rule`, `${expected}unable to pay`]);
    assert.equal(await lab.getByRole("row", { name: /^I8/ }).textContent(), `I8: unable to pay${expected}0`);
  }));

test("Remove the fix undoes Apply the fix and keeps the other defences", () =>
  withLab("plan=lose-reply,forget&defences=key,cancel,poll", {}, async (lab) => {
    await pressButtons(lab, "Apply the fix");
    assert.equal((await getReport(lab)).params.defences, "key,inquire,cancel,poll");
    await pressButtons(lab, "Remove the fix");
    assert.equal((await getReport(lab)).params.defences, "key,cancel,poll");
  }));

test("preset button keeps the edited contract", () =>
  withLab("mode=search&contract=snap&webhook_gaps=1,2&faults=1", {}, async (lab) => {
    await pressButtons(lab, "Lost reply");
    const { contract, webhook_gaps, faults, plan } = (await getReport(lab)).params;
    assert.deepEqual([contract, webhook_gaps, faults, plan], ["snap", "1,2", "1", "lose-reply"]);
  }));

test("status message reports a refund that is still owed", () =>
  withLab("preset=refund-fails&defences=all", {}, async (lab) => {
    assert.match(await lab.locator(".status-message.is-failure:visible").innerText(), /still owed a refund of Rp\s28,500/);
  }));
