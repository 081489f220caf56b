// The monkey's gestures on a match's board, and how it reads one.

(() => {
  const { monkey } = window;
  const { pick, random, label, centreOf } = monkey;
  const [OFF, BAR] = [0, 25];
  const PROGRESS_LABELS = /^(Roll|Done|Take|Next game|Accept the|Go to the|Rematch|Play it anyway|Play on)/;

  // The board finds what was touched by its geometry, so these need no layout.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    .board :is(.checkers, .die-body, .arrows, .targets, .wood) { display: none !important }
    .match * { background: none !important; box-shadow: none !important; filter: none !important }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

  // This monkey stays at its board.
  addEventListener("click", (event) => event.target.closest("a") && (event.preventDefault(), event.stopPropagation()), true);

  const all = (selector) => [...document.querySelectorAll(`.match ${selector}`)];
  const enabledButtons = () => monkey.buttons().filter((button) => button.ariaDisabled !== "true");

  /** Where each point is, by the numbers on the rails. */
  function pointCoords() {
    const centre = centreOf(all(".board")[0])[1];
    const points = all(".number").map((node) => (([x, y]) => [x, y + (centre - y) / 4])(centreOf(node)));
    const [x, y] = points[0];
    const far = (spot) => Math.hypot(spot[0] - x, spot[1] - y);
    const [tray] = all(".off-count").map(centreOf).sort((a, b) => far(a) - far(b));
    return [[tray[0], y], ...points, [(points[5][0] + points[6][0]) / 2, 0.85 * centre]];
  }

  function makeStep(button) {
    const [source, target] = label(button)
      .replace("*", "")
      .split("→")
      .map((name) => ({ bar: BAR, off: OFF })[name] ?? Number(name));
    const [at, way] = [pointCoords(), random()];
    if (way < 0.2) monkey.press(button);
    else if (way < 0.6) monkey.drag(at[source], at[target]);
    else for (const point of [source, target]) monkey.tap(at[point]);
  }

  const tapOn = (selector) => {
    const node = pick(all(selector).filter((each) => each.checkVisibility()));
    if (node) monkey.tap(centreOf(node));
  };

  Object.assign(monkey.gestures, {
    /** Does what a player who wants to get on with the match would do. */
    playOn() {
      const buttons = enabledButtons();
      const step = pick(buttons.filter((button) => button.closest(".steps")));
      const cubeAction = random() < 0.25 && buttons.find((button) => /^(Double|Beaver|Pass)/.test(label(button)));
      const onward = cubeAction || pick(buttons.filter((button) => PROGRESS_LABELS.test(label(button))));
      if (document.querySelector(":modal")) monkey.press(pick(buttons.slice(-2)));
      else if (step) makeStep(step);
      else if (onward && /Roll|Done/.test(label(onward)) && random() < 0.4) tapOn(".die, .prompt:not(:empty)");
      else monkey.press(onward);
    },
    pressOffered: () => monkey.press(pick(enabledButtons().filter((button) => !button.closest(".steps, .menus")))),
    /** Starts to resign or concede. Later gestures may answer the question. */
    giveUp() {
      const ways = enabledButtons().filter((button) => /^(Resign|Offer to resign|Concede)/.test(label(button)));
      monkey.press(pick(ways) ?? enabledButtons().find((button) => label(button) === "Menu"));
    },
    tapThing: () => tapOn(pick([".cube", ".die", ".prompt", ".log"])),
    tapPoint: () => monkey.tap(pick(pointCoords())),
    dragChecker() {
      const end = pick(["pointerup", "pointerup", "pointerup", "pointercancel", null]);
      const at = pointCoords();
      monkey.drag(at[pick(all(".checker")).dataset.point], pick(at), end);
    },
  });

  const board = () => all(".board")[0];
  // A result that waits to be read holds back the remaining animations.
  monkey.atRest = () => board()?.ariaBusy === "false";
  monkey.read = () => {
    if (!board()?.ariaBusy) return null;
    const [cube, card] = [all(".cube")[0], all(".card")[0]];
    const enabled = (selector) => all(`${selector} button[aria-disabled="false"]`).map(label);
    return {
      match: Number(new URLSearchParams(location.search).get("board")),
      counts: monkey.countCheckers(all(".checker")),
      dice: all(".die .face.up").map((face) => face.children.length),
      cube: cube.hidden ? null : Number(cube.textContent),
      score: all(".score:not([hidden])").map((node) => Number(node.childNodes[1].textContent)),
      steps: enabled(".steps"),
      buttons: enabled(":is(.controls, .answers, .card)"),
      card: card.hidden ? null : card.textContent,
      countdown: all(".countdown").some((node) => node.checkVisibility()),
      dialog: document.querySelector(":modal") && enabledButtons().map(label),
      status: all(".status")[0].textContent,
    };
  };
})();
