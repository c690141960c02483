import type { LanguageFn } from "highlight.js";

interface Language {
  /** Besides its own name: the endings and whole names of its files, and what people write after a fence. */
  aliases: string;
  load(): Promise<{ default: LanguageFn }>;
}

/** Each grammar is a file of its own, which the browser fetches when it first meets that language. */
export const languages: Record<string, Language> = {
  bash: { aliases: "sh zsh shell console", load: () => import("highlight.js/lib/languages/bash") },
  c: { aliases: "h", load: () => import("highlight.js/lib/languages/c") },
  clojure: { aliases: "clj cljs edn", load: () => import("highlight.js/lib/languages/clojure") },
  cmake: { aliases: "cmakelists.txt", load: () => import("highlight.js/lib/languages/cmake") },
  cpp: { aliases: "cc cxx hpp hh c++", load: () => import("highlight.js/lib/languages/cpp") },
  csharp: { aliases: "cs c#", load: () => import("highlight.js/lib/languages/csharp") },
  css: { aliases: "", load: () => import("highlight.js/lib/languages/css") },
  dart: { aliases: "", load: () => import("highlight.js/lib/languages/dart") },
  diff: { aliases: "patch", load: () => import("highlight.js/lib/languages/diff") },
  dockerfile: {
    aliases: "containerfile docker",
    load: () => import("highlight.js/lib/languages/dockerfile"),
  },
  elixir: { aliases: "ex exs", load: () => import("highlight.js/lib/languages/elixir") },
  erlang: { aliases: "erl hrl", load: () => import("highlight.js/lib/languages/erlang") },
  go: { aliases: "golang", load: () => import("highlight.js/lib/languages/go") },
  graphql: { aliases: "gql", load: () => import("highlight.js/lib/languages/graphql") },
  groovy: { aliases: "gradle jenkinsfile", load: () => import("highlight.js/lib/languages/groovy") },
  haskell: { aliases: "hs", load: () => import("highlight.js/lib/languages/haskell") },
  ini: {
    aliases: "toml cfg env properties cargo.lock",
    load: () => import("highlight.js/lib/languages/ini"),
  },
  java: { aliases: "", load: () => import("highlight.js/lib/languages/java") },
  javascript: { aliases: "js jsx mjs cjs", load: () => import("highlight.js/lib/languages/javascript") },
  json: { aliases: "jsonc json5 jsonl ipynb", load: () => import("highlight.js/lib/languages/json") },
  julia: { aliases: "jl", load: () => import("highlight.js/lib/languages/julia") },
  kotlin: { aliases: "kt kts", load: () => import("highlight.js/lib/languages/kotlin") },
  less: { aliases: "", load: () => import("highlight.js/lib/languages/less") },
  lua: { aliases: "", load: () => import("highlight.js/lib/languages/lua") },
  makefile: { aliases: "mk make", load: () => import("highlight.js/lib/languages/makefile") },
  markdown: { aliases: "md mdx", load: () => import("highlight.js/lib/languages/markdown") },
  nix: { aliases: "", load: () => import("highlight.js/lib/languages/nix") },
  objectivec: { aliases: "m mm objc", load: () => import("highlight.js/lib/languages/objectivec") },
  ocaml: { aliases: "ml mli", load: () => import("highlight.js/lib/languages/ocaml") },
  perl: { aliases: "pl pm", load: () => import("highlight.js/lib/languages/perl") },
  php: { aliases: "", load: () => import("highlight.js/lib/languages/php") },
  powershell: { aliases: "ps1 psm1", load: () => import("highlight.js/lib/languages/powershell") },
  protobuf: { aliases: "proto", load: () => import("highlight.js/lib/languages/protobuf") },
  python: { aliases: "py pyi", load: () => import("highlight.js/lib/languages/python") },
  r: { aliases: "", load: () => import("highlight.js/lib/languages/r") },
  ruby: {
    aliases: "rb rake gemspec gemfile rakefile",
    load: () => import("highlight.js/lib/languages/ruby"),
  },
  rust: { aliases: "rs", load: () => import("highlight.js/lib/languages/rust") },
  scala: { aliases: "sbt", load: () => import("highlight.js/lib/languages/scala") },
  scss: { aliases: "", load: () => import("highlight.js/lib/languages/scss") },
  sql: { aliases: "", load: () => import("highlight.js/lib/languages/sql") },
  swift: { aliases: "", load: () => import("highlight.js/lib/languages/swift") },
  typescript: { aliases: "ts tsx mts cts", load: () => import("highlight.js/lib/languages/typescript") },
  xml: {
    aliases: "html htm svg vue svelte xsl plist csproj",
    load: () => import("highlight.js/lib/languages/xml"),
  },
  yaml: { aliases: "yml", load: () => import("highlight.js/lib/languages/yaml") },
};

const byAlias = new Map(
  Object.entries(languages).flatMap(([name, { aliases }]) =>
    `${name} ${aliases}`
      .trim()
      .split(" ")
      .map((alias) => [alias, name] as const),
  ),
);

/** From a file's path, or from the word after a fence. Nothing is guessed from the text. */
export function languageOf(pathOrName: string): string | undefined {
  const name = pathOrName.toLowerCase().split("/").at(-1) ?? "";
  return byAlias.get(name) ?? byAlias.get(name.split(".").at(-1) ?? "");
}
