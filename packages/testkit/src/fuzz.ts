import fc from "fast-check";

const AWKWARD = [
  ...["\0", "\r", "\n", "\r\n", "\t", " ", "\ufeff", "\u2028", "\u202e", "🙂", "\\", '"', "'", "`"],
  ...["..", "/", "-1", "0", "4294967296", "1e999", "null", "[]", "{}", "__proto__", "constructor"],
];

/** One of the samples after a few accidents: bytes changed, cut, repeated or put in. `words` are the format's own. */
export function damaged(samples: (Buffer | string)[], words: string[] = []): fc.Arbitrary<Buffer> {
  const accident = fc.record({
    at: fc.noBias(fc.nat()),
    remove: fc.oneof(fc.nat(2), fc.nat(40), fc.constantFrom(0, 0, 0, 1e9)),
    insert: fc.oneof(fc.uint8Array({ maxLength: 3 }), fc.constantFrom(...words, ...AWKWARD), fc.nat(200)),
    times: fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 500),
  });
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(accident, { minLength: 1, maxLength: 4 }))
    .map(([sample, accidents]) =>
      accidents.reduce((bytes, { at, remove, insert, times }) => {
        const place = at % (bytes.length + 1);
        const piece =
          typeof insert === "number" ? bytes.subarray(place, place + insert) : Buffer.from(insert);
        return Buffer.concat([
          bytes.subarray(0, place),
          ...Array(times).fill(piece),
          bytes.subarray(place + remove),
        ]);
      }, Buffer.from(sample)),
    );
}

/** Checks `runs` inputs, or as many as fit in FUZZ_SECONDS. FUZZ_SEED chooses others. */
export async function fuzz<T>(input: fc.Arbitrary<T>, runs: number, check: (input: T) => unknown) {
  const seconds = Number(process.env.FUZZ_SECONDS ?? 0);
  let tried = 0;
  const end = performance.now() + seconds * 1000;
  const property = fc.asyncProperty(input, async (each) => {
    tried++;
    await check(each);
  });
  let seed = Number(process.env.FUZZ_SEED ?? 1) * 1_000_000;
  do await fc.assert(property, { seed: seed++, numRuns: runs });
  while (performance.now() < end);
  if (seconds) console.log(`${tried} inputs`);
}
