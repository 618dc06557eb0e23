// The latency lab with an imported log, and the configuration that it exports.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PHONE, assertAccessible, assertNoHorizontalScroll, buildSite, createDirectory, getButton, getReport, launchBrowser, runFieldlab, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

const withLab = (query, options, assertLab) =>
  withPage(browser, `${site.url}labs/latency/?${query}`, options, async (page) => assertLab(await waitUntilReady(page, "latency"), page));

/** A combined log of a minute, out of order, in which one client sends half of all requests. */
const createAccessLog = (lineCount) =>
  Array.from({ length: lineCount }, (_, line) => {
    const second = String((line * line) % 59).padStart(2, "0");
    return `192.0.2.${line % 2 ? 1 : line % 50} - - [31/Jan/2027:12:00:${second} +0000] "GET /é HTTP/1.1" 200 5 "-" "curl/8"\n`;
  }).join("");

const files = createDirectory({
  "access.log": `not a request\n${createAccessLog(900)}`,
  "empty.log": "",
  "access.log.gz": gzipSync(createAccessLog(900)),
  "cut.log": createAccessLog(900).slice(0, -30),
  "wide.log": Buffer.from(`\ufeff${createAccessLog(900)}`, "utf16le"),
  // Past 4 MB, so that characters of every length span chunk boundaries.
  "marked.csv": `\ufefftime,client\r\n${"0,é→𝄞é→𝄞é→𝄞\r\n".repeat(150_000)}`,
  "users.csv": "timestamp,time,ip,account\n2027-01-31T12:00:00.1Z,0.5,192.0.2.1,ann\n2027-01-31T12:00:00.2Z,0.4,192.0.2.1,bob\n",
  "huge.log": "",
  "long.csv": `time\n${"1\n0\n".repeat(9_000_000)}`,
});
truncateSync(`${files}/huge.log`, 256_000_001);

const openFile = (lab, name) => lab.locator("input[type=file]:visible").setInputFiles(`${files}/${name}`);
const getSizingResults = (lab) => lab.locator(".sizing-results:visible");
const readTableRows = async (table) => (await table.getByRole("row").allInnerTexts()).slice(1).map((row) => row.split("\t"));

/** Waits until the refusal summary is up to date and matches `pattern`, and returns its text. */
async function waitForRefusalSummary(lab, pattern) {
  await lab.locator(".lab:not(.is-busy) .sizing-results:not(:has(.sizing-progress)) .refusal-summary", { hasText: pattern }).waitFor();
  await waitForFrames(lab.page());
  return getSizingResults(lab).locator(".refusal-summary").innerText();
}

test("selected log gives the command's report and displays its values", () =>
  withLab("rate=5&burst=8", {}, async (lab) => {
    await openFile(lab, "access.log");
    const message = await waitForRefusalSummary(lab, /of 900 requests/);
    const expected = JSON.parse(runFieldlab("run", "latency", "rate=5", "burst=8", `${files}/access.log`));
    assert.deepEqual(await getReport(lab), expected);
    assert.deepEqual([expected.requests, expected.skipped], [900, 1]);
    const { refused, even_spread: evenSpread, most_refused: clients, refused_by_rate: refusalsByRate } = expected.file;
    assert.match(message, new RegExp(`refuses up to ${refused} of 900 requests.* Evenly spread, it would refuse ${evenSpread.refused}\\.`));
    const text = await getSizingResults(lab).innerText();
    assert.ok(text.includes(`holds ${expected.smallest_burst} tokens`) && text.includes("line 1: it is not in the format"), text);
    const clientRows = await readTableRows(lab.getByRole("group", { name: "Most refused clients" }));
    assert.deepEqual(clientRows.map((row) => row.slice(0, 2)), clients.map((row) => [row.client, String(row.refused)]));
    const chart = lab.getByRole("figure", { name: "Share refused" });
    await chart.getByText("Show as a table").click();
    await chart.getByRole("table").waitFor();
    assert.deepEqual(await readTableRows(chart), refusalsByRate.map((row) => [`${row.rate}/s`, ...row.refused.map(String)]));
    await getButton(lab, "Share").click();
    await lab.getByText("comes from a file").waitFor();
  }));

