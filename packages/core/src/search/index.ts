export { type SearchHit, search, searchSelecting } from "./search.ts";
export { eraseFromIndex, keepIndexed } from "./update-index.ts";
