export { earlierWork } from "./earlier-work.ts";
export { type SearchHit, search, searchSelecting } from "./search.ts";
export { commentText, eraseFromIndex, fileText, keepIndexed, taskText, updateIndex } from "./update-index.ts";
