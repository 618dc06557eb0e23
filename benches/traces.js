// Times the agent lab's import of large generated traces in Chromium, against JSON.parse of the same text.
// `node benches/traces.js DIRECTORY` only writes the traces there.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dragSlider, formatLongestTask, measureFrames, throttleCpu } from "./frames.js";
import { sampleBelow } from "./random.js";

const RECORD_COUNT = 200_000;
const RUN_COUNT = 3;
const EPOCH_MS = Date.UTC(2026, 0, 1);
const SPANS_PER_TRACE = 1_000;
const SPANS_PER_BATCH = 500;
const TOOLS = ["read_file", "search", "run_tests", "edit_file"];
const WORDS = 'the build fails because "config" is read before\nit is written so retry after a test of each naïve step'.split(" ");

const generateText = (wordCount) => Array.from({ length: wordCount }, () => WORDS[sampleBelow(WORDS.length)]).join(" ");
const formatHexId = (number, length) => (Math.imul(number + 1, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0").repeat(length / 8);
const createAttribute = ([key, value]) => ({ key, value: typeof value === "number" ? { intValue: `${value}` } : { stringValue: value } });

/** Each trace has a root span and a series of turns: a model call with a child HTTP request, then a tool call. */
function generateSpan(index) {
  const indexInTrace = index % SPANS_PER_TRACE;
  const traceIndex = Math.floor(index / SPANS_PER_TRACE);
  const rootIndex = index - indexInTrace;
  const tool = TOOLS[sampleBelow(TOOLS.length)];
  const templates = [
    { name: `execute_tool ${tool}`, parent: rootIndex, fields: { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool, "gen_ai.tool.call.arguments": JSON.stringify({ query: generateText(10) }), "gen_ai.tool.call.result": generateText(60) } },
    { name: "chat", parent: rootIndex, fields: { "gen_ai.operation.name": "chat", "gen_ai.request.model": "model-large", "gen_ai.usage.input_tokens": 1_000 + indexInTrace * 20, "gen_ai.usage.output_tokens": sampleBelow(500), "gen_ai.input.messages": generateText(30), "gen_ai.output.messages": generateText(20) } },
    { name: "POST", parent: index - 1, fields: { "http.request.method": "POST", "url.full": "https://models.example/v1/chat", "server.address": "models.example", "server.port": 443, "http.response.status_code": 200, "http.request.body.size": sampleBelow(9_000), "network.protocol.version": "1.1", "user_agent.original": "example-client/1.0" } },
  ];
  const { name, parent, fields } = indexInTrace ? templates[indexInTrace % 3] : { name: "invoke_agent", parent: null, fields: { "gen_ai.operation.name": "invoke_agent" } };
  const startMs = EPOCH_MS + index * 100;
  return {
    traceId: formatHexId(traceIndex, 32),
    spanId: formatHexId(index, 16),
    parentSpanId: parent === null ? "" : formatHexId(parent, 16),
    name,
    kind: 1,
    startTimeUnixNano: `${startMs}000000`,
    endTimeUnixNano: `${startMs + (indexInTrace ? 20 + sampleBelow(80) : SPANS_PER_TRACE * 100)}000000`,
    attributes: Object.entries({ "gen_ai.conversation.id": formatHexId(traceIndex, 32), ...fields }).map(createAttribute),
    status: { code: sampleBelow(200) ? 0 : 2 },
  };
}

/** Children come before their parents, as exporters write them. */
function generateBatches() {
  return Array.from({ length: RECORD_COUNT / SPANS_PER_BATCH }, (_, batch) => ({
    resource: { attributes: [createAttribute(["service.name", "assistant"])] },
    scopeSpans: [{ spans: Array.from({ length: SPANS_PER_BATCH }, (_, offset) => generateSpan(RECORD_COUNT - 1 - batch * SPANS_PER_BATCH - offset)) }],
  }));
}

/** Each turn is a reply, a tool call with the same message id, and the call's result. */
function generateClaudeRecord(index) {
  const turn = Math.floor(index / 3);
  const type = index % 3 === 2 ? "user" : "assistant";
  const usage = { input_tokens: 10, cache_creation_input_tokens: 400, cache_read_input_tokens: 9_000 + (turn % 900) * 100, output_tokens: 8 + (index % 3) * 90 };
  const content = [
    [{ type: "text", text: generateText(100) }],
    [{ type: "tool_use", id: `toolu_${formatHexId(turn, 24)}`, name: TOOLS[sampleBelow(TOOLS.length)], input: { query: generateText(60) } }],
    [{ type: "tool_result", tool_use_id: `toolu_${formatHexId(turn, 24)}`, content: generateText(130), is_error: !sampleBelow(200) }],
  ][index % 3];
  const message = type === "user" ? { role: type, content } : { model: "model-large", id: `msg_${formatHexId(turn, 24)}`, role: type, content, usage };
  const timestamp = new Date(EPOCH_MS + index * 900).toISOString();
  return { parentUuid: formatHexId(index - 1, 32), isSidechain: false, cwd: "/home/reader/project", sessionId: formatHexId(0, 32), message, type, uuid: formatHexId(index, 32), timestamp };
}

const formatJsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

const TRACE_GENERATORS = {
  "otlp.json": () => JSON.stringify({ resourceSpans: generateBatches() }),
  "otlp.jsonl": () => formatJsonLines(generateBatches().map((batch) => ({ resourceSpans: [batch] }))),
  "claude-code.jsonl": () => formatJsonLines(Array.from({ length: RECORD_COUNT }, (_, index) => generateClaudeRecord(index))),
};

function writeTraces(directory) {
  mkdirSync(directory, { recursive: true });
  return Object.entries(TRACE_GENERATORS).map(([name, generateTrace]) => {
    writeFileSync(join(directory, name), generateTrace());
    return { name, path: join(directory, name) };
  });
}

/** The measurement excludes reading the file and splitting it into lines. */
async function measureJsonParse(page, path) {
  await page.setContent('<input type="file">');
  await page.locator("input").setInputFiles(path);
  return page.locator("input").evaluate(async ({ files: [file] }) => {
    const documents = (await file.text()).trimEnd().split("\n");
    const startMs = performance.now();
    globalThis.parsed = documents.map((text) => JSON.parse(text));
    return { durationMs: performance.now() - startMs, byteCount: file.size };
  });
}

/** Measures from selecting the file until the status message appears, including the disk read. */
async function measureImport(lab, path) {
  const fileInput = lab.locator(".file-input:has(input[type=file])").filter({ hasText: /trace/i }).first();
  await fileInput.evaluate((node) => {
    const status = node.querySelector(".file-status");
    const error = node.querySelector(".error");
    let startMs = 0;
    let longestTaskMs = 0;
    node.addEventListener("change", () => (startMs = performance.now()), { capture: true });
    new PerformanceObserver((list) => list.getEntries().forEach((task) => (longestTaskMs = Math.max(longestTaskMs, task.duration)))).observe({ type: "longtask" });
    globalThis.importResult = new Promise((resolve) => {
      new MutationObserver(() => {
        const durationMs = performance.now() - startMs;
        const message = (error.textContent || status.textContent).trim();
        // A long task is reported only after it ends.
        if (message) setTimeout(() => resolve({ durationMs, longestTaskMs, message }), 500);
      }).observe(node, { childList: true, characterData: true, subtree: true });
    });
  });
  await fileInput.locator("input[type=file]").setInputFiles(path);
  const result = await fileInput.evaluate(() => globalThis.importResult);
  if (!/\d events/.test(result.message)) throw new Error(result.message);
  return result;
}

/** Scrolls the waterfall and drags the playhead, without and then with CPU throttling. */
async function measureInteraction(page, lab) {
  const scrollEvents = () =>
    lab.locator(".event-scroller").evaluate(async (scroller) => {
      for (let frame = 0; frame < 120; frame++) {
        scroller.scrollTop += 1_000;
        await new Promise(requestAnimationFrame);
      }
    });
  await lab.evaluate((element) => element.scrollIntoView());
  const lines = [];
  for (const speed of ["at full speed", "slowed 4x"]) {
    const scrubbing = await measureFrames(page, () => dragSlider(page, lab.getByRole("slider", { name: "Playhead" })));
    lines.push(`  ${speed}: scrubbing ${scrubbing}; scrolling ${await measureFrames(page, scrollEvents)}`);
    await throttleCpu(page);
  }
  return lines.join("\n");
}

async function runBenchmark() {
  const { buildSite, createDirectory, launchBrowser, openPage, waitUntilReady } = await import("../tests/browser/harness.js");
  const [defaultSite, browser] = await Promise.all([buildSite(), launchBrowser()]);
  const findFastestRun = (runs) => runs.reduce((best, run) => (run.durationMs < best.durationMs ? run : best));
  for (const { name, path } of writeTraces(createDirectory())) {
    const parses = [];
    const imports = [];
    let interactionSummary;
    for (let run = 0; run < RUN_COUNT; run++) {
      const blankPage = await openPage(browser, "about:blankPage");
      parses.push(await measureJsonParse(blankPage, path));
      await blankPage.context().close();
      const page = await openPage(browser, `${defaultSite.url}labs/agent/`, { viewport: { width: 1280, height: 1300 } });
      const lab = await waitUntilReady(page, "agent");
      imports.push(await measureImport(lab, path));
      if (run === 0) interactionSummary = await measureInteraction(page, lab);
      await page.context().close();
    }
    const parse = findFastestRun(parses);
    const { durationMs, longestTaskMs, message } = findFastestRun(imports);
    console.log(`${name}, ${(parse.byteCount / 1e6).toFixed(0)} MB, best of ${RUN_COUNT} (${message})`);
    console.log(`  import ${durationMs.toFixed(0)} ms, JSON.parse ${parse.durationMs.toFixed(0)} ms: ${(durationMs / parse.durationMs).toFixed(2)}x; ${formatLongestTask(longestTaskMs)}`);
    console.log(interactionSummary);
  }
  await browser.close();
}

if (process.argv[2]) writeTraces(process.argv[2]);
else await runBenchmark();
