import dynamic from "next/dynamic";

export const LazyEditor = dynamic(() => import("./file-editor.tsx").then(({ FileEditor }) => FileEditor));
