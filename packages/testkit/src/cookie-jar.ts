import { once } from "node:events";
import { expect } from "vitest";
import { WebSocket } from "ws";
import { dataOf } from "./client.ts";
import type { TestDugout } from "./dugout.ts";

const LINK = "mutation ($person: ID!) { createSignInLink(person: $person) { url } }";

/** Sessions without Chromium. */
export function browsersOf(dugout: TestDugout) {
  /** A browser's cookie jar, on a page of Dugout's own origin unless `headers` say otherwise. */
  class Browser {
    cookie = "";

    async send(path, body?, headers = {}) {
      const response = await fetch(dugout.url + path, {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", origin: dugout.url, cookie: this.cookie, ...headers },
        body: body && JSON.stringify(body),
      });
      const [setCookie] = response.headers.getSetCookie();
      if (setCookie) this.cookie = setCookie.split(";")[0];
      return { status: response.status, setCookie, ...(await response.json()) };
    }

    async ask(query, variables?) {
      return dataOf(await this.send("/graphql", { query, variables }));
    }

    async viewer(headers?) {
      const { data, errors } = await this.send("/graphql", { query: "{ viewer { handle } }" }, headers);
      return data?.viewer.handle ?? errors[0].extensions.code;
    }

    /** The socket once it is accepted, or the code that it was closed with. */
    async socket(origin = dugout.url) {
      const url = `${dugout.url.replace("http", "ws")}/graphql`;
      const socket = new WebSocket(url, "graphql-transport-ws", { origin, headers: { cookie: this.cookie } });
      await once(socket, "open");
      socket.send(JSON.stringify({ type: "connection_init" }));
      return Promise.race([
        once(socket, "message").then(() => socket),
        once(socket, "close").then(([code]) => code),
      ]);
    }
  }

  const tokenFor = async ({ id }) =>
    (await dugout.admin.ask(LINK, { person: id })).url.split("/sign-in#token=")[1];

  async function signedIn(person, userAgent = "Tests") {
    const browser = new Browser();
    expect(
      await browser.send("/auth/link", { token: await tokenFor(person) }, { "user-agent": userAgent }),
    ).toMatchObject({
      signedIn: true,
    });
    return browser;
  }

  return { Browser, tokenFor, signedIn };
}
