// Says plainly why the game cannot go on. It is in old syntax, so that an old browser can run it.
(function () {
  var TOO_OLD =
    "This browser is too old for the game, or has WebAssembly turned off. " +
    "Use a recent Chrome, Edge, Firefox or Safari.";
  var OURS = new URL("..", document.currentScript.src).href;
  var RELOAD_MS = 2000;
  var MOST_RELOADS = 20;
  var stopped = false;

  function stop(why) {
    if (stopped) return;
    stopped = true;
    if (document.readyState !== "loading") return show(why);
    document.addEventListener("readystatechange", show.bind(null, why), { once: true });
  }

  function show(why) {
    ["form", "progress", "status", "keys", "thumbs", "entry"].forEach(function (id) {
      document.getElementById(id).hidden = true;
    });
    document.getElementById("trouble").textContent = why;
    document.getElementById("door").hidden = false;
    document.getElementById("stage").inert = true;
  }

  // The page cannot run without any of its files. Those that came are kept for the next try.
  function reloadSoon() {
    var state = history.state || {};
    var reloads = state.reloads || 0;
    if (reloads >= MOST_RELOADS) return explain({ name: "NetworkError" });
    if (stopped) return;
    stop("The server is busy, or cannot be reached. Trying again…");
    history.replaceState({ link: state.link, reloads: reloads + 1 }, "");
    setTimeout(location.reload.bind(location), RELOAD_MS * (0.5 + Math.random()));
  }

  // Extensions and proxies add scripts of their own.
  function isOurs(url) {
    return String(url).indexOf(OURS) === 0;
  }

  // A fault's own words may hold an address.
  function hidesSecrets() {
    try {
      return Boolean(localStorage.getItem("hide secrets"));
    } catch (_refused) {
      return false;
    }
  }

  function explain(error) {
    var name = error && error.name;
    if (name === "SyntaxError" || name === "CompileError") return stop(TOO_OLD);
    if (name === "NetworkError") {
      return stop("The server is gone, or cannot be reached. Ask the host, then reload.");
    }
    var lastLine = String(error && error.message)
      .trim()
      .split("\n")
      .pop();
    var detail = hidesSecrets() ? "" : " (" + lastLine + ")";
    stop("The game stopped on a fault" + detail + ". Reload to get your seat back.");
  }

  if (!window.WebAssembly || !window.BroadcastChannel || !window.structuredClone) stop(TOO_OLD);
  addEventListener(
    "error",
    function (event) {
      var file = event.target;
      var needed = file.type === "module" || file.rel === "stylesheet";
      if (needed && isOurs(file.src || file.href)) reloadSoon();
      else if (event.error && isOurs(event.filename)) explain(event.error);
    },
    true
  );
})();
