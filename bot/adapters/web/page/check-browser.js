// Shows a notice instead of the page in a browser that is too old.
// Old browsers must parse this file, so it is not a module and uses only ES5 syntax.

(function () {
  // The newest things that the page uses. Browsers that have these have the rest.
  var features = ["selector(:has(a))", "(color: color-mix(in srgb, red, blue))", "(container-type: size)"];
  if (window.CSS && CSS.supports && CSS.supports(features.join(" and "))) return;

  var script = /** @type {HTMLElement} */ (document.currentScript);
  var notices = JSON.parse(String(script.getAttribute("data-notices")));
  var notice = document.createElement("p");
  notice.textContent = notices[navigator.language.split("-")[0]] || notices.en;
  notice.setAttribute("role", "alert");
  notice.dir = "auto";
  notice.id = "too-old";
  document.documentElement.appendChild(notice);
})();
