// Measures frame rate and long tasks, with optional CPU throttling to approximate a phone.

const CPU_THROTTLING_RATE = 4;

export async function throttleCpu(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: CPU_THROTTLING_RATE });
}

/** Browsers report only tasks of 50 ms or more, so `durationMs` is 0 if there was none. */
export const formatLongestTask = (durationMs) => `longest task ${durationMs ? `${durationMs.toFixed(0)} ms` : "under 50 ms"}`;

/** Returns the frame rate and the longest task during `runActivity`, as text. */
export async function measureFrames(page, runActivity) {
  await page.evaluate(() => {
    const metrics = { frameCount: 0, longestTaskMs: 0, startMs: performance.now() };
    globalThis.frameMetrics = metrics;
    metrics.observer = new PerformanceObserver((list) => {
      for (const task of list.getEntries()) metrics.longestTaskMs = Math.max(metrics.longestTaskMs, task.duration);
    });
    metrics.observer.observe({ type: "longtask" });
    const countFrame = () => {
      if (globalThis.frameMetrics !== metrics) return;
      metrics.frameCount += 1;
      requestAnimationFrame(countFrame);
    };
    requestAnimationFrame(countFrame);
  });
  await runActivity();
  const { frameCount, longestTaskMs, elapsedMs } = await page.evaluate(() => {
    const { frameCount, longestTaskMs, startMs, observer } = globalThis.frameMetrics;
    observer.disconnect();
    return { frameCount, longestTaskMs, elapsedMs: performance.now() - startMs };
  });
  return `${((frameCount * 1000) / elapsedMs).toFixed(0)} fps, ${formatLongestTask(longestTaskMs)}`;
}

export async function dragSlider(page, slider) {
  const box = await slider.boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  for (const fraction of [0.1, 0.9, 0.1]) await page.mouse.move(box.x + box.width * fraction, box.y + box.height / 2, { steps: 30 });
  await page.mouse.up();
}
