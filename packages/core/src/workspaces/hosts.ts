import { isIP } from "node:net";
import { z } from "zod";
import { quoted, text } from "../kernel/index.ts";

/** The package registries that an agent may reach until an admin says otherwise. */
export const defaultHosts = [
  "registry.npmjs.org",
  "registry.yarnpkg.com",
  "repo.yarnpkg.com",
  "pypi.org",
  "files.pythonhosted.org",
  "index.crates.io",
  "static.crates.io",
  "proxy.golang.org",
  "sum.golang.org",
  "rubygems.org",
  "index.rubygems.org",
  "repo.maven.apache.org",
  "repo1.maven.org",
  "api.nuget.org",
  "conda.anaconda.org",
];

export interface HostRule {
  /** A name, `*.` and a name, or an address without brackets. */
  host: string;
  /** Null stands for 80 and 443. */
  port: number | null;
}

/** Reads `host`, `*.host` or an address, each with an optional port. A pasted URL stands for its host and port. */
export function parseHost(written: string): HostRule | null {
  const bare = written.trim().replace(/^https?:\/\/([^/]*).*$/i, "$1");
  const [, wildcard = "", name = "", port] =
    /^(\*\.)?(\[[^\]]+\]|[^:/?#@*\\\s]+)(?::(\d{1,5}))?$/.exec(isIP(bare) === 6 ? `[${bare}]` : bare) ?? [];
  if (!URL.canParse(`http://${name}`) || Number(port ?? 1) < 1 || Number(port ?? 1) > 65535) return null;
  const host = new URL(`http://${name}`).hostname.replace(/^\[|\]$|\.$/g, "");
  if (isIP(host) ? wildcard : !/^[\w-]+(\.[\w-]+)*$/.test(host)) return null;
  return { host: wildcard + host, port: port ? Number(port) : null };
}

export function showHost({ host, port }: HostRule): string {
  return (isIP(host) === 6 ? `[${host}]` : host) + (port ? `:${port}` : "");
}

export const grantedHost = text(300).transform((written, context) => {
  const rule = parseHost(written);
  if (rule) return showHost(rule);
  const message = `has ${quoted(written)}, which is no host. Write example.com, *.example.com or 10.0.0.5:8080`;
  context.addIssue({ code: "custom", message });
  return z.NEVER;
});
