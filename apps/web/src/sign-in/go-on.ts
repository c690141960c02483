import Router from "next/router";
import { paths } from "../shell/paths.ts";

/** To the page that was asked for before signing in. */
export function goOn(): void {
  const asked = new URLSearchParams(location.search).get("next") ?? "";
  // Only a path of this site: one that began with two slashes would name another host.
  const path = /^\/\w/.test(asked) ? new URL(asked, location.origin).href.slice(location.origin.length) : "/";
  if (path === paths.explorer) location.replace(path);
  else void Router.replace(path.replace(/^\/+/, "/"));
}