test("dropped file and pasted text are imported, with markup rendered as text", () =>
  withLab("burst=1", {}, async (lab, page) => {
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['{"ts":1.5,"client":"<img src=x>"}\n'.repeat(3)], "dropped.jsonl"));
      return transfer;
    });
    await lab.locator(".file-input:visible").dispatchEvent("drop", { dataTransfer });
    await waitForRefusalSummary(lab, /refuses 2 of 3 requests/);
    await lab.getByRole("rowheader", { name: "<img src=x>" }).waitFor();
    await lab.getByRole("textbox", { name: "Or paste its text" }).fill("time\n0\n0\n0\n0\n9");
    await waitForRefusalSummary(lab, /refuses 3 of 5 requests/);
    assert.equal((await getReport(lab)).smallest_burst, 4);
    await getSizingResults(lab).getByRole("combobox", { name: "Limit applies to" }).selectOption("Each client");
    await lab.getByText("per=client needs a client field").waitFor();
    await getSizingResults(lab).locator(".refusal-summary").waitFor({ state: "detached" });
    await getSizingResults(lab).getByRole("combobox", { name: "Limit applies to" }).selectOption("All traffic together");
    await waitForRefusalSummary(lab, /refuses 3 of 5 requests/);
    assert.equal((await getReport(lab)).requests, 5);
  }));

test("chunked import preserves every character of a file with a byte-order mark and CRLF", () =>
  withLab("", {}, async (lab) => {
    await openFile(lab, "marked.csv");
    await waitForRefusalSummary(lab, /of 150,000 requests/);
    const { file, skipped } = await getReport(lab);
    assert.deepEqual([file.clients, file.most_refused[0].client, skipped], [1, "é→𝄞é→𝄞é→𝄞", 0]);
  }));

test("empty, binary, truncated or oversized file is rejected and leaves the run unchanged", () =>
  withLab("", {}, async (lab) => {
    await openFile(lab, "access.log");
    const before = [await waitForRefusalSummary(lab, /of 900/), await getReport(lab)];
    for (const [name, expectedError] of [["empty.log", "it is empty"], ["access.log.gz", "it is not UTF-8 text"], ["wide.log", "it is not UTF-8 text"], ["cut.log", "it was cut short in line 900"], ["huge.log", "larger than the 256 MB"]]) {
      await openFile(lab, name);
      await lab.getByText(`${name}: ${expectedError}`).waitFor();
      assert.deepEqual([await waitForRefusalSummary(lab, /of 900/), await getReport(lab)], before);
    }
  }));

test("long import shows progress, and Cancel leaves the run unchanged", () =>
  withLab("", {}, async (lab, page) => {
    const before = await getReport(lab);
    const input = lab.locator(".file-input:visible");
    await openFile(lab, "long.csv");
    await input.locator('progress[value]:not([value="0"])').waitFor();
    await getButton(input, "Cancel").click();
    const progress = input.locator("progress");
    await progress.waitFor({ state: "hidden" });
    const finalProgress = await progress.getAttribute("value");
    await waitForFrames(page, 30);
    assert.deepEqual([await progress.getAttribute("value"), await getReport(lab)], [finalProgress, before]);
  }));

test("sample log supports per-client limits and sizing until it is closed", () =>
  withLab("", { viewport: PHONE }, async (lab, page) => {
    await getButton(lab, "Try a made-up log").click();
    await waitForRefusalSummary(lab, /from \d{2,} clients/);
    await assertAccessible(page, "fieldlab-latency");
    await assertNoHorizontalScroll(page);
    await getSizingResults(lab).getByRole("combobox", { name: "Limit applies to" }).selectOption("Each client");
    await waitForRefusalSummary(lab, /from 1 client\./);
    await lab.getByRole("button", { name: /^Use a bucket of/ }).click();
    await waitForRefusalSummary(lab, /refuses 0 of [\d,]+ requests\.$/);
    assert.equal((await getReport(lab)).refused, 0);
    await getButton(lab, "Reset").click();
    await waitForRefusalSummary(lab, /from \d{2,} clients/);
    await getButton(lab, "Close file").click();
    await getSizingResults(lab).waitFor({ state: "hidden" });
    assert.equal((await getReport(lab)).file, null);
  }));

