// Behaviour specific to the agent lab.

import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, assertAccessible, assertNoHorizontalScroll, buildSite, createDirectory, getButton, getReport, launchBrowser, runFieldlab, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

const corpusDirectory = process.env.FIELDLAB_CORPUS;
const withLab = (query, options, assertLab) =>
  withPage(browser, `${site.url}labs/agent/?${query}`, options, async (page) => assertLab(await waitUntilReady(page, "agent"), page));
const waitForText = (lab, selector, hasText) => lab.locator(`${selector}:visible`, { hasText }).first().waitFor();
const selectTab = (lab, index) => lab.locator(".mode-tabs button").nth(index).click();
const getEventRow = (lab, hasText) => lab.locator(".event-row", { hasText }).first();

/** Selects a file in the picker, and returns the status or error message. */
async function openFile(lab, name, content) {
  await lab.locator("input[type=file]").setInputFiles(content === undefined ? name : { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  const status = lab.locator(".file-input [role=status]", { hasText: name.split("/").at(-1) }).first();
  await status.waitFor({ state: "attached" });
  await waitForFrames(lab.page());
  return status.textContent();
}

const createSpan = (id, parent, name, attributes = {}) => ({
  traceId: "1".repeat(32),
  spanId: id.toString(16).padStart(16, "0"),
  parentSpanId: parent ? parent.toString(16).padStart(16, "0") : "",
  name,
  startTimeUnixNano: `${id}000000`,
  endTimeUnixNano: `${id + 1}000000`,
  attributes: Object.entries(attributes).map(([key, value]) => ({ key, value: typeof value === "number" ? { intValue: value } : { stringValue: value } })),
});
const createOtlpJson = (spans) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const createChatSpan = (id, name, tokens) => createSpan(id, 1, name, { "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": tokens });

test("kill buttons send one message on resume and two on retry", () =>
  withLab("faults=0&until=1", {}, async (lab) => {
    for (const [buttonName, expectedMessageCount] of [["Kill here, retry", 2], ["Kill here, resume", 1]]) {
      await lab.getByLabel("Search the log").fill("request outreach.send");
      await getEventRow(lab, "Request outreach.send").click();
      await waitForText(lab, ".inspector", "idempotency key");
      await getButton(lab, buttonName).click();
      await waitForText(lab, ".status-message", expectedMessageCount === 2 ? "got the reminder twice" : "One message");
      assert.equal(await lab.locator(".message").count(), expectedMessageCount);
    }
  }));

test("Step back undoes Step forward, and Next failure seeks to a failure", () =>
  withLab("preset=resume&until=20", {}, async (lab, page) => {
    const initialHtml = await lab.locator(".stage").innerHTML();
    for (const [name, expectedPlayedCount] of [["Step forward", 21], ["Step forward", 22], ["Step back", 21], ["Step back", 20]]) {
      await getButton(lab, name).click();
      assert.equal((await getReport(lab)).events_played, expectedPlayedCount, name);
    }
    await waitForFrames(page);
    assert.equal(await lab.locator(".stage").innerHTML(), initialHtml);
    await getButton(lab, "Next failure").click();
    await waitForText(lab, '.event-row[aria-pressed="true"]', "Worker dies");
    await waitForText(lab, ".inspector", "Worker dies");
  }));

test("fork shows a comparison with the original run", () =>
  withLab("system=queue&until=200", {}, async (lab) => {
    await lab.getByLabel("The safeguard to flip").selectOption({ label: "Verify gate" });
    await getButton(lab, "Fork here, and flip:").click();
    await waitForText(lab, ".status-message.is-failure", "with failing tests");
    const { fork, params } = await getReport(lab);
    const [, original, forked] = fork.comparison.find(([name]) => name === "Bugs on main");
    assert.ok(params.fork_at === "200" && fork.first_different_event > 200 && Number(forked) > Number(original));
    await waitForText(lab, ".comparison tr", `Bugs on main${original}${forked}`);
  }));

test("saved log reopens with the same scene and totals", () =>
  withLab("preset=keys&until=1000", {}, async (lab, page) => {
    const scene = await lab.locator(".stage").innerText();
    const results = await getReport(lab);
    const [download] = await Promise.all([page.waitForEvent("download"), getButton(lab, "Save log").click()]);
    await selectTab(lab, 2);
    await openFile(lab, "saved.jsonl", readFileSync(await download.path()));
    assert.equal(await lab.locator(".stage").innerText(), scene);
    assert.deepEqual({ ...(await getReport(lab)), params: {} }, { ...results, params: {} });
  }));

test("fleet replays its first failure", () =>
  withLab("preset=bare-day&runs=500", {}, async (lab) => {
    await waitForText(lab, ".status-message.is-failure", "Of 500 simulated runs");
    await getButton(lab, "Replay a failure").click();
    await waitForText(lab, ".status-message.is-failure", "ended the whole run");
    await waitForText(lab, ".chip.errored", "Failed");
    await selectTab(lab, 1);
    await waitForText(lab, ".status-message.is-failure", "Of 500 simulated runs");
  }));

test("paste box imports task tables and test output", () =>
  withLab("system=queue", {}, async (lab) => {
    await lab.getByText("Open your own TASKS.md").click();
    await lab.getByLabel("Or paste its text").fill("| ID | Deps | Status |\n| A | B | todo |\n| B | A | todo |\n| C | | blocked |\n| D | C | todo |");
    await waitForText(lab, ".notes", "Cycle: A needs B needs A.");
    await waitForText(lab, ".notes", "C is blocked, and holds up D.");
    assert.equal(await lab.locator(".tasks .task").count(), 4);
    await lab.getByLabel("Or paste its text").fill("test result: FAILED. 1 passed; 1 failed\ntest result: ok. 3 passed; 0 failed");
    await waitForText(lab, ".file-input", "cargo test: red. 4 tests passed, 1 failed.");
  }));

test("paste box replaces the previous paste", () =>
  withLab("system=pipeline", { permissions: ["clipboard-read", "clipboard-write"] }, async (lab, page) => {
    await lab.getByText("Try the parser").click();
    for (const [output, message] of [["FAILED. 2 passed; 1 failed", "red. 2 tests"], ["ok. 3 passed; 0 failed", "green. 3 tests"]]) {
      await page.evaluate((text) => navigator.clipboard.writeText(text), `test result: ${output}\n`);
      await lab.getByLabel("Or paste its text").press("ControlOrMeta+V");
      await waitForText(lab, ".file-input", message);
    }
  }));

test("trace and its file name belong to the trace tab", () =>
  withLab("system=trace", {}, async (lab) => {
    await openFile(lab, "mine.json", createOtlpJson([createSpan(1, 0, "run"), createChatSpan(2, "ask", 1_234)]));
    await selectTab(lab, 2);
    await lab.getByText("mine.json").waitFor({ state: "detached" });
    await selectTab(lab, 4);
    await waitForText(lab, ".readout", "1,234");
    await waitForText(lab, ".file-status", "mine.json");
  }));

const TASKS = "| ID | Deps | Status |\n| A | | todo |\n| B | A | todo |\n";

test("TASKS.md stays open across tabs, presets and Reset until it is closed", () =>
  withLab("", {}, async (lab, page) => {
    const assertTaskCount = async (expected) => {
      await waitForFrames(page);
      assert.equal(await lab.locator(".tasks .task").count(), expected);
      assert.equal(await lab.getByText("TASKS.md: 2 tasks").count(), expected === 2 ? 1 : 0);
    };
    await openFile(lab, "TASKS.md", TASKS);
    await openFile(lab, "trace.json", createOtlpJson([createSpan(1, 0, "run")]));
    await openFile(lab, "output.txt", "3 passing");
    await selectTab(lab, 2);
    await assertTaskCount(2);
    await lab.getByText("Break something else").click();
    for (const name of ["Drift compounds", "Reset"]) {
      await getButton(lab, name).click();
      await assertTaskCount(2);
    }
    await getButton(lab, "Close file").click();
    await assertTaskCount(115);
    for (const [index, name] of [[3, "output.txt"], [4, "trace.json"]]) {
      await selectTab(lab, index);
      await waitForText(lab, ".file-status", name);
    }
    await selectTab(lab, 2);
    await assertTaskCount(115);
  }));

test("trace stays open after Reset", async () => {
  for (const query of ["system=trace", ""]) {
    await withLab(query, {}, async (lab) => {
      await openFile(lab, "mine.json", createOtlpJson([createSpan(1, 0, "run"), createChatSpan(2, "ask", 1_234)]));
      await getButton(lab, "Reset").click();
      assert.equal((await getReport(lab)).input_tokens, 1_234);
    });
  }
});

test("tab retains its settings until Reset", () =>
  withLab("seed=7", {}, async (lab) => {
    const getTabParams = async (index) => {
      await selectTab(lab, index);
      return (await getReport(lab)).params;
    };
    await selectTab(lab, 2);
    await getButton(lab, "Turn off: Handoff notes").click();
    const { safeguards } = (await getReport(lab)).params;
    assert.notEqual(safeguards, "all");
    assert.equal((await getTabParams(0)).seed, "7");
    assert.equal((await getTabParams(2)).safeguards, safeguards);
    await getButton(lab, "Reset").click();
    assert.equal((await getTabParams(2)).safeguards, "all");
  }));

test("kill buttons match their labels after a fork of resume", () =>
  withLab("faults=0&until=1&fork=resume&fork_at=3", {}, async (lab, page) => {
    for (const [name, expectedMessageCount] of [["Kill here, resume", 1], ["Kill here, retry", 2]]) {
      await lab.getByLabel("Search the log").fill("request outreach.send");
      await getEventRow(lab, "Request outreach.send").click();
      await waitForText(lab, ".inspector", "idempotency key");
      await getButton(lab, name).click();
      await waitForFrames(page);
      assert.equal(await lab.locator(".message").count(), expectedMessageCount, name);
    }
  }));

test("primary button offers to restore a safeguard that a small TASKS.md does not need", () =>
  withLab("system=queue", {}, async (lab) => {
    await openFile(lab, "TASKS.md", "| ID | Status |\n| A | todo |\n");
    await getButton(lab, "Turn off: Handoff notes").click();
    await waitForText(lab, ".caveat", "nothing in this run needed it");
    await getButton(lab, "Turn on: Handoff notes").click();
    assert.equal((await getReport(lab)).params.safeguards, "all");
  }));

test("trace totals are labelled as partial before the end, and the report covers the entire file", () =>
  withLab("system=trace", {}, async (lab) => {
    await openFile(lab, "mine.json", createOtlpJson([createSpan(1, 0, "run"), createChatSpan(2, "ask", 1_000), createChatSpan(3, "ask", 234)]));
    await waitForText(lab, ".readout", /^1,234tokens$/);
    await getButton(lab, "Step back").click();
    await waitForText(lab, ".readout", /^1,000tokens so far$/);
    await waitForText(lab, ".status-message", "Your trace so far: 1 model call,");
    const { input_tokens, so_far } = await getReport(lab);
    assert.deepEqual([input_tokens, so_far.input_tokens], [1_234, 1_000]);
  }));

test("scripted scenarios are labelled in the scene and in the safeguard list", () =>
  withLab("preset=approval", {}, async (lab) => {
    await waitForText(lab, ".caveat", "Scripted scenario");
    assert.equal(await lab.locator(".safeguard:has(.scripted-label)").count(), 5);
  }));

test("fleet readout shows the share of completed runs with a violation", () =>
  withLab("mode=fleet&runs=200&faults=0&incident=crash&incident_share=100&safeguards=all,-resume", {}, async (lab) => {
    await waitForText(lab, ".status-message.is-failure", /Of 200 .* 0 failed and \d+ more did harm/);
    await waitForText(lab, ".readout", `${((await getReport(lab)).harmed_runs / 2).toFixed(1)}%did harm`);
  }));

test("invalid file shows an error and leaves the run unchanged", () =>
  withLab("system=trace", {}, async (lab) => {
    const before = await getReport(lab);
    const oversized = `${createDirectory({ "huge.json": "" })}/huge.json`;
    truncateSync(oversized, 256_000_001);
    for (const [name, content, expectedError] of [
      ["empty.json", "", /it is empty/],
      ["cut.json", createOtlpJson([createSpan(1, 0, "a"), createSpan(2, 1, "b")]).slice(0, -30), /cut off|ends/],
      ["binary.json", Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0xff, 0xfe]), /not UTF-8 text/],
      ["wide.json", Buffer.from(`\ufeff${createOtlpJson([createSpan(1, 0, "a")])}`, "utf16le"), /not UTF-8 text/],
      ["cyclic.json", createOtlpJson([createSpan(1, 2, "a"), createSpan(2, 1, "b")]), /cycle/],
      ["nested.json", "[".repeat(100_000), /deep/],
      ["chain.json", createOtlpJson(Array.from({ length: 5_000 }, (_, index) => createSpan(index + 1, index, "a"))), /deep/],
      [oversized, undefined, /256 MB/],
    ]) {
      assert.match(await openFile(lab, name, content), expectedError);
      assert.deepEqual(await getReport(lab), before, name);
    }
  }));

