export { keepIndexed } from "./keep-indexed.ts";
export { type SearchHit, search } from "./search.ts";
