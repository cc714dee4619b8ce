// A whole class may open the link at once, and a busy server or proxy then turns some away.

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;

// Yields the number of each try. Pauses are random, so that tabs do not come back together.
export async function* tries(most) {
  yield 0;
  for (let count = 1; count < most; count++) {
    const pause = Math.min(FIRST_PAUSE_MS * 2 ** (count - 1), LONGEST_PAUSE_MS);
    await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
    yield count;
  }
}

export const isBusy = (status) => status === 429 || status === 503;
