import { ImageIcon } from "lucide-react";
import MarkdownIt, { type Token } from "markdown-it";
import Link from "next/link";
import { createElement, Fragment, type ReactNode, useMemo } from "react";
import { paths } from "../shell/paths.ts";
import { useViewer } from "../shell/viewer.ts";
import { Code } from "../syntax/code.tsx";

/** Tags nested deeper than this are left out, and their text is kept. */
const DEEPEST = 60;
const REFERENCE = /((?<![\w/-])[A-Z][A-Z0-9]*-\d+\b|(?<![\w/@])@\w+(?:-\w+)*)/;

// Bare names are not linked, since notes.md and main.rs would pass for hosts.
const parser = new MarkdownIt({ linkify: true });
parser.linkify.set({ fuzzyLink: false });

interface MarkdownProps {
  text: string;
  /** The handles that the server took as mentions. */
  mentions?: readonly string[];
  /** For a file, whose lines are wrapped by hand. In a comment, each line break counts. */
  reflow?: boolean;
}

type Context = Omit<MarkdownProps, "text"> & { projects: string[] };

/** It becomes elements, never an HTML string: HTML in it stays text, and nothing in it loads. Task keys become links. */
export function Markdown({ text, mentions, reflow }: MarkdownProps): ReactNode {
  const { projects } = useViewer();
  const content = useMemo(
    () => render(parser.parse(text, {}), { mentions, reflow, projects: projects.map(({ key }) => key) }),
    [text, mentions, reflow, projects],
  );
  return (
    <div className="markdown" dir="auto">
      {content}
    </div>
  );
}

function render(tokens: Token[], context: Context, startsItem = false): ReactNode {
  const root: ReactNode[] = [];
  const open: { token: Token; children: ReactNode[] }[] = [];
  let leftOut = 0;
  const add = (node: ReactNode): void => {
    const siblings = open.at(-1)?.children ?? root;
    siblings.push(<Fragment key={siblings.length}>{node}</Fragment>);
  };
  for (const [index, token] of tokens.entries()) {
    if (token.nesting === 1) {
      if (open.length < DEEPEST) open.push({ token, children: [] });
      else leftOut++;
    } else if (token.nesting === -1) {
      const closed = leftOut > 0 ? undefined : open.pop();
      if (closed) add(container(closed.token, closed.children));
      else leftOut--;
    } else if (token.type === "inline") {
      add(render(token.children ?? [], context, tokens[index - 2]?.type === "list_item_open"));
    } else if (token.type === "text") {
      const box = startsItem && index === 0 ? /^\[([ x])\] /i.exec(token.content) : null;
      if (box) add(<input type="checkbox" disabled checked={box[1] !== " "} aria-label="Done" />);
      const words = token.content.slice(box ? 3 : 0);
      add(open.some((each) => each.token.tag === "a") ? words : withReferences(words, context));
    } else add(leaf(token, context));
  }
  return root;
}

function container(token: Token, children: ReactNode[]): ReactNode {
  if (token.hidden) return children;
  if (token.tag === "a") return <Outward href={String(token.attrGet("href"))}>{children}</Outward>;
  if (token.tag === "table") {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
      <div className="table-scroll" tabIndex={0}>
        <table>{children}</table>
      </div>
    );
  }
  const align = /left|center|right/.exec(String(token.attrGet("style")))?.[0];
  return createElement(
    token.tag,
    { start: token.attrGet("start"), style: align && { textAlign: align } },
    children,
  );
}

function leaf(token: Token, { reflow }: Context): ReactNode {
  switch (token.type) {
    case "softbreak":
      return reflow ? " " : <br />;
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
        <pre tabIndex={0}>
          <Code text={token.content} language={token.info.trim().split(/[\s,{]/)[0] ?? ""} />
        </pre>
      );
    // Loading an image tells its host who is reading, and its address can carry data out. So it is a link.
    case "image":
      return (
        <Outward href={String(token.attrGet("src"))}>
          <ImageIcon />
          {token.content || "Image"}
        </Outward>
      );
    default:
      return token.content;
  }
}

function Outward({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (!/^(https?:|mailto:|\/)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function withReferences(text: string, { projects, mentions }: Context): ReactNode {
  return text.split(REFERENCE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (mentions?.includes(part.slice(1).toLowerCase()) && part.startsWith("@"))
      return (
        <strong key={index} className="mention">
          {part}
        </strong>
      );
    if (!projects.includes(part.replace(/-\d+$/, ""))) return part;
    return (
      <Link key={index} href={paths.task(part)} prefetch={false}>
        {part}
      </Link>
    );
  });
}
