import { createECDH, createPublicKey, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { browsersOf } from "@dugout/testkit/cookie-jar";
import { TestDugout } from "@dugout/testkit/dugout";
import { updateProject } from "@dugout/testkit/runs";
import encryptedContent from "http_ece";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const dugout = new TestDugout();
const { signedIn } = browsersOf(dugout);
const post = { mails: [], refusal: undefined, password: "p@ss" };
const smtp = new SMTPServer({
  disabledCommands: ["STARTTLS"],
  allowInsecureAuth: true,
  disableReverseLookup: true,
  onAuth: ({ username, password }, _, done) =>
    done(password === post.password ? null : new Error("Wrong"), { user: username }),
  onRcptTo: (_, __, done) =>
    done(post.refusal && Object.assign(new Error("Not now"), { responseCode: post.refusal })),
  onData: (stream, _, done) => void simpleParser(stream).then((mail) => done(void post.mails.push(mail))),
});
const service = { requests: [], status: 201, origin: "" };
const pushService = createServer(async (request, response) => {
  service.requests.push({ url: request.url, headers: request.headers, body: await buffer(request) });
  response.writeHead(service.status).end();
});

beforeAll(async () => {
  await Promise.all([
    once(smtp.listen(0, "127.0.0.1"), "listening"),
    once(pushService.listen(0, "127.0.0.1"), "listening"),
  ]);
  service.origin = `http://127.0.0.1:${pushService.address().port}`;
  const mail = {
    url: `smtp://dugout:p%40ss@127.0.0.1:${smtp.server.address().port}`,
    from: "Dugout <board@example.com>",
  };
  await dugout.start({ mail, publicUrl: "https://board.example.com", pushServices: [service.origin] });
});
afterAll(async () => {
  await dugout.stop();
  smtp.close();
  pushService.close().closeAllConnections();
});

async function someoneAsked(choices?) {
  const team = await dugout.team();
  const person = await dugout.person(team.key, "MEMBER");
  if (choices) await person.mutate("updateNotifications", choices, "mail");
  const task = await team.task({ title: "Prices\u2028Bcc: x@example.com <b>", status: "BACKLOG" });
  const ask = (words) => dugout.admin.comment(task, `@${person.handle} ${words}`);
  const mails = () => post.mails.filter(({ to }) => to.value[0].address === `${person.handle}@example.com`);
  return { team, person, task, ask, mails };
}

describe("mail", () => {
  it("brings what stays unread for two minutes, once, as plain text, and not what was read", async () => {
    const { person, task, ask, mails } = await someoneAsked();
    await ask("already seen");
    const { nodes } = await person.ask("{ inbox { nodes { id } } }");
    await person.ask(`mutation { markInboxRead(items: ["${nodes[0].id}"]) { id } }`);
    const comment = await ask("euros or dollars?");
    await dugout.advance({ minutes: 2 });
    await expect.poll(mails).toHaveLength(1);
    const [{ subject, text, html, bcc }] = mails();
    expect([subject, html, bcc]).toEqual([
      expect.stringMatching(new RegExp(`^${task.key} Prices.Bcc`, "s")),
      false,
      undefined,
    ]);
    expect(text).toContain(
      `> @${person.handle} euros or dollars?\nhttps://board.example.com/tasks/${task.key}#${comment.id}`,
    );
    expect(text).not.toContain("already seen");

    await ask("and the tax?");
    await dugout.advance({ minutes: 2 });
    await expect.poll(mails).toHaveLength(2);
    expect(mails()[1].text).not.toContain("euros");
  });

  it("waits out a mail server's refusal, and shows it meanwhile", async () => {
    const { person, ask, mails } = await someoneAsked();
    const error = async () => (await person.ask("{ notifications { mailError } }")).mailError;
    post.refusal = 451;
    await ask("are you there?");
    await dugout.advance({ minutes: 2 });
    await expect.poll(error).toContain("Not now");
    expect((await refused(person.ask("mutation { sendTestMail }"), "UNAVAILABLE")).message).toContain(
      "Not now",
    );
    post.refusal = undefined;
    await dugout.advance({ minutes: 2 });
    await expect.poll(error).toBeNull();
    expect(mails()).toHaveLength(1);
  });

  it("tells only a global admin why the mail server cannot be used, and takes one test at a time", async () => {
    const [member, admin] = [
      await dugout.person(),
      await dugout.person(undefined, undefined, { globalAdmin: true }),
    ];
    const complaint = async (person) =>
      (await refused(person.ask("mutation { sendTestMail }"), "UNAVAILABLE")).message;
    post.password = "another";
    expect(await complaint(member)).toMatch(/did not take it: Dugout cannot use its mail server\. [^:]*$/);
    expect(await complaint(admin)).toContain("535 Wrong");
    post.password = "p@ss";
    expect(await complaint(member)).toContain("just sent one");
    await dugout.advance({ seconds: 10 });
    expect(await member.ask("mutation { sendTestMail }")).toBe(true);
  });

  it("gathers a digest at the person's own hour, with what is still open, and nothing muted or out of their reach", async () => {
    const digestHour = (dugout.now.getUTCHours() + 9 + 3) % 24;
    const daily = await someoneAsked({ mail: "DAILY", digestHour, timeZone: "Asia/Tokyo" });
    const [muted, never, gone, archived] = [
      await someoneAsked({ muted: ["MENTION"] }),
      await someoneAsked({ mail: "NEVER" }),
      await someoneAsked(),
      await someoneAsked(),
    ];
    for (const each of [daily, muted, never, gone, archived]) await each.ask("first");
    await updateProject(dugout.admin, archived.team.key, { archived: true });
    await dugout.setRole(gone.team.key, gone.person.id, null);
    await dugout.advance({ hours: 1 });
    await daily.ask("second");
    await dugout.advance({ hours: 2 });
    await expect.poll(daily.mails).toHaveLength(1);
    expect(daily.mails()[0].subject).toBe("2 things wait for you in Dugout");

    await daily.ask("third");
    await dugout.advance({ hours: 12 });
    await daily.ask("fourth");
    await dugout.advance({ hours: 12 });
    await expect.poll(daily.mails).toHaveLength(2);
    expect(daily.mails()[1].text.match(/first|second|third|fourth/g)).toEqual([
      "third",
      "fourth",
      "second",
      "first",
    ]);
    await dugout.restart();
    expect([muted, never, gone, archived].flatMap(({ mails }) => mails())).toEqual([]);
  });

  it("puts a question into the digest behind hundreds of muted items", async () => {
    const digestHour = (dugout.now.getUTCHours() + 2) % 24;
    const { person, ask, mails } = await someoneAsked({ mail: "DAILY", digestHour });
    await ask("behind them all");
    await runSql(
      dugout.settings.databaseUrl,
      `INSERT INTO "InboxItem" SELECT copy.* FROM "InboxItem" item, generate_series(1, 450) n,
         jsonb_populate_record(item, jsonb_build_object('id', '00' || n, 'kind', 'DONE')) copy
       WHERE item."personId" = '${person.id}'`,
    );
    await dugout.advance({ hours: 2 });
    await expect.poll(() => mails()[0]?.text).toContain("behind them all");
  });
});

describe("Web Push", () => {
  async function subscribed(person, origin = service.origin) {
    const [browser, keys, auth, path] = [
      await signedIn(person),
      createECDH("prime256v1"),
      randomBytes(16),
      `/${randomBytes(4).toString("hex")}`,
    ];
    const args = `endpoint: "${origin}${path}", p256dh: "${keys.generateKeys("base64url")}", auth: "${auth.toString("base64url")}"`;
    await browser.ask(`mutation { startPush(${args}) }`);
    const requests = () => service.requests.filter(({ url }) => url === path);
    const open = ({ body }) =>
      JSON.parse(
        encryptedContent.decrypt(body, { version: "aes128gcm", privateKey: keys, authSecret: auth }),
      );
    return {
      browser,
      requests,
      messages: () => requests().map(open),
      pushes: async () => (await browser.ask("{ notifications { pushes } }")).pushes,
    };
  }

  it("is signed with the instance's key, and only the browser can read it", async () => {
    const { person, task, ask } = await someoneAsked();
    await ask("from before");
    const { browser, requests, messages } = await subscribed(person);
    const comment = await ask(`${"\u0001".repeat(2000)}?`);
    await dugout.advance({ seconds: 5 });
    await expect.poll(messages).toEqual([
      {
        title: expect.stringContaining(task.key),
        body: expect.stringContaining("@owner: "),
        path: `/tasks/${task.key}#${comment.id}`,
      },
    ]);

    const [{ headers, body }] = requests();
    expect([body.length <= 4096, headers["content-encoding"], headers.ttl]).toEqual([
      true,
      "aes128gcm",
      "86400",
    ]);
    const [, header, claims, signature, key] = /^vapid t=(.*)\.(.*)\.(.*), k=(.*)$/.exec(
      headers.authorization,
    );
    expect(key).toBe((await browser.ask("{ notifications { pushKey } }")).pushKey);
    const [x, y] = [1, 33].map((from) =>
      Buffer.from(key, "base64url")
        .subarray(from, from + 32)
        .toString("base64url"),
    );
    const signer = {
      key: createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } }),
      dsaEncoding: "ieee-p1363",
    };
    expect(
      verify("sha256", Buffer.from(`${header}.${claims}`), signer, Buffer.from(signature, "base64url")),
    ).toBe(true);
    expect(JSON.parse(Buffer.from(claims, "base64url"))).toMatchObject({
      aud: service.origin,
      sub: "https://board.example.com",
    });
  });

  it("is tried again after an outage, and ends with the subscription or the session", async () => {
    const { person, ask } = await someoneAsked();
    const lapsed = await subscribed(person);
    await runSql(
      dugout.settings.databaseUrl,
      `UPDATE "SignInSession" SET "expiresAt" = now() - interval '1 day' WHERE "userId" = '${person.id}'`,
    );
    const [staying, leaving] = [await subscribed(person), await subscribed(person)];
    await leaving.browser.send("/auth/sign-out", {});
    service.status = 503;
    await ask("one");
    await dugout.advance({ seconds: 5 });
    await expect.poll(staying.requests).toHaveLength(1);
    await dugout.restart();
    service.status = 410;
    await ask("two");
    await dugout.advance({ minutes: 2 });
    await expect.poll(staying.pushes).toBe(false);
    expect([staying.messages()[1].title, leaving.requests(), lapsed.requests()]).toEqual([
      "2 things wait for you",
      [],
      [],
    ]);
  });

  it("goes to no address but a push service's", async () => {
    await refused(subscribed(await dugout.person(), dugout.url), "BAD_INPUT");
  });
});
