// Builds 5,000 generated posts with fieldlab and with Hugo, from a feed and from Markdown.
// Both write home, post, paged list and tag pages, a table of contents, a sitemap and feeds.

import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { COMMAND, createDirectory, launchBrowser, openPage, serveDirectory } from "../tests/browser/harness.js";
import { sampleBelow } from "./random.js";

const POST_COUNT = Number(process.argv[2] ?? 5_000);
const RUN_COUNT = 2;

const generateArray = (count, generateItem) => Array.from({ length: count }, (_, index) => generateItem(index));
const vocabulary = generateArray(20_000, () => generateArray(1 + sampleBelow(3), () => "bcdfghlmnprst"[sampleBelow(13)] + "aeiou"[sampleBelow(5)]).join(""));
const generateWords = (count) => generateArray(count, () => vocabulary[sampleBelow(1 + sampleBelow(1 + sampleBelow(vocabulary.length)))]).join(" ");

const CODE_GENERATORS = [
  ["rust", () => `fn ${generateWords(1)}(count: usize) -> Option<String> {\n    // ${generateWords(6)}\n    let text = format!("{count} ${generateWords(2)}");\n    (count > ${sampleBelow(99)}).then_some(text)\n}\n`],
  ["python", () => `def ${generateWords(1)}(items, limit=${sampleBelow(99)}):\n    # ${generateWords(6)}\n    for item in sorted(items):\n        print(f"{item} ${generateWords(2)}")\n    return len(items) > limit\n`],
  ["go", () => `func ${generateWords(1)}(count int) (string, error) {\n\t// ${generateWords(6)}\n\ttext := fmt.Sprintf("%d ${generateWords(2)}", count*${sampleBelow(99)})\n\treturn text, nil\n}\n`],
];

/** One post, about 13 kB, as both HTML and Markdown. */
function generatePost(index) {
  const blocks = generateArray(6, (section) => {
    const heading = generateWords(4);
    const items = generateArray(4, () => generateWords(10));
    const paragraphs = generateArray(4, () => {
      const [prefix, emphasis, linkText, suffix] = [30, 2, 3, 40].map(generateWords);
      const href = `https://elsewhere.example/${sampleBelow(9_999)}`;
      return [`<p>${prefix} <em>${emphasis}</em> <a href="${href}">${linkText}</a> ${suffix}.</p>`, `${prefix} *${emphasis}* [${linkText}](${href}) ${suffix}.`];
    });
    const [language, generateCode] = CODE_GENERATORS[sampleBelow(CODE_GENERATORS.length)];
    const source = generateArray(3, generateCode).join("\n");
    const finalBlock = section % 3 === 0
      ? [`<pre><code>${source.replaceAll(">", "&gt;")}</code></pre>`, `\`\`\`${language}\n${source}\`\`\``]
      : [`<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`, items.map((item) => `- ${item}`).join("\n")];
    return [[`<h2>${heading}</h2>`, `## ${heading}`], ...paragraphs, finalBlock];
  }).flat();
  const [html, markdown] = [0, 1].map((formatIndex) => blocks.map((block) => block[formatIndex]).join("\n\n"));
  const date = new Date(Date.UTC(2010, 0, 1) + index * 9e7 * (5_000 / POST_COUNT)).toISOString();
  return { slug: `post-${index}`, title: generateWords(6), summary: generateWords(20), tags: [...new Set(generateArray(3, () => `topic-${sampleBelow(60)}`))], date, html, markdown };
}

const HUGO_LIST_TEMPLATE = `{{ define "main" }}<h1>{{ .Title }}</h1><ul>{{ range .Paginator.Pages }}<li><time>{{ .Date.Format "2 January 2006" }}</time>
  <h2><a href="{{ .RelPermalink }}">{{ .Title }}</a></h2><p>{{ .Description }}</p></li>{{ end }}</ul>{{ with .Paginator.Next }}<a href="{{ .URL }}">Older</a>{{ end }}{{ end }}`;
const HUGO_SITE_FILES = {
  "hugo.toml": `baseURL = "https://example.org/"\ntitle = "Bench"\n[pagination]\npagerSize = 25\ndisableAliases = true\n[taxonomies]\ntag = "tags"
    [outputs]\nhome = ["html", "rss", "json"]\nsection = ["html"]\ntaxonomy = ["html"]\nterm = ["html"]\n[services.rss]\nlimit = 100
    [markup.highlight]\nnoClasses = false\n[security]\nallowContent = [".*"]`,
  "layouts/baseof.html": `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{{ .Title }}</title><meta name="description" content="{{ .Description }}">
    <link rel="canonical" href="{{ .Permalink }}"><meta property="og:title" content="{{ .Title }}"></head><body><header><a href="/">{{ site.Title }}</a></header><main>{{ block "main" . }}{{ end }}</main></body></html>`,
  "layouts/home.html": `{{ define "main" }}{{ range first 8 site.RegularPages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}{{ end }}`,
  "layouts/home.json": `{"items":[{{ range $index, $page := site.RegularPages }}{{ if $index }},{{ end }}{{ dict "id" .Permalink "title" .Title "content_html" .Content | jsonify }}{{ end }}]}`,
  "layouts/list.html": HUGO_LIST_TEMPLATE,
  "layouts/single.html": `{{ define "main" }}<time>{{ .Date.Format "2 January 2006" }}</time> {{ .ReadingTime }} min<h1>{{ .Title }}</h1>{{ .TableOfContents }}{{ .Content }}
    {{ range .GetTerms "tags" }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}{{ with .PrevInSection }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}
    {{ with .NextInSection }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}{{ end }}`,
};
const HUGO_CONTENT_ADAPTER = `{{ range (resources.Get "feed.json" | transform.Unmarshal).items }}{{ $.AddPage (dict "path" .id "title" .title "description" .summary
  "dates" (dict "date" (time.AsTime .date_published)) "params" (dict "tags" .tags) "content" (dict "mediaType" "text/html" "value" .content_html)) }}{{ end }}`;

