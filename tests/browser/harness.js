// Builds sites with the real command, serves them as plain files, and opens them in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

export const PHONE = { width: 375, height: 667 };
export const DESKTOP = { width: 1280, height: 800 };

const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const temporaryDirectory = mkdtempSync(join(tmpdir(), "fieldlab-"));
process.on("exit", () => rmSync(temporaryDirectory, { recursive: true, force: true }));

export const COMMAND = process.env.FIELDLAB ?? "target/release/fieldlab";

export const runFieldlab = (...args) =>
  execFileSync(COMMAND, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

/** The registered labs, or only the one that `FIELDLAB_LAB` names. */
export const labs = JSON.parse(runFieldlab("labs")).filter(({ name }) => name === (process.env.FIELDLAB_LAB ?? name));

/** Creates a temporary directory with `files`, which maps paths to contents. */
export function createDirectory(files = {}) {
  const root = mkdtempSync(join(temporaryDirectory, "directory-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** A file server that adds a CORS header and `headers`, and gzips responses if `compress` is true. */
export async function serveDirectory(root, headers = {}, { compress = false } = {}) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://host").pathname).replace(/\/$/, "/index.html");
    try {
      const body = readFileSync(join(root, path));
      const type = CONTENT_TYPES[extname(path)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "access-control-allow-origin": "*", ...(compress && { "content-encoding": "gzip" }), ...headers });
      response.end(compress ? gzipSync(body) : body);
    } catch {
      response.writeHead(404, { "access-control-allow-origin": "*" }).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

/** Builds and serves a site. Its `url` ends with a slash. */
export async function buildSite({ args = [], base = "/" } = {}) {
  const root = createDirectory();
  runFieldlab("build", "--out", join(root, base), "--base-url", base, ...args);
  return { url: (await serveDirectory(root)) + base, files: join(root, base) };
}

/** Serves a page and `files` on a new origin, and returns its URL. */
export async function serveHostPage(body, { head = "", files = {}, headers = {} } = {}) {
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title><link rel="icon" href="data:,">${head}<body>${body}`;
  return `${await serveDirectory(createDirectory({ "index.html": html, ...files }), headers)}/`;
}

export const launchBrowser = () => chromium.launch({ executablePath: process.env.FIELDLAB_BROWSER });

/**
 * Opens `url`, with motion reduced unless `options` say otherwise, so that labs start paused.
 * Requests that leave this machine get a 404. `page.consoleMessages` collects console messages and uncaught errors.
 */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(20_000);
  const isExternal = (href) => /^https?:/.test(href) && new URL(href).hostname !== "127.0.0.1";
  await context.route(({ href }) => isExternal(href), (route) => route.fulfill({ status: 404 }));
  const page = await context.newPage();
  page.consoleMessages = [];
  page.on("console", (message) => isExternal(message.location().url) || page.consoleMessages.push(message.text()));
  page.on("pageerror", (error) => page.consoleMessages.push(String(error)));
  await page.goto(url);
  return page;
}

/** Calls `test` with a page, then asserts that the console has no messages. */
export async function withPage(browser, url, options, test) {
  const page = await openPage(browser, url, options);
  try {
    await test(page);
    assert.deepEqual(page.consoleMessages, []);
  } finally {
    await page.context().close();
  }
}

/** Scrolls to a lab's element and waits until its `data-state` is `ready`. */
export async function waitUntilReady(page, name, index = 0) {
  const element = page.locator(`fieldlab-${name}`).nth(index);
  await element.evaluate((node) => node.scrollIntoView({ block: "nearest" }));
  await element.and(page.locator('[data-state="ready"]')).waitFor();
  await waitForFrames(page);
  return element;
}

/** Waits for `count` animation frames, so that the effect of an input is rendered. */
export const waitForFrames = (page, count = 3) =>
  page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);

export const getReport = (element) => element.evaluate((lab) => lab.report());

export const getButton = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Clicks a preset's button, after expanding every section and selecting the tab that has it. */
export async function clickPreset(lab, { label }) {
  const tabs = await lab.locator(".mode-tabs button").all();
  await lab.evaluate((element) => element.shadowRoot.querySelectorAll("details").forEach((details) => (details.open = true)));
  while (tabs.length && !(await getButton(lab, label).isVisible())) await tabs.shift().click();
  await getButton(lab, label).click();
  await waitForFrames(lab.page());
}

/** Runs axe on the page, or only on the elements that match `selector`. */
export async function assertAccessible(page, selector) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate((selector) => globalThis.axe.run(selector ?? document, { preload: false }), selector);
  const messages = violations.map(({ id, nodes }) => `${id} at ${page.url()}: ${nodes[0].html.slice(0, 160)} ${nodes[0].failureSummary}`);
  assert.deepEqual(messages, []);
}

export async function assertNoHorizontalScroll(page) {
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  assert.equal(overflow, 0, `${page.url()} scrolls horizontally`);
}
