import { expect, it } from "vitest";
import { seatbelt } from "./seatbelt.ts";

it("lets a sandbox listen on its own port and call it, and listen on no other", () => {
  const rules = (ownPort?: number) =>
    seatbelt({ programs: [], hidden: [], path: "" })
      .prefix({ work: "/w", ports: [5001], ownPort })[2]
      .match(/.*network.*/g);
  expect(rules()).toEqual(['(allow network-outbound (remote ip "localhost:5001"))']);
  expect(rules(5002)).toEqual([
    '(allow network-outbound (remote ip "localhost:5001"))',
    '(allow network-outbound (remote ip "localhost:5002"))',
    '(allow network-bind network-inbound (local ip "localhost:5002"))',
  ]);
});
