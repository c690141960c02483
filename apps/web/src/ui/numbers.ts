const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** 12.3K */
export function short(count: number): string {
  return compact.format(count);
}

export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 0.1 ? 4 : 2;
  return amount.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits: digits });
}

/** Tokens without a price are not free, so their cost is unknown, and beside others the sum is a floor. */
export function costOf({ cost, unpricedTokens }: { cost: number | null; unpricedTokens: number }): string {
  if (unpricedTokens === 0) return dollars(cost ?? 0);
  return cost ? `${dollars(cost)} or more` : "Unknown";
}

/** "1 task", "2,000 tasks" */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function bytes(size: number): string {
  if (size < 1000) return `${size} B`;
  if (size >= 1e9) return `${(size / 1e9).toFixed(1)} GB`;
  return size < 1e6 ? `${Math.round(size / 1000)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

/** "45 s", "3 min 20 s" */
export function duration(from: string, to: string): string {
  const seconds = Math.round((Date.parse(to) - Date.parse(from)) / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
