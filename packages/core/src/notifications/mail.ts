import { DateTime } from "luxon";
import { z } from "zod";
import {
  type Actor,
  type Core,
  type Directory,
  type InboxItem,
  operation,
  permitAccount,
  perNode,
  refuse,
  secondsAfter,
} from "../kernel/index.ts";
import { type Choices, defaults, storedChoices } from "./choices.ts";
import { isFree, isWanted, itemsAfter, type Notice, noticesOf, RETRY_SECONDS } from "./notices.ts";
import { peopleToMail } from "./sql.ts";

/** Whoever is at the board reads an item within this, and then gets no mail of it. */
const WAIT_SECONDS = 120;
const LISTED = 20;
const SECONDS_BETWEEN_TESTS = 10;

/** When each person may next send themselves a test. */
const nextTests = perNode(() => new Map<string, Date>());

export async function sendDueMail(core: Core, stop: AbortSignal): Promise<void> {
  if (!core.settings.mail) return;
  const directory = await core.directories.fresh();
  for (const { id } of await core.db.query(peopleToMail())) {
    const person = directory.actors.get(id);
    if (person && !stop.aborted && (await mailPerson(core, directory, person)) === "server away") return;
  }
}

async function mailPerson(
  core: Core,
  directory: Directory,
  person: Actor,
): Promise<"server away" | undefined> {
  const { notificationChoices: table, inboxItem } = core.db.prisma;
  const { id } = person;
  const now = core.clock.now();
  const choices = await storedChoices(core, id);
  const daily = choices.mail === "DAILY";
  if (!isFree(core, choices.retryAt)) return;
  const items = await itemsAfter(core, id, choices.mailedUpTo, WAIT_SECONDS);
  if (!items[0] || (daily && !isDigestDue(choices, items[0], now))) return;
  // A digest is the day's only mail, so it leaves no batch for later.
  if (daily) await addLaterBatches(core, items);

  await table.createMany({ data: { id, ...defaults }, skipDuplicates: true });
  const unchanged = { id, mailedUpTo: choices.mailedUpTo, retryAt: choices.retryAt };
  const claimed = await table.updateMany({
    where: unchanged,
    data: { retryAt: secondsAfter(now, RETRY_SECONDS) },
  });
  if (claimed.count === 0) return;

  const wanted = (item: InboxItem): boolean => isWanted(directory, person, choices, item);
  const news = items.filter((item) => wanted(item) && (daily || !item.read));
  // A digest also brings up what is still open from earlier days.
  const earlier = {
    personId: id,
    open: true,
    kind: { notIn: choices.muted },
    id: { lte: choices.mailedUpTo },
  };
  const older = daily ? await inboxItem.findMany({ where: earlier, orderBy: { id: "desc" }, take: 200 }) : [];
  const told = [...news, ...older.filter(wanted)];
  const failure =
    news.length > 0 &&
    (await send(
      core,
      person,
      letterOf(core, await noticesOf(core, directory, told.slice(0, LISTED)), told.length),
    ));
  if (failure && !failure.final) {
    await table.updateMany({ where: { id }, data: { mailError: failure.reason } });
    return failure.answered ? undefined : "server away";
  }
  const done = { mailedUpTo: items.at(-1)?.id, retryAt: null, mailError: failure ? failure.reason : null };
  await table.updateMany({ where: { id }, data: { ...done, ...(daily && { digestAt: now }) } });
  return undefined;
}

async function addLaterBatches(core: Core, items: InboxItem[]): Promise<void> {
  for (let last = items.at(-1); last; ) {
    const batch = await itemsAfter(core, last.personId, last.id, WAIT_SECONDS);
    items.push(...batch);
    last = batch.at(-1);
  }
}

/** Once after the person's hour, and only for news from before it. */
function isDigestDue({ digestHour, timeZone, digestAt }: Choices, first: InboxItem, now: Date): boolean {
  const today = DateTime.fromJSDate(now, { zone: timeZone }).startOf("hour").set({ hour: digestHour });
  const hour = (today.toMillis() <= now.getTime() ? today : today.minus({ days: 1 })).toJSDate();
  return first.createdAt <= hour && !(digestAt && digestAt >= hour && digestAt <= now);
}

interface Letter {
  subject: string;
  text: string;
}

/** Plain text, so that nothing an agent wrote can be a picture or a disguised link. */
function letterOf({ settings: { publicUrl } }: Core, notices: Notice[], count: number): Letter {
  const parts = notices.map(({ title, text, quotation, path }) =>
    [title, text, quotation?.words.replace(/^/gm, "> "), `${publicUrl}${path}`].filter(Boolean).join("\n"),
  );
  if (count > notices.length) parts.push(`And ${count - notices.length} more: ${publicUrl}/inbox`);
  return {
    subject: count === 1 ? (notices[0] as Notice).title : `${count} things wait for you in Dugout`,
    text: `${parts.join("\n\n")}\n\n-- \nAnswer in Dugout: a reply to this mail reaches nobody.\nChoose what you are sent: ${publicUrl}/account\n`,
  };
}

interface Failure {
  reason: string;
  answered: boolean;
  /** The server will never take this address or this message. */
  final: boolean;
}

async function send(core: Core, person: Actor, letter: Letter): Promise<Failure | undefined> {
  const { mail } = core.settings;
  const { createTransport } = await import("nodemailer");
  const url = new URL(mail?.url ?? "");
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  const settings = {
    requireTLS: !local && url.password !== "",
    connectionTimeout: 10_000,
    greetingTimeout: 10_000,
    socketTimeout: 20_000,
  };
  for (const [name, value] of Object.entries(settings))
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(value));
  try {
    const to = { name: person.name, address: person.email ?? "" };
    await createTransport(url.href).sendMail({
      from: mail?.from,
      to,
      headers: { "Auto-Submitted": "auto-generated" },
      ...letter,
    });
    return undefined;
  } catch (error) {
    const { message, command, responseCode } = error as Error & { command?: string; responseCode?: number };
    const answered = command === "RCPT TO" || command === "DATA";
    core.log.warn({ reason: message }, "could not send mail");
    // Any other fault may name the mail server's address or login.
    const reason =
      answered || person.globalAdmin
        ? message.slice(0, 300)
        : "Dugout cannot use its mail server. A global admin's test mail shows why.";
    return { reason, answered, final: answered && (responseCode ?? 0) >= 500 };
  }
}

export const sendTestMail = operation(z.object({}), async ({ core, viewer }): Promise<boolean> => {
  permitAccount(viewer);
  if (!core.settings.mail)
    refuse("CONFLICT", "This Dugout has no mail server. An admin can name one in DUGOUT_SMTP_URL.");
  if (!viewer.actor.email)
    refuse("CONFLICT", "Your account has no mail address. A global admin can add one under People.");
  const now = core.clock.now();
  if (now < (nextTests(core).get(viewer.actor.id) ?? now))
    refuse("UNAVAILABLE", `You have just sent one. Try again in ${SECONDS_BETWEEN_TESTS} s.`, {
      retryAfter: SECONDS_BETWEEN_TESTS,
    });
  nextTests(core).set(viewer.actor.id, secondsAfter(now, SECONDS_BETWEEN_TESTS));
  const failure = await send(core, viewer.actor, {
    subject: "A test from Dugout",
    text: "Mail from Dugout reaches you.\n",
  });
  if (failure) refuse("UNAVAILABLE", `The mail server did not take it: ${failure.reason}`);
  return true;
});
