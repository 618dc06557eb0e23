// Seeded random input to every lab in the registry. FIELDLAB_STRESS multiplies the number of rounds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { DESKTOP, PHONE, buildSite, getReport, labs, launchBrowser, runFieldlab, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const STRESS_FACTOR = Number(process.env.FIELDLAB_STRESS ?? 1);
const MIN_ROUND_COUNT = 3;
const ACTIONS_PER_ROUND = 20;
const { ceilings } = JSON.parse(readFileSync(new URL("../stress/labs.json", import.meta.url), "utf8"));
const EDGE_CASE_TEXTS = ["", " ", "0", "1", "-1", "1e99", "0.000000001", "1000000", "<b>é🚂", "1,5M", "2099-12-31T23:59", "9".repeat(300)];
const KEYS = ["Enter", "Space", "Home", "End", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Escape"];

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

/** Park and Miller's generator. */
function createRandom(seed) {
  let state = (seed + 1) * 7_919;
  const sampleUnit = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return { sampleUnit, sampleItem: (items) => items[Math.floor(sampleUnit() * items.length)] };
}

/** An end of a number's range, one of the choices, or an invalid text. */
function sampleEdgeValue({ sampleItem }, name, param) {
  const range = param?.values.match(/^([\d.]+) to ([\d.]+)/)?.slice(1);
  const valid = range ?? (param && param.values !== "text" ? param.values.replace("or a list from ", "").split(", ") : EDGE_CASE_TEXTS);
  const value = sampleItem(sampleItem([valid, valid, valid, EDGE_CASE_TEXTS]));
  const ceiling = ceilings[name]?.[param?.name];
  return Number(value) > ceiling ? String(ceiling) : value;
}

/** Picks a kind of control and then one of that kind, so that a long row of buttons does not dominate the sample. */
const sampleControl = (lab, { sampleUnit }) =>
  lab.evaluateHandle((element, samples) => {
    const controls = [...element.shadowRoot.querySelectorAll(':is(button, input:not([type="file"], [readonly]), select, summary, .figure):not(:disabled)')];
    const getControlKind = (control) => `${control.localName} ${control.type} ${control.closest(".details, .transport, .presets")?.className}`;
    const sampleItem = (items) => items[Math.floor(samples.pop() * items.length)];
    const control = sampleItem(sampleItem([...Map.groupBy(controls.filter((control) => control.checkVisibility()), getControlKind).values()]));
    control.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    return control;
  }, [sampleUnit(), sampleUnit()]);

/** Performs one random action, and returns its description. */
async function performRandomAction(lab, { name, params, presets }, random) {
  const { sampleUnit, sampleItem } = random;
  const { mouse, keyboard } = lab.page();
  if (sampleUnit() < 0.15) {
    const param = sampleItem(params);
    const paramPair = [param.name, sampleEdgeValue(random, name, param)];
    const pair = sampleItem([paramPair, paramPair, paramPair, paramPair, ["preset", sampleItem(presets).name], ["chrome", sampleItem(["compact", "full", "page"])]]);
    await lab.evaluate((element, pair) => element.setAttribute(...pair), pair);
    return `set ${pair.join("=")}`;
  }
  const control = await sampleControl(lab, random);
  const { type, field, label, options, box } = await control.evaluate((node) => ({
    type: node.type,
    field: node.name,
    label: (node.ariaLabel || node.name || node.textContent || node.parentNode.textContent).slice(0, 40),
    options: node.length,
    box: node.getBoundingClientRect().toJSON(),
  }));
  const samplePoint = () => [box.x + box.width * sampleUnit(), box.y + box.height / 2];
  let input;
  if (type === "select-one") {
    await control.selectOption({ index: (input = Math.floor(sampleUnit() * options)) }, { force: true });
  } else if (type === "text" || type === "search") {
    await control.evaluate((input) => (input.focus(), input.select()));
    await keyboard.insertText((input = sampleEdgeValue(random, name, params.find((param) => param.name === field))));
    await keyboard.press("Enter");
  } else if (type && sampleUnit() < 0.3) {
    await control.focus();
    await keyboard.press((input = sampleItem(KEYS)));
  } else if (type === "range") {
    await mouse.move(...samplePoint());
    await mouse.down();
    await mouse.move(...samplePoint(), { steps: 3 });
    await mouse.up();
    input = "drag";
  } else {
    await mouse.click(...samplePoint(), { clickCount: (input = sampleItem([1, 1, 1, 2])) });
  }
  await lab.evaluate((element) => element.shadowRoot.querySelector("dialog[open]")?.close());
  return `${label}: ${input}`;
}

/** The paused lab's report is the command's, and its menus show the report's parameters. */
async function assertConsistentState(lab, name) {
  await lab.evaluate((element) => element.pause());
  await waitForFrames(lab.page());
  const actual = await getReport(lab);
  const pairs = Object.entries(actual.params).map((pair) => pair.join("="));
  assert.deepEqual(actual, JSON.parse(runFieldlab("run", name, ...pairs)));
  const menus = await lab.locator("select[name]").evaluateAll((menus) => menus.map(({ name, value }) => [name, value]));
  for (const [param, displayed] of menus) assert.equal(displayed, actual.params[param] ?? displayed, `the menu for ${param}`);
}

async function assertRespondsToPresets(lab, { presets }) {
  const reports = [];
  for (const preset of [presets[1], presets[0]]) {
    await lab.evaluate((element, preset) => {
      for (const name of element.getAttributeNames()) if (!/^(class|data-)/.test(name)) element.removeAttribute(name);
      element.setAttribute("preset", preset);
    }, preset.name);
    await waitForFrames(lab.page());
    reports.push([await getReport(lab), await lab.locator(".body").textContent()]);
  }
  for (const part of [0, 1]) assert.notDeepEqual(reports[0][part], reports[1][part]);
}

for (const entry of labs) {
  test(`${entry.name} stays consistent under random input in every mode`, async () => {
    for (let round = 0, tabCount = 0; round < Math.max(tabCount, MIN_ROUND_COUNT) * STRESS_FACTOR; round++) {
      const options = round % 2 ? { viewport: PHONE } : { viewport: DESKTOP, reducedMotion: "no-preference" };
      const random = createRandom(round);
      const actions = [];
      await withPage(browser, `${site.url}labs/${entry.name}/`, options, async (page) => {
        const lab = await waitUntilReady(page, entry.name);
        const tabs = await lab.locator(".mode-tabs button").all();
        tabCount = tabs.length;
        await tabs[round % tabCount]?.click();
        await lab.evaluate((element) => element.shadowRoot.querySelectorAll("details").forEach((details) => (details.open = true)));
        while (actions.length < ACTIONS_PER_ROUND) actions.push(await performRandomAction(lab, entry, random));
        await assertConsistentState(lab, entry.name);
        await assertRespondsToPresets(lab, entry);
      }).catch((cause) => assert.fail(`round ${round}, after ${actions.join(" | ")}\n${cause.message.slice(0, 2_000)}`));
    }
  });
}
