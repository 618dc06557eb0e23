// Saves a screenshot of each lab's card as its link preview, content/labs/NAME.png.

import { buildSite, labs, launchBrowser, openPage } from "../tests/browser/harness.js";

const [defaultSite, browser] = await Promise.all([buildSite(), launchBrowser()]);
for (const [index, { name }] of labs.entries()) {
  const page = await openPage(browser, `${defaultSite.url}labs/`, { viewport: { width: 1200, height: 630 }, colorScheme: "light" });
  await page.addStyleTag({
    content: `.cards > li:nth-child(${index + 1}) {
      position: fixed; inset: 0; z-index: 9; grid-template-columns: 720px 1fr; padding: 0 48px; background: var(--page);
    }
    main { container-type: normal; }`,
  });
  await page.screenshot({ path: `content/labs/${name}.png` });
  await page.context().close();
}
await browser.close();
