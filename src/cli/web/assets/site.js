// What every page shares: keys, the link between lines and reasons, and the picture's focus.
// The pages can be read without it. It never builds markup from text.
"use strict";

(() => {
  /** @param {string} selector */
  const all = (selector) => [...document.querySelectorAll(selector)];

  /** @param {KeyboardEvent} event */
  const isShortcut = (event) =>
    !(event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey);

  /**
   * Calls `show` with the element while it has the pointer or the focus, and then with nothing.
   * @param {Element} element
   * @param {(element?: Element) => void} show
   */
  function whileActive(element, show) {
    for (const name of ["mouseenter", "focusin"]) element.addEventListener(name, () => show(element));
    for (const name of ["mouseleave", "focusout"]) element.addEventListener(name, () => show());
  }

  /**
   * Reads a card's `3-9,12` as pairs of a first and a last line.
   * @param {Element} card
   */
  function spansOf(card) {
    const spans = (card.getAttribute("data-lines") ?? "").split(",").filter(Boolean);
    return spans.map((span) => {
      const [first, last = first] = span.split("-").map(Number);
      return [first, last];
    });
  }

  /** @param {Element} code */
  function linkLinesAndReasons(code) {
    const lines = [...code.children];
    const cards = all("aside .card").map((card) => ({ card, spans: spansOf(card) }));
    const forge = document.getElementById("forge");
    const forgeUrl = forge?.getAttribute("href");
    const reasons = cards.filter(({ card }) => card.querySelector("h3"));
    /** @param {(typeof cards)[number]} reason */
    const size = ({ spans }) => spans.reduce((sum, [first, last]) => sum + last - first + 1, 0);
    // A reason for a few lines says more about one of them than the reason for the whole file.
    const narrowestFirst = [...reasons].sort((a, b) => size(a) - size(b));
    let chosen = 0;

    /** @param {number} line The line whose reasons are shown, or 0 for all of them. */
    function choose(line) {
      lines[chosen - 1]?.classList.remove("chosen");
      chosen = lines[line - 1] ? line : 0;
      lines[chosen - 1]?.classList.add("chosen");
      let shown = 0;
      for (const { card, spans } of cards) {
        const isShown = !chosen || spans.some(([first, last]) => first <= chosen && chosen <= last);
        card.toggleAttribute("hidden", !isShown);
        shown += Number(isShown);
      }
      document.querySelector("aside")?.append(...(chosen ? narrowestFirst : reasons).map(({ card }) => card));
      for (const heading of all("aside h2")) heading.toggleAttribute("hidden", chosen > 0);
      forge?.setAttribute("href", forgeUrl + (chosen ? `${forge.dataset.linePrefix}${chosen}` : ""));
      describe(shown);
    }

    /** @param {number} shown */
    function describe(shown) {
      const selection = document.getElementById("selection");
      if (!chosen) {
        selection?.replaceChildren(cards.length ? "Choose a line, or press J and K, to see its own reasons." : "");
        return;
      }
      const button = document.createElement("button");
      button.textContent = "Show all";
      button.addEventListener("click", () => go(0));
      const found = shown ? `${shown} of ${cards.length} bear on it.` : "nothing is recorded.";
      selection?.replaceChildren(`Line ${chosen}: ${found}`, button);
    }

    /**
     * Chooses a line without a jump, and without a step for the Back button.
     * @param {number} line
     */
    function go(line) {
      const { scrollX, scrollY } = window;
      location.replace(line ? `#L${line}` : "#all");
      window.scrollTo(scrollX, scrollY);
      choose(line);
    }

    code.addEventListener("click", (event) => {
      const line = event.target instanceof Element && event.target.closest(".code > div");
      const isSelectingText = window.getSelection()?.isCollapsed === false;
      const opensTab = event instanceof MouseEvent && (event.ctrlKey || event.metaKey);
      if (!line || isSelectingText || opensTab) return;
      event.preventDefault();
      go(lines.indexOf(line) + 1);
    });
    document.addEventListener("keydown", (event) => {
      if (!isShortcut(event)) return;
      if (event.key === "Escape") go(0);
      const step = { j: 1, k: -1 }[event.key.toLowerCase()];
      if (!step) return;
      go(Math.min(Math.max(chosen + step, 1), lines.length));
      lines[chosen - 1]?.scrollIntoView({ block: "nearest" });
    });
    for (const { card, spans } of cards) {
      const own = () => spans.flatMap(([first, last]) => lines.slice(first - 1, last));
      whileActive(card, (active) => {
        for (const line of own()) line.classList.toggle("related", Boolean(active));
      });
    }
    const followAddress = () => choose(Number(/^#L(\d+)$/.exec(location.hash)?.[1] ?? 0));
    window.addEventListener("hashchange", followAddress);
    followAddress();
  }

  /** @param {Element} [node] The box whose lines stand out. */
  function focusPicture(node) {
    const key = node?.getAttribute("data-node");
    for (const edge of all(".edge")) {
      const ends = (edge.getAttribute("data-ends") ?? "").split(" ");
      edge.classList.toggle("faded", Boolean(key && !ends.includes(key)));
    }
  }

  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && isShortcut(event)) {
      event.preventDefault();
      document.getElementById("query")?.focus();
    }
  });
  all(".code").forEach(linkLinesAndReasons);
  for (const node of all(".node")) whileActive(node, focusPicture);
})();
