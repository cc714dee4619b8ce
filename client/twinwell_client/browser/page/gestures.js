// The other way to play by touch: drag to move, tap to turn, flick to drop or hold.

const STEP_PIXELS = { small: 18, medium: 24, large: 32 }; // for each column or row
const TAP = { pixels: 12, ms: 400 };
// Far, fast and straight, and still moving as it lifts, so that no slip is one.
const FLICK = { pixels: 60, ms: 60, steepness: 2 };

// `send` is given a control's name, and whether the player should feel it.
export function gesture(start, send) {
  const step = STEP_PIXELS[document.body.dataset.size];
  const path = [start];
  let [x, y] = [start.clientX, start.clientY]; // where the last step was taken
  let strayed = false;

  function flick(last) {
    const first = path.find((each) => last.timeStamp - each.timeStamp <= FLICK.ms) ?? last;
    const [dx, dy] = [last.clientX - first.clientX, last.clientY - first.clientY];
    const counts = Math.abs(dy) >= Math.max(FLICK.pixels, FLICK.steepness * Math.abs(dx));
    if (counts) send(dy > 0 ? "hard_drop" : "hold", true);
  }

  return {
    move(event) {
      const { clientX, clientY } = event;
      path.push(event);
      strayed ||= Math.hypot(clientX - start.clientX, clientY - start.clientY) > TAP.pixels;
      // A step one way forgets any drift the other way.
      if (Math.abs(clientX - x) > Math.abs(clientY - y)) {
        for (; clientX - x >= step; [x, y] = [x + step, clientY]) send("right");
        for (; x - clientX >= step; [x, y] = [x - step, clientY]) send("left");
      } else {
        for (; clientY - y >= step; [x, y] = [clientX, y + step]) send("soft_drop");
        if (y - clientY >= step) [x, y] = [clientX, clientY];
      }
    },
    end(event) {
      if (event && strayed) flick(event);
      else if (event && event.timeStamp - start.timeStamp <= TAP.ms) {
        send(event.clientX < innerWidth / 2 ? "counter_clockwise" : "clockwise", true);
      }
    },
  };
}
