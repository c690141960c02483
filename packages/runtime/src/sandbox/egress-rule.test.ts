import { parseHost, showHost } from "@dugout/core/workspaces";
import fc from "fast-check";
import { expect, test } from "vitest";
import { allowedAddresses, isGranted } from "./egress-rule.ts";

// These are decisions on strings. Nothing here looks up a name or opens a connection.
const rules = (...written: string[]) => written.map((each) => parseHost(each) as any);

test.each([
  ["example.com", "example.com", 443, true],
  ["example.com", "example.com", 22, false],
  ["example.com", "api.example.com", 443, false],
  ["example.com:8443", "example.com", 443, false],
  ["*.example.com", "a.b.example.com", 80, true],
  ["*.example.com", "example.com", 443, false],
  ["*.example.com", "badexample.com", 443, false],
  ["localhost:5432", "127.0.0.1", 5432, true],
  ["localhost:5432", "127.0.0.1", 5433, false],
  ["localhost:5432", "127.0.0.2", 5432, false],
])("%s grants %s:%i: %s", (rule, host, port, granted) => {
  expect(isGranted(rules(rule), { host, port })).toBe(granted);
});

test.each([
  ...[
    "127.0.0.1",
    "0.0.0.0",
    "10.1.2.3",
    "172.16.0.1",
    "192.168.1.1",
    "100.100.100.200",
    "169.254.169.254",
    "224.0.0.1",
  ],
  ...[
    "::1",
    "::",
    "fd00:ec2::254",
    "fe80::1",
    "::ffff:10.0.0.1",
    "::a00:1",
    "64:ff9b::a00:1",
    "2002:a00:1::",
  ],
])("a granted name that leads to %s is refused", (address) => {
  expect(allowedAddresses(rules("example.com"), 443, [address, "93.184.215.14"], [])).toEqual([
    "93.184.215.14",
  ]);
});

test("a private address, or the machine's own public one, is allowed only where it is granted itself, port and all", () => {
  const both = ["10.0.0.5", "93.184.215.14"];
  expect(allowedAddresses(rules("wiki.test"), 443, both, ["93.184.215.14"])).toEqual([]);
  expect(allowedAddresses(rules("wiki.test", ...both), 443, both, ["93.184.215.14"])).toEqual(both);
  expect(allowedAddresses(rules("wiki.test:8080", "10.0.0.5"), 8080, ["10.0.0.5"], [])).toEqual([]);
});

test("a host is read the same however it is spelt", () => {
  const shown = (written: string) => showHost(parseHost(written) as any);
  expect([" HTTPS://Example.COM./path ", "bücher.example:8080", "0x7f.1:80", "::1"].map(shown)).toEqual([
    "example.com",
    "xn--bcher-kva.example:8080",
    "127.0.0.1:80",
    "[::1]",
  ]);
  for (const bad of [
    "",
    "*",
    "*.10.0.0.1",
    "a b",
    "me@example.com",
    "example.com:0",
    "example.com:99999",
    "10.0.0.0/8",
  ])
    expect(parseHost(bad), bad).toBeNull();
  fc.assert(
    fc.property(
      fc.oneof(fc.string(), fc.domain(), fc.ipV6(), fc.ipV4Extended(), fc.webAuthority({ withPort: true })),
      (written) => {
        const rule = parseHost(written);
        if (rule) expect(parseHost(showHost(rule))).toEqual(rule);
      },
    ),
    { seed: 8, numRuns: 1000 },
  );
});
