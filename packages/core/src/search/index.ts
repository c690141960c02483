export { type SearchHit, search, searchSelecting } from "./search.ts";
export { keepIndexed } from "./update-index.ts";
