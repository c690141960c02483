export { keepIndexed } from "./keep-indexed.ts";
export { type SearchHit, search, searchSelecting } from "./search.ts";