test("field parameters re-import the open file, and an unknown field name leaves it open", () =>
  withLab("per=client&burst=1&rate=1", {}, async (lab) => {
    const setClientField = async (name) => {
      const input = lab.getByRole("textbox", { name: "Client field" });
      await input.fill(name);
      await input.press("Enter");
    };
    await openFile(lab, "users.csv");
    await waitForRefusalSummary(lab, /refuses 1 of 2 requests/);
    await lab.getByText("time from timestamp, client from ip").waitFor();
    await lab.getByText("Choose the time, client and cost fields").click();
    await setClientField("acount");
    await lab.getByText('client_field is "acount", but no line has a value there').waitFor();
    assert.equal(await getSizingResults(lab).locator(".refusal-summary").count(), 0);
    await setClientField("account");
    await waitForRefusalSummary(lab, /refuses 0 of 2 requests/);
    const expected = runFieldlab("run", "latency", "per=client", "burst=1", "rate=1", "client_field=account", `${files}/users.csv`);
    assert.deepEqual(await getReport(lab), JSON.parse(expected));
  }));

test("report covers exactly the open log, after a crowd and after Window changes", () =>
  withLab("", {}, async (lab) => {
    await getButton(lab, "Send a crowd, no limit").click();
    await openFile(lab, "access.log");
    await waitForRefusalSummary(lab, /all 900 requests pass/);
    assert.equal((await getReport(lab)).requests, 900);
    assert.ok(await getButton(lab, "Send one").isDisabled());
    await getSizingResults(lab).getByRole("combobox", { name: "Limiter", exact: true }).selectOption("Fixed window");
    const input = getSizingResults(lab).getByRole("textbox", { name: "Window" });
    await input.fill("7");
    await input.press("Enter");
    await waitForRefusalSummary(lab, /refuses up to/);
    const { requests, refused, file, params } = await getReport(lab);
    assert.deepEqual([requests, refused, params.window], [900, file.refused, "7"]);
  }));

test("Use a bucket selects the token bucket, and Copy is disabled until then", () =>
  withLab("limiter=sliding-log", { permissions: ["clipboard-read", "clipboard-write"] }, async (lab, page) => {
    assert.ok(await getButton(lab, "Copy").isDisabled());
    await openFile(lab, "access.log");
    await waitForRefusalSummary(lab, /refuses up to/);
    await lab.getByRole("button", { name: /^Use a bucket of/ }).click();
    await waitForRefusalSummary(lab, /refuses 0 of 900/);
    await getButton(lab, "Copy").click();
    await getButton(lab, "Copied").waitFor();
    const { smallest_burst: smallestBurst } = await getReport(lab);
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), new RegExp(`burst=${smallestBurst - 1} nodelay`));
  }));

test("Try a made-up log replaces the name of the open file", () =>
  withLab("", {}, async (lab) => {
    await openFile(lab, "access.log");
    await waitForRefusalSummary(lab, /of 900/);
    await getButton(lab, "Try a made-up log").click();
    await waitForRefusalSummary(lab, /of [\d,]{5} requests/);
    assert.match(await lab.locator(".file-status:visible").innerText(), /^A made-up log/);
  }));

test("Copy writes each exported configuration as the report has it", () =>
  withLab("rate=0.5&burst=6", { permissions: ["clipboard-read", "clipboard-write"] }, async (lab, page) => {
    const { configuration } = await getReport(lab);
    for (const [name, key] of [["Envoy", "envoy"], ["Go x/time/rate", "go"], ["Rust governor", "governor"], ["nginx", "nginx"]]) {
      await getButton(lab, name).click();
      await getButton(lab, "Copy").click();
      await getButton(lab, "Copied").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), configuration[key]);
    }
    assert.match(await lab.locator(".code:visible").innerText(), /rate=30r\/m;[^]*burst=5 nodelay;/);
  }));
