export { earlierWork } from "./earlier-work.ts";
export { refuseQuotations } from "./refuse-quotations.ts";
export { type SearchHit, search, searchSelecting } from "./search.ts";
export { commentText, eraseFromIndex, fileText, keepIndexed, taskText, updateIndex } from "./update-index.ts";
