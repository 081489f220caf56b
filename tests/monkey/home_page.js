// The monkey's gestures on the home and wherever that leads, and how it reads them.

(() => {
  const { monkey } = window;
  const all = (selector) => [...document.querySelectorAll(selector)];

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

  Object.assign(monkey.gestures, {
    followLink: () => monkey.press(monkey.pick(all(":modal").length ? [] : all("a:not([target], [hidden])"))),
    goBack: () => history.state?.hasEarlier && (monkey.note("back"), history.back()),
  });

  monkey.atRest = () => !all(".loading, [aria-busy=true]").length;

  monkey.read = () =>
    all("main > *").length && !(all(".loading").length && !history.state?.token)
      ? {
          cards: all(".start").length ? all(".match-card").map((card) => [card.dataset.key, card.matches(".awaited")]) : null,
          hasWayOut: all(".start, .way-home, .screen-header button, .study header button, #study[open] button").length > 0,
          overflows: all(".home").some((home) => home.scrollWidth > home.clientWidth),
          isHidden: document.hidden,
        }
      : null;
})();
