import { errorCodes } from "@dugout/core/kernel";
import { builder } from "./builder.ts";

builder.enumType("ErrorCode", {
  description: "The values of `errors[].extensions.code`.",
  values: errorCodes,
});
