// Times each model's release wasm against the native command, and the queue against SimPy.

import { execFileSync } from "node:child_process";
import { buildSite, launchBrowser, openPage, runFieldlab, waitUntilReady } from "../tests/browser/harness.js";

const RUN_COUNT = 3;
const QUEUE_PARAMS = "limiter=none workers=4 load=320 work=10 trip=0 serialise=0 spread=exponential queue=10000 duration=5000 until=5000";
/** The rails lab is omitted, because its computation takes less time than process startup. */
const WORKLOADS = [
  ["latency", QUEUE_PARAMS],
  ["latency", "limiter=sliding-log limit=5000 load=3000 workers=256 work=50 retry=backoff duration=100 until=100"],
  ["payments", "mode=search defences=all faults=3 contract=snap"],
  ["payments", "mode=day payments=300000"],
  ["train", "duration=3600 until=3600"],
  ["agent", "mode=fleet runs=20000"],
];

const [defaultSite, browser] = await Promise.all([buildSite(), launchBrowser()]);

async function measureMinimum(measureOnce) {
  const durations = [];
  while (durations.length < RUN_COUNT) durations.push(await measureOnce());
  return Math.min(...durations);
}

function measureDuration(runTask) {
  const startMs = performance.now();
  runTask();
  return performance.now() - startMs;
}

/** Measures from setting the attributes until the report is complete. Batch jobs run in time slices, as they do for users. */
async function measureInBrowser(name, params) {
  const page = await openPage(browser, `${defaultSite.url}embed/${name}/`);
  const elapsedMs = await (await waitUntilReady(page, name)).evaluate(async (lab, params) => {
    const startMs = performance.now();
    params.split(" ").forEach((pair) => lab.setAttribute(...pair.split("=")));
    const isRunning = () => [...lab.shadowRoot.querySelectorAll(".status button")].some((button) => button.textContent === "Stop");
    await Promise.resolve();
    if (params.includes("mode=")) do await new Promise((resolve) => setTimeout(resolve, 10)); while (isRunning());
    lab.report();
    return performance.now() - startMs;
  }, params);
  await page.context().close();
  return elapsedMs;
}

const startupMs = await measureMinimum(() => measureDuration(() => runFieldlab("--version")));
for (const [name, params] of WORKLOADS) {
  const nativeMs = (await measureMinimum(() => measureDuration(() => runFieldlab("run", name, ...params.split(" "))))) - startupMs;
  const wasmMs = await measureMinimum(() => measureInBrowser(name, params));
  console.log(`${name}: wasm ${wasmMs.toFixed(0)} ms, native ${nativeMs.toFixed(0)} ms, ${(wasmMs / nativeMs).toFixed(2)}x (target: within 2x)  ${params}`);
  if (params !== QUEUE_PARAMS) continue;
  const runSimPy = () => execFileSync("python", ["benches/simpy_queue.py", "500"], { encoding: "utf8" }).split(" ").map(Number);
  const [servedCount, seconds, meanLatencyMs] = Array.from({ length: RUN_COUNT }, runSimPy).sort((left, right) => left[1] - right[1])[0];
  const [lane, ...otherLanes] = JSON.parse(runFieldlab("run", name, ...params.split(" "))).variants;
  const wasmThroughput = (lane.answered * 1000) / wasmMs;
  const simPyThroughput = servedCount / seconds;
  console.log(`  ${wasmThroughput.toFixed(0)} requests/s through ${otherLanes.length + 1} queues each; SimPy ${simPyThroughput.toFixed(0)} through one. Mean latency ${lane.mean_ms.toFixed(1)} and ${meanLatencyMs.toFixed(1)} ms`);
  console.log(`  ${((wasmThroughput * (otherLanes.length + 1)) / simPyThroughput).toFixed(0)}x a queue (target: 50x), or ${(wasmThroughput / simPyThroughput).toFixed(0)}x counting each request once`);
}
await browser.close();
