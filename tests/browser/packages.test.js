// What `./dev package` wrote, used from outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { createDirectory, getReport, labs, launchBrowser, serveDirectory, waitUntilReady, withPage } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const findPackage = (suffix) => resolve("target/packages", readdirSync("target/packages").find((name) => name.endsWith(suffix)));
const runCommand = (cwd, command, args, env = process.env) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

test("archive builds a site whose labs mount, with an empty PATH", async () => {
  const root = createDirectory({ "feed.json": JSON.stringify({ title: "Mine", items: [{ id: "a", content_text: "Hello" }] }) });
  runCommand(root, "tar", ["-xzf", findPackage(".tar.gz"), "--strip-components=1"]);
  const feed = process.env.FIELDLAB_CORPUS ? `${process.env.FIELDLAB_CORPUS}/posts/feed.json` : "feed.json";
  runCommand(root, `${root}/bin/fieldlab`, ["build", "--feed", feed], { PATH: "" });
  const origin = await serveDirectory(`${root}/dist`);
  for (const { name } of labs) await withPage(browser, `${origin}/labs/${name}/`, {}, (page) => waitUntilReady(page, name));
});

test("npm tarball type-checks, builds with Vite for React and Vue, and imports in Node.js", async () => {
  const createLabTags = (attributes) => labs.map(({ name }) => `<fieldlab-${name} chrome="compact" ${name === "latency" ? attributes : ""} />`).join("");
  const createPageHtml = (script) => `<!doctype html><link rel="icon" href="data:,"><div id="app"></div><script type="module" src="${script}"></script>`;
  const root = createDirectory({
    "package.json": '{ "type": "module" }',
    "react.html": createPageHtml("react.tsx"),
    "react.tsx": `import "fieldlab"; import type {} from "fieldlab/react"; import { useState } from "react"; import { createRoot } from "react-dom/client";
      function App() { const [rate, setRate] = useState(3); return <><button onClick={() => setRate(4)}>Faster</button>${createLabTags("rate={rate}")}</> }
      // @ts-expect-error: not one of the limiters
      export const wrong = <fieldlab-latency limiter="sieve" />;
      document.querySelector("fieldlab-latency")?.pause();
      createRoot(document.getElementById("app")!).render(<App />);`,
    "vue.html": createPageHtml("vue.js"),
    "vue.js": `import "fieldlab"; import { createApp } from "vue"; import App from "./App.vue"; createApp(App).mount("#app");`,
    "App.vue": `<script setup>import { ref } from "vue"; const rate = ref(3)</script><template><button @click="rate = 4">Faster</button>${createLabTags(':rate="rate"')}</template>`,
    "vite.config.js": `import vue from "@vitejs/plugin-vue";
      export default { base: "./", plugins: [vue({ template: { compilerOptions: { isCustomElement: (tag) => tag.startsWith("fieldlab-") } } })],
        build: { rollupOptions: { input: ["react.html", "vue.html"] } } };`,
    "tsconfig.json": JSON.stringify({ files: ["react.tsx"], compilerOptions: { strict: true, noEmit: true, jsx: "react-jsx", module: "preserve", target: "es2022", types: [] } }),
  });
  const peers = ["vite@7", "@vitejs/plugin-vue@6", "vue@3", "react@19", "react-dom@19", "@types/react@19", "@types/react-dom@19", "typescript@5"];
  runCommand(root, "npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", findPackage(".tgz"), ...peers]);
  assert.equal(runCommand(root, "node", ["--input-type=module", "--eval", 'await import("fieldlab"); console.log("imported")']), "imported\n");
  runCommand(root, "npx", ["tsc"]);
  runCommand(root, "npx", ["vite", "build"]);
  const origin = await serveDirectory(`${root}/dist`);
  for (const framework of ["react", "vue"]) {
    await withPage(browser, `${origin}/${framework}.html`, {}, async (page) => {
      for (const { name } of labs) await waitUntilReady(page, name);
      const getRate = async () => (await getReport(await waitUntilReady(page, "latency"))).params.rate;
      assert.equal(await getRate(), "3");
      await page.getByRole("button", { name: "Faster", exact: true }).first().click();
      assert.equal(await getRate(), "4");
    });
  }
});
