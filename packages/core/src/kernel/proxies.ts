import { BlockList, isIP } from "node:net";

/** No proxy could reach what the server means by these. */
const LOOPBACK = "localhost,127.0.0.0/8,127.0.0.1,::1";

function variable(name: string): string {
  return (process.env[name] || process.env[name.toUpperCase()] || "").trim();
}

/** The server's proxy settings, under the names that curl and Git read. Empty where there is no proxy. */
export function proxyVariables(): Record<string, string> {
  const set = ["http_proxy", "https_proxy"].filter(variable).map((name) => [name, variable(name)]);
  const exempt = variable("no_proxy");
  const no_proxy = exempt === "*" ? exempt : [exempt, LOOPBACK].filter(Boolean).join(",");
  return set.length > 0 ? { ...Object.fromEntries(set), no_proxy } : {};
}

/** The proxy for a request to this address, by `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. Null where it goes straight. */
export function proxyFor({ protocol, hostname, port }: URL): URL | null {
  const variables = proxyVariables();
  const given = variables[`${protocol.slice(0, -1)}_proxy`];
  if (!given) return null;
  const [host, at] = [hostname.replace(/^\[|\]$|\.$/g, ""), port || (protocol === "https:" ? "443" : "80")];
  if (
    variables.no_proxy
      ?.toLowerCase()
      .split(/[\s,]+/)
      .some((entry) => exempts(entry, host, at))
  )
    return null;
  const address = given.includes("://") ? given : `http://${given}`;
  // Its value may hold a password, so it is not quoted.
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new Error(
      `${protocol.slice(0, -1).toUpperCase()}_PROXY is no http or https address, such as http://proxy:3128`,
    );
  return new URL(address);
}

/** A domain with all under it, an address or a range of addresses, on any port or on one. */
function exempts(entry: string, host: string, port: string): boolean {
  const [, name = entry, only = port] =
    /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (entry === "*" || only !== port || !name) return entry === "*";
  if (!isIP(host)) return `.${host}`.endsWith(`.${name.replace(/^\*?\./, "")}`);
  const [family, most] = isIP(host) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const [network = "", bits = most] = name.split("/");
  if (isIP(network) !== isIP(host) || !/^\d+$/.test(`${bits}`) || Number(bits) > most) return false;
  const range = new BlockList();
  range.addSubnet(network, Number(bits), family);
  return range.check(host, family);
}

let inUse = false;

/** Sends this process's `fetch` calls through the proxies, if any is set. */
export async function useProxies(): Promise<void> {
  if (inUse || Object.keys(proxyVariables()).length === 0) return;
  inUse = true;
  const { getGlobalDispatcher, setGlobalDispatcher, ProxyAgent } = await import("undici");
  const agents = new Map<string, InstanceType<typeof ProxyAgent>>();
  setGlobalDispatcher(
    getGlobalDispatcher().compose((direct) => (options, handler) => {
      const uri = proxyFor(new URL(options.origin as string))?.href;
      if (!uri) return direct(options, handler);
      // Proxies commonly refuse a tunnel to any port but 443, so plain HTTP is sent to them as it is.
      const agent = agents.get(uri) ?? new ProxyAgent({ uri, proxyTunnel: false });
      agents.set(uri, agent);
      return agent.dispatch(options, handler);
    }),
  );
}
