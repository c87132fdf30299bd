// What a person sees on the page, and what they could tap. It reads the DOM alone.
() => {
  const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
  const number = (element) => (element ? Number(/\d+/.exec(element.textContent)) : null);
  const sheet = all("[role=dialog]").pop();
  const offered = all("button:enabled, a[href^='#']").filter((each) => !sheet || sheet.contains(each));
  const words = [];
  const texts = document.createTreeWalker(document.getElementById("app"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement: holder, data } = texts.currentNode;
    const usersOwn = holder.closest("bdi, code, textarea, svg, .avatar, .chat-bubble, .table-code");
    if (holder.getClientRects().length && !usersOwn) words.push(data);
  }
  const ownRow = all(".seat-list li").find((row) => row.querySelector("bdi + .faint"));
  const ownStanding = location.hash === "#/account" ? all(".standing p").pop() : undefined;
  const table = ".table-screen:not(.practice)"; // a puzzle has the look of one, and no seat
  window.offered = offered;
  return {
    language: document.documentElement.lang,
    words: words.join("\n"),
    offered: offered.map((each) => ({
      label: each.getAttribute("aria-label") ?? each.textContent.trim(),
      look: each.className,
      inControls: each.closest(".controls, .bobing-turn, .between-games footer, .game-card") !== null,
    })),
    sheet: sheet?.getAttribute("aria-label") ?? "",
    atTable: document.querySelector(table) !== null,
    tableShown: all(table).length > 0,
    playing: document.querySelector(".table-body > .for-screen-readers") !== null,
    hand: [...document.querySelectorAll(`${table} .rank > span`)].map((card) => Number(card.parentNode.dataset.rank)),
    turn: document.title.startsWith("●"),
    clock: number(all("[role=timer]")[0]),
    readyIn: number(document.querySelector(".auto-start")),
    balances: (ownRow?.querySelector("p.faint") ?? ownStanding)?.textContent.match(/-?\d+/g)?.map(Number) ?? [],
    organising: all(".organiser nav").length > 0,
    partyTables: all(".organiser section > header:has(.status)").map((each) => [
      each.querySelector(".faint").textContent,
      Number(each.querySelector(".status").className.slice(-1)),
    ]),
    guestsListed: all(".organiser input[type=search]").length && location.hash.endsWith("guests") ? all(".organiser .rows bdi").map((each) => each.textContent) : null,
    standings: all(".standings .share").length ? [...all(".standings").pop().querySelectorAll("li")].map((each) => [each.querySelector("bdi").textContent, parseFloat(each.querySelector(".share").textContent)]) : null,
    waiting: all(".banner, .loading").map((each) => each.textContent).join(),
  };
};
