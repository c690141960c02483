const LENGTH = 300;
const LEAD = 80;

/** At most 300 characters of each text, from a little before their first difference. */
export function excerpts(earlier: string, later: string): { before: string; after: string } {
  const [before, after] = [[...earlier], [...later]];
  let difference = 0;
  while (difference < before.length && before[difference] === after[difference]) difference++;
  const start = Math.max(before.length, after.length) <= LENGTH ? 0 : Math.max(0, difference - LEAD);
  return { before: excerpt(before, start), after: excerpt(after, start) };
}

function excerpt(characters: string[], start: number): string {
  const shown = characters.slice(start, start + LENGTH);
  if (start > 0) shown[0] = "…";
  if (start + LENGTH < characters.length) shown[LENGTH - 1] = "…";
  return shown.join("");
}
