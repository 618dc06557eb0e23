// The search client, imported on first use. src/search/mod.rs writes the index.

/**
 * `search/index.json`. `lists` names the files of document summaries, with `perList` in each.
 * @typedef {object} SearchIndex
 * @property {number} count The number of documents.
 * @property {number} perList
 * @property {string[]} lists
 * @property {[firstTerm: string, fileName: string][]} shards
 */
/** @typedef {[href: string, title: string, description: string, date: string]} DocumentSummary */
/**
 * Each posting is two numbers: the difference from the previous document index, and a score.
 * @typedef {[term: string, postings: number[]]} IndexEntry
 */
/** @typedef {(fileName: string) => Promise<any>} IndexFileLoader */

const RESULTS_PER_PAGE = 10;
/** A one-character prefix can span many shards. */
const MAX_SHARDS_PER_TERM = 3;
/** The weight of a prefix match, relative to an exact match. */
const PREFIX_WEIGHT = 0.6;
/** In UTF-8. Must equal `MAX_TERM_BYTES` in src/search/terms.rs. */
const MAX_TERM_BYTES = 60;
const EXCERPT_LENGTH = 200;
/** The bounds on the number of characters before the first match in a truncated excerpt. */
const MIN_CONTEXT_LENGTH = 40;
const MAX_CONTEXT_LENGTH = 60;