/** Returns the duration and peak memory of the fastest of `RUN_COUNT` builds into an empty directory. */
function measureBuild(root, command) {
  const runs = generateArray(RUN_COUNT, () => {
    rmSync(`${root}/out`, { recursive: true, force: true });
    const { status, stderr } = spawnSync("time", ["-f", "%e %M %U %S", ...command], { cwd: root, encoding: "utf8" });
    if (status !== 0 || readdirSync(`${root}/out/blog`).length < POST_COUNT) throw new Error(`${command[0]} failed:\n${stderr}`);
    return stderr.trim().split("\n").at(-1).split(" ").map(Number);
  });
  const [seconds, kibibytes, user, system] = runs.sort((a, b) => a[0] - b[0])[0];
  return { seconds, mebibytes: kibibytes / 1024, text: `${seconds.toFixed(2)} s (${(user + system).toFixed(1)} s of CPU), ${(kibibytes / 1024).toFixed(0)} MiB` };
}

/** Returns the milliseconds from input to results for each query. The cache is initially empty. */
async function measureSearch(outputDirectory) {
  const browser = await launchBrowser();
  const page = await openPage(browser, `${await serveDirectory(outputDirectory)}/blog/`);
  await page.keyboard.press("/");
  await page.getByRole("button", { name: "Close" }).waitFor();
  const timings = await page.evaluate(async (queries) => {
    const input = document.querySelector(".search-dialog input");
    const list = document.querySelector(".search-dialog ol");
    const timings = [];
    for (const query of queries) {
      input.value = query;
      const startMs = performance.now();
      input.dispatchEvent(new Event("input"));
      await new Promise((resolve) => new MutationObserver(resolve).observe(list, { childList: true }));
      timings.push(Math.round(performance.now() - startMs));
    }
    return timings;
  }, [vocabulary[0], "b", vocabulary[9_000], vocabulary.slice(1, 4).join(" ")]);
  await browser.close();
  return timings;
}

const posts = generateArray(POST_COUNT, generatePost);
const items = posts.map(({ slug, title, summary, tags, date, html }) => ({ id: slug, url: `https://old.example/${slug}`, title, summary, tags, date_published: date, content_html: html }));
const createMarkdownFiles = (path) =>
  Object.fromEntries(posts.map(({ slug, title, summary, tags, date, markdown }) => [`${path}/${slug}.md`, `+++\ntitle = "${title}"\ndescription = "${summary}"\ndate = ${date}\ntags = ${JSON.stringify(tags)}\n+++\n${markdown}\n`]));
const FIELDLAB_BUILD = [COMMAND.startsWith("/") ? COMMAND : `${process.cwd()}/${COMMAND}`, "build", "--base-url", "https://example.org/", "--out", "out"];

for (const [name, files, sourceArguments] of [
  ["feed", { "assets/feed.json": JSON.stringify({ title: "Bench", items }), "content/blog/_content.gotmpl": HUGO_CONTENT_ADAPTER }, ["--feed", "assets/feed.json"]],
  ["Markdown", { ...createMarkdownFiles("content/blog"), ...createMarkdownFiles("fieldlab-content/posts") }, ["--content", "fieldlab-content"]],
]) {
  const root = createDirectory({ ...HUGO_SITE_FILES, ...files });
  const fieldlab = measureBuild(root, [...FIELDLAB_BUILD, ...sourceArguments, "--no-search"]);
  const hugo = measureBuild(root, ["hugo", "--destination", "out"]);
  console.log(`${POST_COUNT} ${name} posts: fieldlab ${fieldlab.text}; Hugo ${hugo.text}`);
  console.log(`  ${(hugo.seconds / fieldlab.seconds).toFixed(1)}x as fast, in ${(fieldlab.mebibytes / hugo.mebibytes).toFixed(2)} of the memory. With search: ${measureBuild(root, [...FIELDLAB_BUILD, ...sourceArguments]).text}`);
  console.log(`  Searching for a common word, a letter, a rare word and three words: ${(await measureSearch(`${root}/out`)).join(", ")} ms`);
}
