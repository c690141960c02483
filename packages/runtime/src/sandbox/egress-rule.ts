import { isIP } from "node:net";
import type { HostRule } from "@dugout/core/workspaces";
import ipaddr from "ipaddr.js";

export interface Target {
  host: string;
  port: number;
}

const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

export function isLoopback(host: string): boolean {
  return LOOPBACK.includes(host);
}

/** Decided before any name is looked up, since a look-up is itself a way out. */
export function isGranted(rules: HostRule[], { host, port }: Target): boolean {
  return rules.some((rule) => {
    if (rule.port === null ? port !== 80 && port !== 443 : rule.port !== port) return false;
    if (rule.host.startsWith("*.")) return !isIP(host) && host.endsWith(rule.host.slice(1));
    return rule.host === host || (isLoopback(rule.host) && isLoopback(host));
  });
}

/**
 * Of the addresses that a granted name has, those that may be connected to. Whoever controls the name
 * chooses them, so one that is not public, or is this machine's own, must be granted itself.
 */
export function allowedAddresses(
  rules: HostRule[],
  port: number,
  addresses: string[],
  own: string[],
): string[] {
  return addresses.filter((address) => {
    const parsed = ipaddr.process(address);
    const host = parsed.toString();
    const global = parsed.kind() === "ipv4" || parsed.match(ipaddr.parseCIDR("2000::/3"));
    return (
      (global && parsed.range() === "unicast" && !own.includes(host)) || isGranted(rules, { host, port })
    );
  });
}
