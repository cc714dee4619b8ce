// Says plainly why the game cannot go on. It is in old syntax, so that an old browser can run it.
(function () {
  var TOO_OLD =
    "This browser is too old for the game, or has WebAssembly turned off. " +
    "Use a recent Chrome, Edge, Firefox or Safari.";
  var stopped = false;

  function stop(why) {
    if (stopped) return;
    stopped = true;
    ["form", "progress", "status", "keys"].forEach(function (id) {
      document.getElementById(id).hidden = true;
    });
    document.getElementById("trouble").textContent = why;
    document.getElementById("door").hidden = false;
    document.getElementById("terminal").inert = true;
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
    stop("The game stopped on a fault (" + lastLine + "). Reload to get your seat back.");
  }

  if (!window.WebAssembly || !window.BroadcastChannel || !window.structuredClone) stop(TOO_OLD);
  addEventListener(
    "error",
    function (event) {
      if (event.target.tagName === "SCRIPT") explain({ name: "NetworkError" });
      else if (event.error) explain(event.error);
    },
    true
  );
})();
