import { type Sql, verbatim } from "../../kernel/store/sql.ts";
import { OPEN } from "./task.ts";

/** `OPEN`, for the statements of any feature. */
export const OPEN_TASK: Sql = verbatim(`status IN ('${OPEN.status.in.join("', '")}')`);
