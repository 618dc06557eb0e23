// Runs Lighthouse's mobile audit on the home page, a post and each lab.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createDirectory, labs, runFieldlab, serveDirectory } from "../tests/browser/harness.js";

const outputDirectory = createDirectory();
// Static hosts compress responses, and the audit's simulated network counts bytes.
const origin = await serveDirectory(outputDirectory, {}, { compress: true });
runFieldlab("build", "--out", outputDirectory, "--base-url", `${origin}/`);

for (const route of ["", "blog/a-queue-is-a-slow-way-to-say-no/", ...labs.map(({ name }) => `labs/${name}/`)]) {
  const flags = ["--quiet", "--output=json", "--no-enable-error-reporting", "--chrome-flags=--headless --no-sandbox"];
  const env = { ...process.env, CHROME_PATH: process.env.FIELDLAB_BROWSER };
  const { stdout } = await promisify(execFile)("lighthouse", [`${origin}/${route}`, ...flags], { env, maxBuffer: 1 << 28 });
  const { categories, audits } = JSON.parse(stdout);
  const scores = Object.values(categories).map(({ title, score }) => `${title} ${Math.round(score * 100)}`);
  const weightedAudits = Object.values(categories).flatMap(({ auditRefs }) => auditRefs.filter(({ weight }) => weight > 0));
  const failedAudits = weightedAudits.map(({ id }) => audits[id]).filter(({ score }) => score < 0.98).map(({ id, displayValue }) => `${id} ${displayValue ?? ""}`);
  console.log(`/${route}: ${scores.join(", ")}; layout shift ${audits["cumulative-layout-shift"].numericValue.toFixed(3)}  ${failedAudits.join("; ")}`);
}
