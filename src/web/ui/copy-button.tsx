import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./button.tsx";
import { toast } from "./toast.tsx";

interface CopyButtonProps {
  /** A function, where the text is costly to make. */
  text: string | (() => string);
  label?: string;
}

export function CopyButton({ text, label = "Copy" }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === "string" ? text : text());
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast("The browser allows copying only over HTTPS or on localhost. Select the text instead.", {
        tone: "bad",
      });
    }
  }

  return (
    <IconButton size="small" icon={copied ? Check : Copy} label={copied ? "Copied" : label} onClick={copy} />
  );
}
