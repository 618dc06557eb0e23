// Measures each lab in Chromium, on the site and embedded, at small and large settings: time until
// interactive, then frame rate, long tasks and the slowest click with 4x CPU throttling.

import { DESKTOP, buildSite, labs, launchBrowser, openPage, serveHostPage, waitUntilReady } from "../tests/browser/harness.js";
import { dragSlider, measureFrames, throttleCpu } from "./frames.js";

const MAX_CLICKS = 14;
const LARGE_QUERIES = {
  latency: "load=1000&rate=800&burst=400&workers=128&queue=2000&retry=backoff&duration=300",
  rails: "open=all&amount=10000000000",
  payments: "mode=day&payments=1000000",
  train: "crowd=500&duration=3600&dirt=50",
  agent: "system=queue&git=pr&bugs=100",
};

const [defaultSite, browser] = await Promise.all([buildSite(), launchBrowser()]);

/** Clicks up to `MAX_CLICKS` buttons of `lab`, and returns the longest time from click to paint, as text. */
const measureSlowestClick = (lab) =>
  lab.evaluate(async (element, maxClicks) => {
    let slowest = { durationMs: 0 };
    for (let index = 0; index < maxClicks; index++) {
      const isMeasurable = (button) => button.checkVisibility() && !button.disabled && !button.ariaDisabled && !/Share|Embed|Download|Save|Export|Copy/.test(button.textContent);
      const button = [...element.shadowRoot.querySelectorAll(".status button, .transport button, .presets button, .purpose-toggles button, th button")].filter(isMeasurable)[index];
      if (!button) break;
      const label = button.textContent || button.ariaLabel;
      const startMs = performance.now();
      button.click();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const durationMs = performance.now() - startMs;
      if (durationMs > slowest.durationMs) slowest = { durationMs, label };
    }
    return `${slowest.durationMs.toFixed(0)} ms (${slowest.label})`;
  }, MAX_CLICKS);

async function measureLab(name, url) {
  const page = await openPage(browser, "about:blank", { reducedMotion: "no-preference", viewport: DESKTOP });
  await page.addInitScript(() => addEventListener("fieldlab-ready", () => (globalThis.readyTimeMs = performance.now())));
  await page.goto(url);
  const lab = await waitUntilReady(page, name);
  const results = [`live after ${(await page.evaluate(() => globalThis.readyTimeMs)).toFixed(0)} ms`];
  await throttleCpu(page);
  results.push(`playing ${await measureFrames(page, () => page.waitForTimeout(3_000))}`);
  const slider = lab.locator("input[type=range]:enabled:visible").first();
  if (await slider.count()) {
    await slider.scrollIntoViewIfNeeded();
    results.push(`dragging ${await measureFrames(page, () => dragSlider(page, slider))}`);
  }
  results.push(`slowest click ${await measureSlowestClick(lab)}`);
  await page.context().close();
  return results.join("; ");
}

for (const { name } of labs.filter((lab) => [lab.name, undefined].includes(process.argv[2]))) {
  for (const [size, query] of Object.entries({ small: "", large: LARGE_QUERIES[name] ?? "" })) {
    const attributes = [...new URLSearchParams(query)].map(([key, value]) => `${key}="${value}"`).join(" ");
    const hostUrl = await serveHostPage(`<script type="module" src="${defaultSite.url}embed.js"></script><fieldlab-${name} ${attributes} style="max-width: 960px"></fieldlab-${name}>`);
    console.log(`${name}, ${size}, site: ${await measureLab(name, `${defaultSite.url}labs/${name}/?${query}`)}`);
    console.log(`${name}, ${size}, embed: ${await measureLab(name, hostUrl)}`);
  }
}
await browser.close();
