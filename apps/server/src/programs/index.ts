export { isRoot, programsFolder } from "./folders.ts";
export { findProgram, type Program, programs, provideProgram, putOnPath } from "./provide-program.ts";
