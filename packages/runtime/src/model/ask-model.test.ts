import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { expect, it } from "vitest";
import { askModel } from "./ask-model.ts";

it.each([
  ["estimates an answer that is stopped halfway", 200, [{ estimated: true }]],
  ["books nothing for one that has not begun", 0, []],
])("%s", async (_, pieces, expected) => {
  const stop = new AbortController();
  let sent = 0;
  // The reader's own pace decides when it is stopped, which over a socket only a pause could.
  const body = new ReadableStream(
    {
      pull(stream) {
        const piece = { choices: [{ delta: { content: "word" } }] };
        if (sent++ < pieces) return stream.enqueue(Buffer.from(`data: ${JSON.stringify(piece)}\n\n`));
        stop.abort();
        stream.error(stop.signal.reason);
      },
    },
    { highWaterMark: 0 },
  );
  const fetch = async () => new Response(body, { headers: { "content-type": "text/event-stream" } });
  const model = createOpenAICompatible({ name: "scripted", baseURL: "http://127.0.0.1", fetch })("scripted");
  const booked = [];
  const reporter = { usage: async (tokens) => void booked.push(tokens) };
  const question = { system: "Be brief.", messages: [{ role: "user", content: "Hi" }], tools: [] };
  await expect(askModel({ access: {}, signal: stop.signal, reporter }, { model }, question)).rejects.toThrow(
    "abort",
  );
  expect(booked).toMatchObject(expected);
  for (const { input, output } of booked) expect(Math.min(input, output)).toBeGreaterThan(0);
});