test("trace markup is rendered as text, and two traces can be compared", () =>
  withLab("system=trace", {}, async (lab) => {
    const markup = '<img src="x" onerror="alert(1)">';
    await openFile(lab, "first.json", createOtlpJson([createSpan(1, 0, "run"), createSpan(2, 1, markup, { "gen_ai.tool.name": markup, "gen_ai.operation.name": "execute_tool", "input.value": markup })]));
    await waitForText(lab, ".event-row", markup);
    await waitForText(lab, ".inspector", markup);
    await waitForText(lab, ".readout", "unknown");
    assert.equal(await lab.locator("img").count(), 0);
    await getButton(lab, "Keep to compare").click();
    await openFile(lab, "second.json", createOtlpJson([createSpan(1, 0, "run"), createChatSpan(2, "ask", 1_234)]));
    await waitForText(lab, ".comparison tr", "Input tokensunknown1,234");
  }));

test("event list virtualizes, scrolls, searches and scrubs a long trace", () =>
  withLab("system=trace", {}, async (lab, page) => {
    const calls = Array.from({ length: 20_000 }, (_, index) => createSpan(index + 2, 1, "tool", { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": `call-${index}.` }));
    assert.match(await openFile(lab, "long.json", createOtlpJson([createSpan(1, 0, "run"), ...calls])), /20,001 events/);
    await waitForText(lab, '.event-row[aria-pressed="true"]', "call-19999.");
    await lab.locator(".event-scroller").evaluate((scroller) => (scroller.scrollTop = 28 * 10_001));
    await waitForText(lab, ".event-row:first-child", "call-10000.");
    assert.equal(await lab.locator(".event-row").count(), 12);
    await lab.getByLabel("Search the log").fill("CALL-777");
    await waitForText(lab, ".toggles", "11 of 20,001");
    await getEventRow(lab, "call-7770.").click();
    assert.equal((await getReport(lab)).so_far.tool_calls, 7_771);
    await lab.getByLabel("Search the log").fill("");
    await lab.getByRole("slider", { name: "Playhead" }).fill("0");
    await waitForFrames(page);
    await waitForText(lab, ".event-row:first-child", "run");
  }));

test("public samples give their expected totals and the command's report", { skip: !corpusDirectory && "needs FIELDLAB_CORPUS" }, () =>
  withLab("system=trace", { viewport: PHONE }, async (lab, page) => {
    const samples = Object.entries(JSON.parse(readFileSync(`${corpusDirectory}/agent/expected.json`, "utf8"))).filter(([, expected]) => expected.format);
    assert.equal(samples.length, 9);
    for (const [name, { format, input_tokens, output_tokens, naive_input_tokens }] of samples) {
      const path = `${corpusDirectory}/agent/samples/${name}`;
      await openFile(lab, path);
      const actual = JSON.parse(runFieldlab("run", "agent", path));
      assert.deepEqual([actual.format, actual.input_tokens, actual.output_tokens], [format, input_tokens, output_tokens], name);
      assert.deepEqual({ ...(await getReport(lab)), params: {} }, { ...actual, params: {} }, name);
      await waitForText(lab, ".readout", input_tokens === null ? "unknown" : (input_tokens + output_tokens).toLocaleString("en"));
      if (naive_input_tokens > input_tokens) await waitForText(lab, ".notes", naive_input_tokens.toLocaleString("en"));
      await assertAccessible(page, "fieldlab-agent");
      await assertNoHorizontalScroll(page);
    }
  }));

test("fleet readout shows the share of failed runs without safeguards", () =>
  withLab("preset=bare-day&runs=2000", {}, async (lab) => {
    await waitForText(lab, ".status-message", "Of 2,000 simulated runs");
    await waitForText(lab, ".readout", /^6\d\.\d%failed$/);
  }));

test("event list reveals the latest event after a tab switch", () =>
  withLab("", {}, async (lab) => {
    await selectTab(lab, 2);
    await lab.locator(".tasks").first().waitFor();
    await waitForFrames(lab.page(), 10);
    const latestRow = lab.locator('.event-row[aria-pressed="true"]');
    assert.equal(await latestRow.count(), 1);
    const { events_played: playedCount } = await getReport(lab);
    const [eventNumber, eventName] = (await lab.locator(".inspector .heading").textContent()).split(/(?<=^[\d,]+)\. /);
    assert.equal(eventNumber, playedCount.toLocaleString("en"));
    const rowName = (await latestRow.locator(".name").textContent()).trim();
    assert.ok(rowName.startsWith(eventName), `row "${rowName}" is not event "${eventName}"`);
    const rowBox = await latestRow.boundingBox();
    const scrollerBox = await lab.locator(".event-scroller").boundingBox();
    const rowOffsetPx = rowBox.y - scrollerBox.y;
    assert.ok(rowOffsetPx >= 0 && rowOffsetPx + rowBox.height <= scrollerBox.height, `row at offset ${rowOffsetPx} px is outside the scroller`);
  }));
