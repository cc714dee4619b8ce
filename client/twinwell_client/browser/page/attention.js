// Keeping the screen on, and calling a player who is looking elsewhere.

const CALL_MS = [200, 100, 200];
const MARK = "► Your turn · ";

export function vibrate(pattern) {
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(pattern);
}

export function attention(mayVibrate) {
  let wanted = false;
  let lock;

  // The browser takes the lock back whenever the page is hidden, and refuses on a low battery.
  function renew() {
    lock?.then((held) => held?.release());
    lock =
      wanted && !document.hidden ? navigator.wakeLock?.request("screen").catch(() => {}) : null;
  }

  const unmarked = () => document.title.replace(MARK, "");
  document.addEventListener("visibilitychange", () => {
    renew();
    if (!document.hidden) document.title = unmarked();
  });
  return {
    keep_awake(awake) {
      wanted = awake;
      renew();
    },
    alert() {
      if (mayVibrate()) vibrate(CALL_MS);
      if (document.hidden) document.title = MARK + unmarked();
    },
  };
}