/** Scripts written without spaces: Thai, Lao, kana and Han. */
const UNSPACED_RANGES = "\\u{e00}-\\u{eff}\\u{3040}-\\u{30ff}\\u{3400}-\\u{9fff}\\u{20000}-\\u{3ffff}";
const UNSPACED_PATTERN = new RegExp(`[${UNSPACED_RANGES}]`, "u");
const SEGMENT_PATTERN = new RegExp(`[${UNSPACED_RANGES}]+|[^${UNSPACED_RANGES}]+`, "gu");
/** The ++ of C++ and the # of C# are part of the word. */
const WORD_PATTERN = /[\p{Alphabetic}\p{N}]+(?:(?<=[a-z])(?:\+\+|#)(?![a-z]))?/gu;

/** @type {Map<string, Promise<string>>} */
const responseCache = new Map();

/**
 * Fetches `url` once. A failed request is evicted from the cache, so that it can be retried.
 * @param {string} url
 */
function fetchText(url) {
  let text = responseCache.get(url);
  if (!text) {
    text = fetch(url).then((response) => (response.ok ? response.text() : Promise.reject(response.status)));
    responseCache.set(url, text);
    text.catch(() => responseCache.delete(url));
  }
  return text;
}

/**
 * Converts `text` to lowercase and removes diacritics.
 * @param {string} text
 */
function foldText(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * Truncates `term` to `MAX_TERM_BYTES`, at a character boundary.
 * @param {string} term
 */
function truncateTerm(term) {
  const bytes = new TextEncoder().encode(term).subarray(0, MAX_TERM_BYTES);
  // In streaming mode, the decoder omits an incomplete final character.
  return new TextDecoder().decode(bytes, { stream: true });
}

/**
 * Splits `text` into words, or into overlapping bigrams in scripts written without spaces. The
 * rules are those of src/search/terms.rs, except that the index also has the last character of a
 * sequence of bigrams as a term, which a query does not need.
 * @param {string} text
 * @returns {string[]}
 */
export function extractTerms(text) {
  const words = foldText(text).match(WORD_PATTERN) ?? [];
  const segments = words.flatMap((word) => word.match(SEGMENT_PATTERN) ?? []);
  return segments.flatMap((segment) => {
    const characters = [...segment];
    if (characters.length === 1 || !UNSPACED_PATTERN.test(segment)) return [truncateTerm(segment)];
    return characters.slice(1).map((character, index) => characters[index] + character);
  });
}

/**
 * Returns the score, by document index, of each document that has a term starting with `term`.
 * @param {string} term
 * @param {SearchIndex} searchIndex
 * @param {IndexFileLoader} loadIndexFile
 */
async function scoreTerm(term, searchIndex, loadIndexFile) {
  const firstShardIndex = Math.max(0, searchIndex.shards.findLastIndex(([firstTerm]) => firstTerm <= term));
  const shards = searchIndex.shards
    .slice(firstShardIndex, firstShardIndex + MAX_SHARDS_PER_TERM)
    .filter(([firstTerm], index) => index === 0 || firstTerm.startsWith(term));
  /** @type {IndexEntry[]} */
  const entries = (await Promise.all(shards.map(([, fileName]) => loadIndexFile(fileName)))).flat();
  /** @type {Map<number, number>} */
  const scores = new Map();
  for (const [indexedTerm, postings] of entries) {
    if (!indexedTerm.startsWith(term)) continue;
    const weight = indexedTerm === term ? 1 : PREFIX_WEIGHT;
    let documentIndex = 0;
    for (let offset = 0; offset < postings.length; offset += 2) {
      documentIndex += postings[offset];
      scores.set(documentIndex, Math.max(scores.get(documentIndex) ?? 0, postings[offset + 1] * weight));
    }
  }
  return scores;
}

/**
 * Returns the indexes of the documents that match all `terms`, by descending score.
 * @param {string[]} terms
 * @param {SearchIndex} searchIndex
 * @param {IndexFileLoader} loadIndexFile
 */
async function rankDocuments(terms, searchIndex, loadIndexFile) {
  const scoresByTerm = await Promise.all(terms.map((term) => scoreTerm(term, searchIndex, loadIndexFile)));
  /** @param {number} documentIndex */
  const computeTotalScore = (documentIndex) =>
    scoresByTerm.reduce((sum, scores) => sum + (scores.get(documentIndex) ?? 0) * Math.log(1 + searchIndex.count / scores.size), 0);
  return [...scoresByTerm[0].keys()]
    .filter((documentIndex) => scoresByTerm.every((scores) => scores.has(documentIndex)))
    .map((documentIndex) => ({ documentIndex, score: computeTotalScore(documentIndex) }))
    .sort((left, right) => right.score - left.score || left.documentIndex - right.documentIndex)
    .map(({ documentIndex }) => documentIndex);
}

/**
 * Returns the text around the first match in the page at `href`, with each match in a `<mark>`.
 * @param {string} href
 * @param {string[]} terms
 */
async function fetchExcerpt(href, terms) {
  const page = new DOMParser().parseFromString(await fetchText(href), "text/html");
  const blocks = [...page.querySelectorAll(".prose :is(p, li, td, pre, h2, h3):not(.lab *)")].map((block) => block.textContent ?? "");
  const alternatives = terms.join("|").replaceAll("+", "\\+");
  const pattern = new RegExp(`((?:(?<![\\p{L}\\p{N}])|(?=[${UNSPACED_RANGES}]))(?:${alternatives}))`, "iu");
  const text = blocks.find((block) => pattern.test(block))?.replace(/\s+/g, " ");
  if (!text) return [];
  const matchOffset = text.search(pattern);
  const start =
    matchOffset < MAX_CONTEXT_LENGTH ? 0 : Math.max(matchOffset - MAX_CONTEXT_LENGTH, text.lastIndexOf(" ", matchOffset - MIN_CONTEXT_LENGTH) + 1);
  // The pattern has one capture group, so the matches are at the odd indexes.
  const parts = `${start ? "…" : ""}${text.slice(start, start + EXCERPT_LENGTH)}`.split(pattern);
  return parts.map((part, index) => (index % 2 ? Object.assign(document.createElement("mark"), { textContent: part }) : part));
}

/**
 * @param {DocumentSummary} summary
 * @param {string[]} terms
 */
function createResultItem([href, title, description, date], terms) {
  const heading = Object.assign(document.createElement("b"), { textContent: title, dir: "auto" });
  const dateLabel = Object.assign(document.createElement("small"), { textContent: date });
  const excerpt = Object.assign(document.createElement("p"), { textContent: description, dir: "auto" });
  const link = Object.assign(document.createElement("a"), { href });
  link.append(heading, " ", dateLabel, excerpt);
  const item = document.createElement("li");
  item.append(link);
  fetchExcerpt(href, terms).then(
    (parts) => {
      if (parts.length > 0) excerpt.replaceChildren(...parts);
    },
    () => {
      // The description is the fallback if the page cannot be fetched.
    },
  );
  return item;
}

/**
 * Adds the result list to `dialog`, and updates it whenever `input` changes.
 * @param {HTMLDialogElement} dialog
 * @param {HTMLInputElement} input
 * @param {string} indexUrl
 * @returns {() => Promise<void>} Opens the first result for the current value of `input`.
 */
export function mountSearch(dialog, input, indexUrl) {
  const status = Object.assign(document.createElement("p"), { role: "status" });
  const resultList = document.createElement("ol");
  const moreButton = Object.assign(document.createElement("button"), { type: "button", textContent: "More results", hidden: true });
  dialog.append(status, resultList, moreButton);
  /** @type {IndexFileLoader} */
  const loadIndexFile = async (fileName) => JSON.parse(await fetchText(indexUrl.replace(/index(?=\.json$)/, fileName)));

  /** Keeps the first `offset` results and appends the next page. The response to a stale query is discarded. */
  async function updateResults(offset = 0) {
    const query = input.value;
    const terms = extractTerms(query);
    try {
      /** @type {SearchIndex} */
      const searchIndex = await loadIndexFile("index");
      const matches = terms.length ? await rankDocuments(terms, searchIndex, loadIndexFile) : [];
      /** @type {(documentIndex: number) => Promise<DocumentSummary>} */
      const loadSummary = async (documentIndex) => {
        const summaries = await loadIndexFile(searchIndex.lists[Math.floor(documentIndex / searchIndex.perList)]);
        return summaries[documentIndex % searchIndex.perList];
      };
      const summaries = await Promise.all(matches.slice(offset, offset + RESULTS_PER_PAGE).map(loadSummary));
      if (query !== input.value) return;
      resultList.replaceChildren(...[...resultList.children].slice(0, offset), ...summaries.map((summary) => createResultItem(summary, terms)));
      status.textContent = terms.length ? `${matches.length || "No"} result${matches.length === 1 ? "" : "s"}` : "";
      moreButton.hidden = matches.length <= resultList.children.length;
      if (offset > 0) resultList.children[offset]?.querySelector("a")?.focus();
    } catch {
      if (query !== input.value) return;
      resultList.replaceChildren();
      moreButton.hidden = true;
      status.textContent = "The search index could not be loaded. Press Enter to try again.";
    }
  }

  input.addEventListener("input", () => updateResults());
  moreButton.addEventListener("click", () => updateResults(resultList.children.length));
  dialog.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !step) return;
    const focusTargets = [input, ...resultList.querySelectorAll("a")];
    const focusedIndex = focusTargets.findIndex((target) => target === document.activeElement);
    focusTargets[focusedIndex + step]?.focus();
    event.preventDefault();
  });
  updateResults();
  return async () => {
    const query = input.value;
    await updateResults();
    if (dialog.open && query === input.value) resultList.querySelector("a")?.click();
  };
}
