// Choosing the size of the letters, and so how many cells there are.

const USUAL = { pixels: 16, columns: 80, rows: 24, smallest: 10 }; // on a computer
const SMALLEST_PIXELS = 6;
const EASY_PIXELS = 14; // smaller letters must buy a much larger well
const LARGEST_PIXELS = 22;
const STEP_PIXELS = 0.25;
const PHONE = { width: 600, columns: 56 }; // upright: no more columns, so that they can be read

// `snug` lists each scale of a well, with the fewest columns and rows that give it.
export function fit(terminal, element, snug, handheld) {
  const screen = element.querySelector(".xterm-screen");
  const grid = (pixels) => {
    terminal.options.fontSize = pixels;
    return {
      pixels,
      columns: Math.floor((element.clientWidth * terminal.cols) / screen.offsetWidth),
      rows: Math.floor((element.clientHeight * terminal.rows) / screen.offsetHeight),
    };
  };
  const usual = grid(USUAL.pixels);
  // A cell is rounded to the screen's own pixels, so a guess must be tried.
  function largest(columns, rows, most) {
    const guess = usual.pixels * Math.min((usual.columns + 1) / columns, (usual.rows + 1) / rows);
    let pixels = Math.min(most, Math.ceil(guess));
    for (; pixels > SMALLEST_PIXELS; pixels -= STEP_PIXELS) {
      const tried = grid(pixels);
      if (tried.columns >= columns && tried.rows >= rows) return tried;
    }
    return grid(SMALLEST_PIXELS);
  }

  const isUprightPhone = innerWidth < PHONE.width && element.clientWidth > innerWidth / 1.2;
  const mostColumns = handheld && isUprightPhone ? PHONE.columns : Number.POSITIVE_INFINITY;
  let best = largest(USUAL.columns, USUAL.rows, USUAL.pixels);
  if (handheld || best.pixels < USUAL.smallest) {
    const worth = ({ scale, pixels }) => scale * pixels * Math.min(1, pixels / EASY_PIXELS);
    [best] = snug
      .map(([scale, ...size]) => ({ scale, ...largest(...size, LARGEST_PIXELS) }))
      .filter(({ scale, columns }) => scale === 1 || columns <= mostColumns)
      .sort((a, b) => worth(b) - worth(a));
  }
  terminal.options.fontSize = best.pixels;
  terminal.resize(Math.max(2, Math.min(best.columns, mostColumns)), Math.max(1, best.rows));
}
