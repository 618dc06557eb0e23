// Behaviour specific to the rails lab: the chooser's fields, and the table by mouse and keyboard.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, assertAccessible, assertNoHorizontalScroll, buildSite, getButton, getReport, launchBrowser, runFieldlab, waitForFrames, waitUntilReady, withPage } from "./harness.js";

const [site, browser] = await Promise.all([buildSite(), launchBrowser()]);
after(() => browser.close());

const url = `${site.url}labs/rails/`;
const withLab = (query, options, assertLab) => withPage(browser, `${url}?${query}`, options, async (page) => assertLab(await waitUntilReady(page, "rails"), page));
const getField = (lab, name) => lab.getByLabel(name, { exact: true });

async function getTexts(lab, selector) {
  await waitForFrames(lab.page());
  return lab.locator(selector).allInnerTexts();
}

const getRowNames = (lab) => getTexts(lab, ".data-table [aria-expanded]");
const getRecommendedRails = (lab) => getTexts(lab, ".recommended-rail");

test("recommendation fits in a phone's initial viewport", () =>
  withLab("", { viewport: PHONE }, async (lab, page) => {
    await page.evaluate(() => scrollTo(0, 0));
    const box = await lab.locator(".recommendations").boundingBox();
    assert.ok(box.y + box.height <= PHONE.height, `.recommendations ends at ${box.y + box.height} px, below the viewport`);
    assert.deepEqual(await getRecommendedRails(lab), ["BI-FAST", "BI-FAST"]);
  }));

test("table is complete without JavaScript", () =>
  withPage(browser, url, { javaScriptEnabled: false }, async (page) => {
    assert.equal(await page.locator(".data-table tbody th:visible").count(), 13);
    assert.equal(await page.locator(".data-table td:visible").count(), 13 * 11);
    assert.match(await page.locator('.data-table [aria-sort="ascending"]').innerText(), /^Time to credit/);
  }));

test("recommendation updates while typing, and an ambiguous M prompts for the unit", () =>
  withLab("", {}, async (lab) => {
    const amount = getField(lab, "Amount");
    await amount.clear();
    await amount.pressSequentially("1,5 miliar", { delay: 20 });
    assert.deepEqual([await getRecommendedRails(lab), await amount.inputValue()], [["BI-RTGS", "BI-RTGS"], "1,5 miliar"]);
    await amount.fill("300M");
    assert.match((await getTexts(lab, ".amount-form .error"))[0], /Which is it\?/);
    assert.equal((await getReport(lab)).amount, 1_500_000_000);
    await getButton(lab, "300 million").click();
    assert.deepEqual([await getRecommendedRails(lab), await amount.inputValue()], [["SKNBI", "BI-RTGS"], "300 million"]);
    assert.match((await getTexts(lab, ".visually-hidden[role=status]"))[0], /^Cheapest: SKNBI/);
    await amount.fill("<b>lots");
    assert.match((await getTexts(lab, ".amount-form .error"))[0], /<b>lots/);
    await getButton(lab, "Friday, too late").click();
    assert.deepEqual([await getTexts(lab, ".amount-form .error"), await amount.inputValue()], [[""], "Rp 300,000,000"]);
    await getField(lab, "Amount, in steps").press("ArrowLeft");
    assert.deepEqual([await getRecommendedRails(lab), await amount.inputValue()], [["BI-FAST", "BI-FAST"], "Rp 250,000,000"]);
  }));

test("invalid amount or time hides the recommendation", () =>
  withLab("", {}, async (lab) => {
    const countResults = async () => [(await getRecommendedRails(lab)).length, await lab.locator(":is(.eligibility-list, .fee-chart, .share):visible").count()];
    await getField(lab, "Amount").clear();
    await getField(lab, "Amount").pressSequentially("300M", { delay: 20 });
    assert.deepEqual(await countResults(), [0, 0]);
    await getButton(lab, "300 million").click();
    assert.deepEqual(await countResults(), [2, 3]);
    assert.match((await getTexts(lab, ".recommendation"))[1], /Banks may add 2\sh/);
    await getField(lab, "Sent at (WIB)").clear();
    assert.deepEqual(await countResults(), [0, 0]);
  }));

test("merchant class stays visible while it affects a fee", () =>
  withLab("preset=food-stall&amount=5000", {}, async (lab) => {
    await getButton(lab, "Transfer").click();
    assert.ok((await getTexts(lab, ".data-table td")).includes("0% (Micro, up to Rp\u00a0500,000)"));
    assert.equal(await getField(lab, "Merchant").inputValue(), "Micro");
  }));

test("results are independent of the browser's time zone", async () => {
  const expected = JSON.parse(runFieldlab("run", "rails", "amount=300jt", "at=2027-01-08T17:00"));
  for (const timezoneId of ["America/Los_Angeles", "Pacific/Kiritimati"]) {
    await withLab("amount=300jt", { timezoneId }, async (lab, page) => {
      await getField(lab, "Sent at (WIB)").fill("2027-01-08T17:00");
      assert.deepEqual(await getReport(lab), expected);
      assert.deepEqual(await getTexts(lab, ".arrival-time"), ["Mon 11\u00a0Jan, 08:00", "Mon 11\u00a0Jan, 06:30"]);
      await page.clock.setFixedTime(new Date("2027-06-30T20:05:00Z"));
      await getButton(lab, "Now").click();
      assert.equal((await getReport(lab)).at, "2027-07-01T03:05:00+07:00");
    });
  }
});

