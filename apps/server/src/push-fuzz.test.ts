import { hash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { useDugout } from "@dugout/testkit/dugout";
import { damaged, fuzz } from "@dugout/testkit/fuzz";
import { Clone, MemoryClient } from "@dugout/testkit/memory";
import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";

const dugout = useDugout();
const PATH = ["projects", "hq", "agents", "ceo", "rules", "brief.md"];
const RULE = "---\ntasks: [HQ-1]\n---\nBe brief.\n";
const PERSON = "An Admin <admin@example.com> 1900000000 +0100";
const TYPES = { commit: 1, tree: 2, blob: 3 };
/** Innermost first: the entries of each tree on the way to the file. */
const trees: string[][] = [];
let memory: MemoryClient;

const oidOf = (type, bytes) => hash("sha1", Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]));

function packOf(objects) {
  const header = Buffer.from([...Buffer.from("PACK"), 0, 0, 0, 2, 0, 0, 0, objects.length]);
  const entries = objects.flatMap(([type, bytes]) => {
    const size = [(TYPES[type] << 4) | (bytes.length & 15)];
    for (let rest = bytes.length >> 4; rest > 0; rest >>= 7) size.push(rest & 127);
    return [
      Buffer.from(size.map((byte, at) => (at < size.length - 1 ? byte | 128 : byte))),
      deflateSync(bytes),
    ];
  });
  const pack = Buffer.concat([header, ...entries]);
  return Buffer.concat([pack, hash("sha1", pack, "buffer")]);
}

/** A push of one rule. `harm` sees each object, the blob first, and last the whole request. */
function pushOnto(head: string, harm: (bytes: Buffer, at: number) => Buffer) {
  const objects = [];
  const add = (type, whole) => {
    const bytes = harm(Buffer.from(whole), objects.length);
    objects.push([type, bytes]);
    return oidOf(type, bytes);
  };
  let oid = add("blob", RULE);
  for (const [depth, lines] of trees.entries()) {
    const entries = lines.map((line) => line.split(/[ \t]/));
    const bytes = entries.flatMap(([mode, , id, name]) => [
      Buffer.from(`${Number(mode)} ${name}\0`),
      Buffer.from(name === PATH.at(-1 - depth) ? oid : id, "hex"),
    ]);
    oid = add("tree", Buffer.concat(bytes));
  }
  const to = add(
    "commit",
    `tree ${oid}\nparent ${head}\nauthor ${PERSON}\ncommitter ${PERSON}\n\nEdit\n\nTask: HQ-1\n`,
  );
  const line = `${head} ${to} refs/heads/main\0report-status\n`;
  const command = Buffer.from(`${(line.length + 4).toString(16).padStart(4, "0")}${line}0000`);
  return { to, body: harm(Buffer.concat([command, packOf(objects)]), objects.length) };
}

async function send(body: Buffer) {
  const response = await fetch(`${dugout.url}/memory.git/git-receive-pack`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${dugout.admin.token}`,
      "content-type": "application/x-git-receive-pack-request",
    },
    body,
  });
  return `${response.status} ${await response.text()}`;
}

beforeAll(async () => {
  memory = new MemoryClient(dugout.admin, "HQ");
  await dugout.admin.createTask({ project: "HQ", status: "BACKLOG" });
  const clone = await Clone.of(dugout);
  await clone.commit({ [PATH.join("/")]: RULE });
  for (let depth = PATH.length - 1; depth >= 0; depth--)
    trees.push((await clone.git("ls-tree", `HEAD:${PATH.slice(0, depth).join("/")}`)).trim().split("\n"));
});

it("takes a damaged push whole or refuses it with a reason, and the memory stays sound", async () => {
  expect(await send(pushOnto(await memory.head(), (bytes) => bytes).body)).toContain("ok refs/heads/main");

  const words = [
    "100755 ",
    "120000 ",
    "40000 ",
    ".git",
    "parent ",
    "author ",
    "gpgsig ",
    "---\n",
    "0000",
    "<",
    ">",
  ];
  const where = fc.noBias(fc.nat(PATH.length + 2));
  await fuzz(fc.tuple(where, fc.gen()), 60, async ([place, pick]) => {
    const head = await memory.head();
    const { to, body } = pushOnto(head, (bytes, at) =>
      at === place ? pick(damaged, [bytes], words) : bytes,
    );
    const answer = await send(body);
    // Git tries its password with a push of nothing, which gets an empty answer.
    expect(answer).toMatch(
      /^(200 $|400 This is not a push|200 000eunpack ok\n\w{4}(ok |ng .* (BAD_INPUT|TOO_LARGE|CONFLICT|FORBIDDEN): \S))/s,
    );
    expect(await memory.head()).toBe(/\n\w{4}ok /.test(answer) ? to : head);
  });
  await (await Clone.of(dugout)).git("fsck", "--strict");
});
