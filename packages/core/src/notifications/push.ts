import { createECDH } from "node:crypto";
import { z } from "zod";
import {
  type Caller,
  type Core,
  keyFor,
  newId,
  operation,
  perNode,
  type Row,
  refuse,
  seal,
  secondsAfter,
  unseal,
} from "../kernel/index.ts";
import { storedChoices } from "./choices.ts";
import { isFree, isWanted, itemsAfter, type Notice, noticesOf, RETRY_SECONDS } from "./notices.ts";
import { devicesToPush } from "./sql.ts";

const WAIT_SECONDS = 5;
/** Anybody who is signed in names the address, so the server posts only to the browsers' makers. */
const SERVICES =
  /^https:\/\/([\w-]+\.)*(fcm\.googleapis\.com|push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com)$/;

/** Derived, so that every node has the same pair and none is stored. */
const keysOf = perNode((core) => {
  const pair = createECDH("prime256v1");
  const secret = keyFor(core, "web push");
  pair.setPrivateKey(secret);
  return { publicKey: pair.getPublicKey("base64url"), privateKey: secret.toString("base64url") };
});

export function pushKey(core: Core): string {
  return keysOf(core).publicKey;
}

const bytes = (length: number): z.ZodString =>
  z
    .string()
    .refine((key) => Buffer.from(key, "base64url").length === length, "is not a key of a push subscription");

export const startPush = operation(
  z.object({ endpoint: z.url().max(2000), p256dh: bytes(65), auth: bytes(16) }),
  async (caller, { endpoint, ...keys }): Promise<boolean> => {
    const { core, viewer } = caller;
    const id = sessionOf(caller);
    const { origin } = new URL(endpoint);
    if (!SERVICES.test(origin) && !core.settings.pushServices?.includes(origin))
      refuse(
        "BAD_INPUT",
        `Dugout does not know the push service ${origin}. An admin can allow it in DUGOUT_PUSH_SERVICES.`,
      );
    const device = {
      sealedSubscription: seal(core, JSON.stringify({ endpoint, keys })),
      pushedUpTo: newId(),
      retryAt: null,
    };
    await core.db.prisma.pushDevice.upsert({
      where: { id },
      create: { id, personId: viewer.actor.id, ...device },
      update: device,
    });
    return true;
  },
);

export const stopPush = operation(z.object({}), async (caller): Promise<boolean> => {
  await caller.core.db.prisma.pushDevice.deleteMany({ where: { id: sessionOf(caller) } });
  return true;
});

export async function takesPush({ core, viewer }: Caller): Promise<boolean> {
  return (await core.db.count("PushDevice", { id: viewer.sessionId ?? "" })) > 0;
}

function sessionOf({ viewer }: Caller): string {
  return (
    viewer.sessionId ??
    refuse("FORBIDDEN", "Web Push is for a signed-in browser. A program can subscribe to `inbox`.")
  );
}

export async function sendDuePushes(core: Core, stop: AbortSignal): Promise<void> {
  const due = await core.db.query(devicesToPush({ now: new Date() }));
  for (const device of (
    await core.db.byIds(
      "PushDevice",
      due.map(({ id }) => id),
    )
  ).values())
    if (!stop.aborted && isFree(core, device.retryAt)) await pushTo(core, device, stop);
}

async function pushTo(core: Core, device: Row<"PushDevice">, stop: AbortSignal): Promise<void> {
  const { pushDevice: table } = core.db.prisma;
  const { id, personId, pushedUpTo, retryAt } = device;
  const items = await itemsAfter(core, personId, pushedUpTo, WAIT_SECONDS);
  const last = items.at(-1);
  const claim = { retryAt: secondsAfter(core.clock.now(), RETRY_SECONDS) };
  if (!last || (await table.updateMany({ where: { id, pushedUpTo, retryAt }, data: claim })).count === 0)
    return;

  const [directory, choices] = await Promise.all([core.directories.fresh(), storedChoices(core, personId)]);
  const news = items.filter(
    (item) => !item.read && isWanted(directory, directory.actor(personId), choices, item),
  );
  const [newest] = await noticesOf(core, directory, news.slice(-1));
  const status = newest ? await send(core, device, messageOf(newest, news.length), stop) : 201;
  if (status === 0 || status === 429 || status >= 500) return;
  // The service knows the subscription no more, or not with this key.
  if ([401, 403, 404, 410].includes(status)) await table.deleteMany({ where: { id } });
  else await table.updateMany({ where: { id }, data: { pushedUpTo: last.id, retryAt: null } });
}

/** Services take 4 kB, and a character may need six bytes of JSON. */
function messageOf({ title, text, quotation, path }: Notice, count: number): object {
  const cut = (words: string, length: number): string => words.slice(0, length).toWellFormed();
  const body = cut(quotation ? `${quotation.author}: ${quotation.words}` : text, 300);
  return count === 1
    ? { title: cut(title, 200), body, path }
    : { title: `${count} things wait for you`, body: `${cut(title, 200)}\n${body}`, path: "/inbox" };
}

/** The service's status, or 0 where it could not be reached. */
async function send(
  core: Core,
  device: Row<"PushDevice">,
  message: object,
  stop: AbortSignal,
): Promise<number> {
  const { generateRequestDetails } = await import("web-push");
  const { publicUrl } = core.settings;
  const subject = publicUrl?.startsWith("https:") ? publicUrl : "mailto:dugout@example.com";
  let request: ReturnType<typeof generateRequestDetails>;
  try {
    const subscription = JSON.parse(unseal(core, device.sealedSubscription));
    request = generateRequestDetails(subscription, JSON.stringify(message), {
      vapidDetails: { subject, ...keysOf(core) },
      TTL: 86_400,
    });
  } catch {
    // The secret key has changed, or the browser's key is no point of the curve.
    return 410;
  }
  const response = await fetch(request.endpoint, {
    method: "POST",
    headers: request.headers as Record<string, string>,
    body: request.body as Uint8Array<ArrayBuffer>,
    redirect: "manual",
    signal: AbortSignal.any([stop, AbortSignal.timeout(10_000)]),
  }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.status ?? 0;
}
