// The monkey's gestures on the home and wherever that leads, and how it reads them.

(() => {
  const { monkey } = window;
  const { pick, random, centreOf } = monkey;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const WAYS_OUT =
    ".start, .way-home, .screen-header button, :is(.study, .analysis) > header button, #study[open] button";

  let place = location.search;
  function notePlace() {
    if (place !== (place = location.search)) monkey.leaveMatch();
  }
  for (const name of ["pushState", "replaceState"]) {
    const original = history[name].bind(history);
    history[name] = (...entry) => (original(...entry), notePlace());
  }

  // Two steps back in one breath could leave the page.
  const back = history.back.bind(history);
  let arrived = null;
  history.back = () => {
    if (arrived) return;
    monkey.track(new Promise((resolve) => (arrived = resolve)));
    back();
  };
  addEventListener("popstate", () => {
    notePlace();
    arrived?.();
    arrived = null;
  });
  addEventListener("click", (event) => event.target.closest("a[target]") && event.preventDefault(), true);

  // A real list would need a real tap for each opening. Like a real one, this refuses to open out of sight.
  HTMLSelectElement.prototype.showPicker = function () {
    if (!this.checkVisibility()) throw new Error(`The list "${this.ariaLabel}" is opened while it is hidden.`);
  };

  /** What is shown of the analysis board, if that is on top. */
  function inAnalysis(selector) {
    return [...monkey.topmost().querySelectorAll(`.analysis ${selector}`)].filter((node) => node.checkVisibility());
  }

  /** Makes a gesture on the analysis board, given a way to pick spots there. Elsewhere it looks for the way there. */
  const onAnalysis = (gesture) => () => {
    const [board] = inAnalysis(".board");
    if (!board) return monkey.press(monkey.buttons().find((button) => monkey.label(button) === "Analysis board"));
    const { x, y, width, height } = board.getBoundingClientRect();
    gesture((selector) => {
      const node = selector && pick(inAnalysis(selector));
      return node ? centreOf(node) : [x + random() * width, y + random() * height];
    });
  };

  function chooseOption() {
    const list = pick(inAnalysis("select"));
    list.selectedIndex = pick([...list.options]).index;
    monkey.note(`choose ${list.ariaLabel}: ${list.value}`);
    list.dispatchEvent(new Event("change"));
  }

  function readAnalysis() {
    if (!inAnalysis(".board").length) return null;
    const checkers = inAnalysis(".checkers").flatMap((node) => [...node.children]);
    return {
      counts: monkey.countCheckers(checkers),
      kept: Object.values(history.state.kept ?? {}).flatMap((each) => each?.setup ?? []),
      verdict: inAnalysis(".panes")[0].querySelector(".verdict").textContent,
    };
  }

  Object.assign(monkey.gestures, {
    tapAnalysis: onAnalysis((spot) => monkey.tap(spot(pick([null, null, ".checker", ".checker", ":is(.die, .cube)"])))),
    dragAnalysis: onAnalysis((spot) => {
      const to = random() < 0.9 ? spot() : monkey.anywhere();
      monkey.drag(spot(".checker"), to, pick(["pointerup", "pointerup", "pointerup", "pointercancel", null]));
    }),
    chooseTool: onAnalysis(() => monkey.press(pick(inAnalysis(".toolbar button")))),
    chooseOption: onAnalysis(chooseOption),
    followLink: () => monkey.press(pick(all(":modal").length ? [] : all("a:not([target], [hidden])"))),
    goBack: () => history.state?.hasEarlier && (monkey.note("back"), history.back()),
  });

  monkey.atRest = () => !all(".loading, [aria-busy=true]").length;

  monkey.read = () =>
    all("main > *").length && !(all(".loading").length && !history.state?.token)
      ? {
          cards: all(".start").length ? all(".match-card").map((card) => [card.dataset.key, card.matches(".awaited")]) : null,
          hasWayOut: all(WAYS_OUT).length > 0,
          analysis: readAnalysis(),
          overflows: all(".home").some((home) => home.scrollWidth > home.clientWidth),
          isHidden: document.hidden,
        }
      : null;
})();
