export { converse } from "./session.ts";
export { Transcript } from "./transcript.ts";
