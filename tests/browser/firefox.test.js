// Every lab in Firefox, driven over WebDriver BiDi.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { buildSite, labs, runFieldlab } from "./harness.js";

const executablePath = process.env.FIELDLAB_FIREFOX;

test("every lab mounts and responds in Firefox", { skip: !executablePath && "needs Firefox" }, async (context) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox: { "ui.prefersReducedMotion": 1 } });
  context.after(() => browser.close());
  const site = await buildSite();
  const page = await browser.newPage();
  const consoleMessages = [];
  page.on("console", (message) => consoleMessages.push(message.text()));
  page.on("pageerror", (error) => consoleMessages.push(String(error)));
  for (const { name, presets } of labs) {
    await page.goto(`${site.url}labs/${name}/`);
    const lab = await page.waitForSelector(`fieldlab-${name}[data-state="ready"]`);
    const getText = () => lab.evaluate((element) => element.shadowRoot.querySelector(".lab").innerText);
    const before = await getText();
    const presetButton = await lab.evaluateHandle((element, label) => [...element.shadowRoot.querySelectorAll("button")].find((item) => item.textContent.trim() === label), presets.at(-1).label);
    await presetButton.click();
    await page.waitForFunction((element, before) => element.shadowRoot.querySelector(".lab").innerText !== before, {}, lab, before);
    const report = await lab.evaluate((element) => element.report());
    assert.deepEqual(report, JSON.parse(runFieldlab("run", name, ...Object.entries(report.params).map((pair) => pair.join("=")))));
  }
  assert.deepEqual(consoleMessages, []);
});
