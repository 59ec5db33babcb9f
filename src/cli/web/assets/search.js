// Searches the rows of search-data.js as the reader types. A row need not have every word: those
// with more of them come first, and among those the rarer words and the titles count most.
// Results are built from text nodes, so nothing in the data can become markup.
"use strict";

(() => {
  const MAX_RESULTS = 50;
  const SNIPPET_CHARS = 260;
  /** How much of the text before the first match a snippet shows. */
  const LEAD_CHARS = 60;
  const TITLE_WEIGHT = 3;
  const MIN_STEM_CHARS = 4;
  const COMMON_WORDS = new Set(
    "a an and are did do does for how in is it of on or the to was we what why".split(" "),
  );

  /** @type {[address: string, title: string, about: string, text: string][]} */
  const data = Reflect.get(window, "ultragitSearch") ?? [];
  const rows = data.map(([address, title, about, text]) => ({ address, title, about, text }));
  const input = document.getElementById("query");
  const status = document.getElementById("status");
  const results = document.getElementById("results");
  if (!(input instanceof HTMLInputElement && status && results)) return;

  /**
   * Returns the words without their English endings. They hold nothing that is special in a pattern.
   * @param {string} query
   */
  function termsOf(query) {
    const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu))];
    const telling = words.filter((word) => !COMMON_WORDS.has(word));
    return (telling.length ? telling : words).map((word) => {
      const stem = word.replace(/(ing|ed|es|s)$/, "");
      return stem.length >= MIN_STEM_CHARS ? stem : word;
    });
  }

  /** @param {string[]} terms */
  function rank(terms) {
    const hits = rows.map((row) => ({ row, words: 0, score: 0 }));
    for (const term of terms) {
      const pattern = new RegExp(term, "iu");
      const having = hits.filter(({ row }) => [row.title, row.about, row.text].some((it) => pattern.test(it)));
      const rarity = Math.log(1 + rows.length / (1 + having.length));
      for (const hit of having) {
        hit.words += 1;
        hit.score += rarity * (pattern.test(hit.row.title) ? TITLE_WEIGHT : 1);
      }
    }
    const found = hits.filter((hit) => hit.words > 0);
    return found.sort((a, b) => b.words - a.words || b.score - a.score).map((hit) => hit.row);
  }

  /**
   * @param {string} tag
   * @param {string} className
   * @param {(string | Node)[]} children
   */
  function element(tag, className, children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
  }

  /**
   * @param {(typeof rows)[number]} row
   * @param {RegExp} pattern Its one group matches any of the terms.
   */
  function result(row, pattern) {
    /** @param {string} text */
    const marked = (text) => text.split(pattern).map((part, at) => (at % 2 ? element("mark", "", [part]) : part));
    const start = row.text.lastIndexOf(" ", Math.max(0, row.text.search(pattern) - LEAD_CHARS)) + 1;
    const end = start + SNIPPET_CHARS;
    const snippet = (start ? "…" : "") + row.text.slice(start, end) + (end < row.text.length ? "…" : "");
    const link = element("a", "", marked(row.title));
    link.setAttribute("href", row.address);
    const parts = [element("h3", "", [link]), element("p", "about", marked(row.about))];
    return element("article", "card", snippet ? [...parts, element("p", "", marked(snippet))] : parts);
  }

  const show = () => {
    const terms = termsOf(input.value);
    const found = rank(terms);
    const pattern = new RegExp(`(${terms.join("|")})`, "iu");
    results.replaceChildren(...found.slice(0, MAX_RESULTS).map((row) => result(row, pattern)));
    if (!terms.length) status.textContent = "Type some words to search the reasons, assumptions and paths.";
    else if (!found.length) status.textContent = "Nothing has any of these words.";
    else if (found.length > MAX_RESULTS) status.textContent = `The best ${MAX_RESULTS} of ${found.length} results.`;
    else status.textContent = found.length === 1 ? "1 result." : `${found.length} results.`;
  };

  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    // The Back button then returns from a result to these words.
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
    show();
  });
  input.focus();
  show();
})();
