// Times `fieldlab run latency` end to end against GoAccess on a generated access log of a million
// lines, then times the import of the same file in Chromium.

import { execFileSync } from "node:child_process";
import { appendFileSync, statSync } from "node:fs";
import { COMMAND, buildSite, createDirectory, launchBrowser, openPage, waitUntilReady } from "../tests/browser/harness.js";
import { formatLongestTask } from "./frames.js";
import { sampleBelow } from "./random.js";

const LINE_COUNT = Number(process.argv[2] ?? 1_000_000);
const RUN_COUNT = 3;
const LINES_PER_BATCH = 10_000;
const USER_AGENTS = [
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36",
  "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
  "curl/8.5.0",
];

/** One line of a day's traffic from up to 50,000 clients, skewed towards a few. Lines are up to 5 s out of order. */
function generateLine(index) {
  const timeOfDay = new Date(Date.UTC(2027, 0, 31) + (index / LINE_COUNT) * 86_390_000 + sampleBelow(5_000)).toISOString().slice(11, 19);
  const client = sampleBelow(1 + sampleBelow(1 + sampleBelow(50_000)));
  const request = `"GET /api/items/${sampleBelow(2_000)} HTTP/1.1" 200 ${sampleBelow(9_000)}`;
  return `10.0.${client >> 8}.${client & 255} - - [31/Jan/2027:${timeOfDay} +0000] ${request} "https://example.org/" "${USER_AGENTS[client % 3]}"\n`;
}

/** The minimum duration of `RUN_COUNT` runs, in seconds. `getRequestCount` extracts the number of parsed lines from the output. */
function measureCommand(program, args, getRequestCount) {
  const durations = Array.from({ length: RUN_COUNT }, () => {
    const startMs = performance.now();
    const output = execFileSync(program, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
    const seconds = (performance.now() - startMs) / 1_000;
    if (getRequestCount(JSON.parse(output)) !== LINE_COUNT) throw new Error(`${program} did not read every line`);
    return seconds;
  });
  return Math.min(...durations);
}

/** Returns the time from selecting `logPath` until it is parsed and until all results are displayed, and the longest task. */
async function measureBrowserImport(browser, url, logPath) {
  const page = await openPage(browser, url);
  const lab = await waitUntilReady(page, "latency");
  await lab.evaluate(({ shadowRoot }) => {
    const timings = { longestTaskMs: 0 };
    new PerformanceObserver((list) => list.getEntries().forEach((task) => (timings.longestTaskMs = Math.max(timings.longestTaskMs, task.duration)))).observe({ type: "longtask" });
    shadowRoot.addEventListener("change", () => (timings.startMs = performance.now()), true);
    globalThis.timingsPromise = new Promise((resolve) => {
      const intervalId = setInterval(() => {
        if (shadowRoot.querySelector(".file-status").textContent) timings.parseMs ??= performance.now() - timings.startMs;
        if (!shadowRoot.querySelector(".sizing-results:not(:has(.sizing-progress)) .refusal-summary")) return;
        clearInterval(intervalId);
        timings.totalMs = performance.now() - timings.startMs;
        setTimeout(() => resolve(timings), 500);
      }, 10);
    });
  });
  await lab.locator("input[type=file]:visible").setInputFiles(logPath);
  const timings = await page.evaluate(() => globalThis.timingsPromise);
  await page.context().close();
  return timings;
}

const logPath = `${createDirectory()}/access.log`;
for (let start = 0; start < LINE_COUNT; start += LINES_PER_BATCH) {
  appendFileSync(logPath, Array.from({ length: Math.min(LINES_PER_BATCH, LINE_COUNT - start) }, (_, index) => generateLine(start + index)).join(""));
}
console.log(`${LINE_COUNT} lines, ${(statSync(logPath).size / 1e6).toFixed(0)} MB`);

const goAccessSeconds = measureCommand("goaccess", [logPath, "--no-global-config", "--log-format=COMBINED", "--output=json"], (output) => output.general.valid_requests);
console.log(`  GoAccess: ${goAccessSeconds.toFixed(2)} s`);
const [defaultSite, browser] = await Promise.all([buildSite(), launchBrowser()]);
for (const scope of ["all", "client"]) {
  const fieldlabSeconds = measureCommand(COMMAND, ["run", "latency", `per=${scope}`, logPath], (output) => output.requests);
  console.log(`  fieldlab, per=${scope}: ${fieldlabSeconds.toFixed(2)} s, ${(goAccessSeconds / fieldlabSeconds).toFixed(1)}x as fast`);
  for (let run = 0; run < RUN_COUNT; run++) {
    const { parseMs, totalMs, longestTaskMs } = await measureBrowserImport(browser, `${defaultSite.url}labs/latency/?per=${scope}`, logPath);
    console.log(`    in Chromium: read in ${parseMs.toFixed(0)} ms, all results in ${totalMs.toFixed(0)} ms, ${formatLongestTask(longestTaskMs)}`);
  }
}
await browser.close();
