import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";

export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    field.current?.select();
    // `navigator.clipboard` is missing on plain HTTP.
    setCopied(document.execCommand("copy"));
  };
  return (
    <div className="row">
      <input ref={field} className="input mono" aria-label={label} readOnly value={text} />
      <Button icon={copied ? Check : Copy} onClick={copy}>
        {copied ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}

interface ShownOnceProps {
  title: string;
  secret: string;
  onClose(): void;
  /** What it is for. */
  children: ReactNode;
}

/** A secret that the server will not tell again. */
export function ShownOnce({ title, secret, onClose, children }: ShownOnceProps): ReactNode {
  return (
    <Dialog title={title} description={<>{children} Copy it now: it is shown this once.</>} onClose={onClose}>
      <div data-unkept>
        <Copyable label={title} text={secret} />
      </div>
      <div className="row">
        <span className="grow" />
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
