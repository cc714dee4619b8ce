// Choosing the size of the letters, and so how many cells there are.

export const USUAL = { pixels: 16, columns: 80, rows: 24, smallest: 10 }; // on a computer
const AFAR = { columns: 110, rows: 35 }; // for the director: as few as hold two larger wells
const SMALLEST_PIXELS = 6;
const EASY_PIXELS = 14; // smaller letters must buy a much larger well
const LARGEST_PIXELS = 22;
const STEP_PIXELS = 0.25;
const PHONE = { width: 600, columns: 56 }; // upright: no more columns, so that they can be read

function measure(terminal, element) {
  const screen = element.querySelector(".xterm-screen");
  return {
    columns: (element.clientWidth * terminal.cols) / screen.offsetWidth,
    rows: (element.clientHeight * terminal.rows) / screen.offsetHeight,
  };
}

// `snug` lists each scale of a well, with the fewest columns and rows that give it.
// Trying a size is slow, and a round may be going on. So the choice is made by proportion.
export function fit(terminal, element, snug, handheld) {
  const [now, { options }] = [measure(terminal, element), terminal];
  function largest(scale, columns, rows, most) {
    const fitting = options.fontSize * Math.min(now.columns / columns, now.rows / rows);
    const pixels = Math.max(SMALLEST_PIXELS, Math.min(most, fitting));
    return { scale, columns, rows, pixels };
  }

  const isUprightPhone = innerWidth < Math.min(PHONE.width, element.parentNode.clientHeight);
  const mostColumns = isUprightPhone ? PHONE.columns : Number.POSITIVE_INFINITY;
  let best = largest(1, USUAL.columns, USUAL.rows, USUAL.pixels);
  const afar = largest(1, AFAR.columns, AFAR.rows, Number.POSITIVE_INFINITY);
  if (document.body.classList.contains("director") && afar.pixels >= USUAL.smallest) {
    best = afar;
  } else if (handheld || isUprightPhone || best.pixels < USUAL.smallest) {
    const worth = ({ scale, pixels }) => scale * pixels * Math.min(1, pixels / EASY_PIXELS);
    const across = ({ pixels }) => Math.floor((now.columns * options.fontSize) / pixels);
    [best] = snug
      .map((each) => largest(...each, LARGEST_PIXELS))
      .filter((each) => each.scale === 1 || across(each) <= mostColumns)
      .sort((a, b) => worth(b) - worth(a));
  }

  // A cell is rounded to the screen's own pixels, so the choice may be a little too large.
  options.fontSize = Math.round(best.pixels / STEP_PIXELS) * STEP_PIXELS;
  let { columns, rows } = measure(terminal, element);
  while ((columns < best.columns || rows < best.rows) && options.fontSize > SMALLEST_PIXELS) {
    options.fontSize -= STEP_PIXELS;
    ({ columns, rows } = measure(terminal, element));
  }
  columns = Math.min(Math.floor(columns), mostColumns);
  terminal.resize(Math.max(2, columns), Math.max(1, Math.floor(rows)));
}