test("recommendation updates during a slider drag", () =>
  withLab("", {}, async (lab, page) => {
    const box = await getField(lab, "Amount, in steps").boundingBox();
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await page.mouse.down();
    for (const [fraction, cheapest] of [[0.82, "SKNBI"], [0.99, "BI-RTGS"], [0.2, "BI-FAST"]]) {
      await page.mouse.move(box.x + box.width * fraction, box.y + box.height / 2, { steps: 4 });
      assert.equal((await getRecommendedRails(lab))[0], cheapest);
    }
  }));

test("checkout fee depends on the merchant class", () =>
  withLab("amount=500rb", {}, async (lab) => {
    await getButton(lab, "Checkout").click();
    assert.equal((await getTexts(lab, ".recommendation .heading"))[0], "Rp\u00a03,500");
    await getField(lab, "Merchant").selectOption("Micro");
    assert.deepEqual([(await getTexts(lab, ".recommendation .heading"))[0], await getField(lab, "Merchant").inputValue()], ["Rp\u00a00", "Micro"]);
  }));

test("table updates when the amount crosses a fee tier or a crossover", () =>
  withLab("merchant=micro&amount=500000&sort=fee&family=qr,account&columns=fee", {}, async (lab) => {
    for (const [amount, fees] of [["500001", ["0.3% (Micro)", "Rp\u00a04,000"]], ["2jt", ["Rp\u00a04,000", "0.3% (Micro)"]]]) {
      await getField(lab, "Amount").fill(amount);
      assert.deepEqual(await getTexts(lab, ".data-table td"), fees);
    }
  }));

test("date input accepts one digit at a time", () =>
  withLab("", { locale: "en-US" }, async (lab) => {
    await getField(lab, "Sent at (WIB)").pressSequentially("12252026", { delay: 30 });
    assert.equal((await getReport(lab)).at, "2026-12-25T10:15:00+07:00");
  }));

test("column headers sort by mouse and keyboard and keep the focus", () =>
  withLab("family=wallet", {}, async (lab, page) => {
    await getButton(lab, "Fee").click({ modifiers: ["Shift"] });
    assert.deepEqual(await getRowNames(lab), ["OVO", "DANA", "GoPay", "ShopeePay", "LinkAja"]);
    await page.keyboard.press("Shift+Enter");
    assert.deepEqual(await getRowNames(lab), ["GoPay", "OVO", "DANA", "ShopeePay", "LinkAja"]);
    assert.equal((await getReport(lab)).params.sort, "credit,-fee");
    await getButton(lab, "Time to credit").press("Space");
    assert.match((await getTexts(lab, '[aria-sort="descending"]'))[0], /^Time to credit/);
    assert.equal(await lab.locator("[aria-sort]").count(), 1);
    await getField(lab, "Then sort by").selectOption("Rail");
    assert.deepEqual(await getRowNames(lab), ["DANA", "GoPay", "OVO", "LinkAja", "ShopeePay"]);
    assert.equal(await getField(lab, "Then sort by").inputValue(), "Then sort by…");
  }));

test("export and share link include filters, columns, details and comparison", () =>
  withLab("", {}, async (lab, page) => {
    await getButton(lab, "Open 24/7").click();
    assert.equal((await getRowNames(lab)).length, 11);
    await getButton(lab, "Open 24/7").click();
    await getField(lab, "Find").fill("business days");
    const exportJson = async () => {
      const [download] = await Promise.all([page.waitForEvent("download"), getButton(lab, "JSON").click()]);
      return JSON.parse(readFileSync(await download.path(), "utf8"));
    };
    assert.notEqual((await exportJson())[0].disputes, undefined);
    await lab.getByText("Families and columns").click();
    await getButton(lab.locator(".flag-toggles"), "Disputes").click();
    for (const name of ["Compare SKNBI", "Compare BI-RTGS", "SKNBI"]) await getButton(lab, name).click();
    assert.match((await getTexts(lab, ".is-difference"))[0], /four windows[^]*nine[^]*2019-06-26/);
    assert.deepEqual(await getTexts(lab, ".comparison thead th"), ["Rail", "SKNBI", "BI-RTGS"]);
    await assertAccessible(page, "fieldlab-rails");
    assert.deepEqual((await exportJson()).map(({ name, disputes }) => [name, disputes]), [["BI-RTGS", undefined], ["SKNBI", undefined]]);
    await getButton(lab, "Share").click();
    const expectedTexts = await getTexts(lab, ".table-content");
    assert.match(expectedTexts[0], /SKNBI/);
    await withPage(browser, await lab.getByLabel("Share link").inputValue(), {}, async (reopened) => {
      assert.deepEqual(await getTexts(await waitUntilReady(reopened, "rails"), ".table-content"), expectedTexts);
    });
  }));

test("table header, rail names and open row are sticky on a phone", () =>
  withLab("open=bi-fast", { viewport: PHONE }, async (lab, page) => {
    const table = lab.locator(".data-table");
    await table.evaluate((element) => element.scrollTo(400, 200));
    assert.deepEqual(await table.evaluate((element) => [element.scrollLeft, element.scrollTop]), [400, 200]);
    const tableBox = await table.boundingBox();
    const headerBox = await getButton(lab, "Hours").boundingBox();
    const nameBox = await getButton(lab, "Compare BI-FAST").boundingBox();
    const detailsBox = await lab.locator(".rail-details").boundingBox();
    assert.ok(Math.abs(headerBox.y - tableBox.y) < 3, `header is at y=${headerBox.y}; the table is at y=${tableBox.y}`);
    assert.deepEqual([nameBox.x, detailsBox.x], [tableBox.x, tableBox.x]);
    assert.ok(detailsBox.width <= tableBox.width);
    await assertNoHorizontalScroll(page);
  }));
