import type { ReactNode } from "react";

interface Props {
  used: number;
  limit: number;
  /** `used` and `limit` in words. */
  words: [used: string, limit: string];
}

export function Gauge({ used, limit, words }: Props): ReactNode {
  return (
    <div className="stack tight">
      <p>
        <strong className="coach-number">{words[0]}</strong> <span className="muted">of {words[1]}</span>
      </p>
      <span className="coach-gauge">
        <i
          data-tone={used >= limit ? "warn" : "good"}
          style={{ width: `${used >= limit ? 100 : (used / limit) * 100}%` }}
        />
      </span>
    </div>
  );
}
