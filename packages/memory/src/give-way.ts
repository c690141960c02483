// One thread serves every request, so long work is cut into slices, between which the others get their turn.

const SLICE_MS = 5;

/** Computing that can be put down at each `yield`. Run it with `inSlices`. */
export type Work<T> = Generator<void, T, void>;

/** When long work began in this turn of the event loop. All of it shares one slice, however many there are. */
let began: number | undefined;
const waiting: (() => void)[] = [];

/**
 * Await it in any loop whose length a caller decides. Once this turn's slice is spent it resolves in a later turn,
 * first come first served, and until then it costs a look at the clock.
 */
export function giveWay(): Promise<void> | undefined {
  if (began === undefined) {
    began = performance.now();
    setImmediate(endSlice);
  }
  if (performance.now() - began < SLICE_MS) return undefined;
  return new Promise((resume) => {
    if (waiting.push(resume) === 1) resumeNextTurn();
  });
}

function resumeNextTurn(): void {
  setImmediate(() => {
    began = performance.now();
    waiting.shift()?.();
    if (waiting.length > 0) resumeNextTurn();
  });
  // This runs as soon as the resumed work stops, so that new requests find a whole slice.
  setImmediate(endSlice);
}

function endSlice(): void {
  began = undefined;
}

export async function inSlices<T>(work: Work<T>): Promise<T> {
  for (;;) {
    // An `await` of nothing would let all the work that was begun together pass the check before any of it has run.
    const pause = giveWay();
    if (pause) await pause;
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Only where the input is known to be small. */
export function atOnce<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** For a loop whose steps are too quick to `yield` after each. */
export function isPause(step: number): boolean {
  return step % 4096 === 4095;
}
