// The query tokenizer, on the vectors that src/search/terms.rs is tested with.

import assert from "node:assert/strict";
import { test } from "node:test";
import { extractTerms } from "../../src/pages/search.js";
import vectors from "../fixtures/search-terms.json" with { type: "json" };

test("extractTerms gives the same terms as the index's tokenizer", () => {
  assert.ok(vectors.length > 0);
  for (const { text, terms } of vectors) assert.deepEqual(extractTerms(text), terms, text);
});
