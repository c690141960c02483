/** What the server asks of the supervisor, as one line of JSON. */
export interface Order {
  id: number;
  command: string[];
  env?: Record<string, string> | undefined;
  /** Base64. */
  stdin?: string | undefined;
  seconds?: number | undefined;
  /** How many bytes to keep of the start of its output, and of the end. */
  head: number;
  tail: number;
  /** It is ended once it has written this much. */
  floodBytes?: number | undefined;
  /** Its standard input and output are the sandbox's descriptors 3 and 4. */
  attached?: boolean | undefined;
}

/** A loopback port in the sandbox that leads to a Unix socket, or through the proxy there to a host. */
export interface Bridge {
  port: number;
  socket: string;
  tunnel?: string | undefined;
}

/**
 * The first process of a sandbox, kept as text because it runs in there, apart from the server's code. It starts
 * commands, so that they share one network and one process table, and it is trusted with nothing.
 */
export const supervisorSource: string = String.raw`
const { spawn } = require("node:child_process");
const { createServer, connect } = require("node:net");
const { createInterface } = require("node:readline");
const { constants, getPriority } = require("node:os");
const { writeFile } = require("node:fs");

const bridges = JSON.parse(process.argv[2]);
// So that an agent which ends its own Node.js programs by name does not end this one.
process.title = "supervisor";

for (const { port, socket, tunnel } of bridges) {
  for (const host of ["127.0.0.1", "::1"]) {
    const server = createServer({ allowHalfOpen: true }, (inner) => {
      const outer = connect({ path: socket, allowHalfOpen: true });
      const drop = () => [inner, outer].forEach((each) => each.destroy());
      const join = () => inner.pipe(outer).pipe(inner);
      inner.on("error", drop);
      outer.on("error", drop);
      if (!tunnel) return join();
      outer.write("CONNECT " + tunnel + " HTTP/1.1\r\nHost: " + tunnel + "\r\n\r\n");
      outer.once("data", (answer) => {
        if (!answer.toString("latin1").startsWith("HTTP/1.1 200")) return drop();
        inner.write(answer.subarray(answer.indexOf("\r\n\r\n") + 4));
        join();
      });
    });
    server.on("error", () => {}).listen(port, host);
  }
}

const groups = new Set();
function endGroup(pid) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {}
}

// Outside a service, Linux shares the processor out by session first. It takes ten such changes a second.
function lowerSession(pid, tries) {
  writeFile("/proc/" + pid + "/autogroup", String(getPriority()), { flag: "r+" }, (error) => {
    if (error?.code === "EAGAIN" && tries) setTimeout(lowerSession, 150, pid, tries - 1);
  });
}

function run(order) {
  let head = Buffer.alloc(0), tail = Buffer.alloc(0), size = 0, ended = null, answered = false, timer;
  const answer = (code) => {
    if (answered) return;
    answered = true;
    clearTimeout(timer);
    const report = { id: order.id, code, ended, size, head: head.toString("base64"), tail: tail.toString("base64") };
    process.stdout.write(JSON.stringify(report) + "\n");
  };
  const collect = (chunk) => {
    if (answered) return;
    size += chunk.length;
    const room = order.head - head.length;
    if (room > 0) head = Buffer.concat([head, chunk.subarray(0, room)]);
    if (chunk.length > room && order.tail) tail = Buffer.concat([tail, chunk.subarray(room)]).subarray(-order.tail);
    if (size > order.floodBytes) end("flood");
  };
  const fail = (error) => {
    collect(Buffer.from(order.command[0] + " could not start: " + error.code));
    answer(127);
  };
  let child;
  const end = (why) => {
    ended ??= why;
    endGroup(child.pid);
  };
  try {
    child = spawn(order.command[0], order.command.slice(1), {
      env: { ...process.env, ...order.env },
      detached: true,
      stdio: order.attached ? [3, 4, "pipe"] : [order.stdin === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    });
  } catch (error) {
    return fail(error);
  }
  if (child.pid) groups.add(child.pid);
  if (child.pid && getPriority() > 0) lowerSession(child.pid, 20);
  if (order.seconds) timer = setTimeout(() => end("timeout"), order.seconds * 1000);
  child.stdin?.on("error", () => {}).end(Buffer.from(order.stdin, "base64"));
  child.stdout?.on("data", collect);
  child.stderr?.on("data", collect);
  child.on("error", fail).on("exit", (code, signal) => {
    const status = code ?? 128 + constants.signals[signal];
    // What it left in the background keeps the pipes open.
    clearTimeout(timer);
    timer = setTimeout(() => answer(status), 1000);
    child.on("close", () => answer(status));
  });
}

createInterface({ input: process.stdin })
  .on("line", (line) => setImmediate(run, JSON.parse(line)))
  .on("close", () => {
    groups.forEach(endGroup);
    process.exit();
  });
`;
