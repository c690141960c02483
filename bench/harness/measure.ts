export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

export function shown(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** Half the range of the middle four fifths, as a share of the median. */
export function spread(samples: number[]): string {
  if (samples.length < 2) return "";
  const sorted = samples.toSorted((a, b) => a - b);
  const trimmed = Math.floor(samples.length / 10);
  const range = (sorted.at(-1 - trimmed) as number) - (sorted[trimmed] as number);
  return ` ±${Math.round((50 * range) / median(samples))}%`;
}

/** Milliseconds for each of `count` calls, after a tenth as many to warm up. */
export async function times(count: number, call: (index: number) => Promise<unknown>): Promise<number[]> {
  const warmUp = Math.ceil(count / 10);
  const samples: number[] = [];
  for (let index = 0; index < warmUp + count; index++) {
    const start = performance.now();
    await call(index);
    if (index >= warmUp) samples.push(performance.now() - start);
  }
  return samples;
}

/** Calls a second, from clients that each call again as soon as they are answered. */
export async function rate(
  clients: number,
  seconds: number,
  call: (client: number) => Promise<unknown>,
): Promise<number> {
  const start = performance.now();
  let calls = 0;
  await Promise.all(
    Array.from({ length: clients }, async (_, client) => {
      for (; performance.now() - start < seconds * 1000; calls++) await call(client);
    }),
  );
  return calls / ((performance.now() - start) / 1000);
}

/** Calls `call` for each index below `count`, several at a time. */
export async function inParallel(
  count: number,
  clients: number,
  call: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  await Promise.all(
    Array.from({ length: clients }, async () => {
      while (next < count) await call(next++);
    }),
  );
}
