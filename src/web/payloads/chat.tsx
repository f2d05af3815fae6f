// biome-ignore-all lint/suspicious/noArrayIndexKey: messages and their parts have no ids, and never move
import { CornerDownRight, Paperclip, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { parsedIfJson } from "../../lib/json.ts";
import type { Message, Part } from "../../lib/messages/read-messages.ts";
import { Badge } from "../ui/badge.tsx";
import { pluralize } from "../ui/format.ts";
import { JsonViewer } from "../ui/json-viewer.tsx";
import { LongText, ShowMore } from "../ui/long-text.tsx";
import { Thumbnail } from "../ui/thumbnail.tsx";
import styles from "./payload.module.css";
import { Value } from "./value.tsx";

const messagesAtOnce = 40;

/** A conversation. Of a long one, the end is shown first. */
export function Chat({ messages }: { messages: Message[] }): ReactNode {
  const [shown, setShown] = useState(messagesAtOnce);
  const hidden = Math.max(0, messages.length - shown);
  return (
    <div className={styles.chat}>
      {hidden > 0 && (
        <ShowMore onClick={() => setShown(shown + 5 * messagesAtOnce)}>
          {pluralize(hidden, "earlier message")}
        </ShowMore>
      )}
      {messages.slice(hidden).map(({ role, name, parts }, index) => (
        <article
          key={hidden + index}
          className={styles.message}
          data-role={role}
          aria-label={`${role} message`}
        >
          <header>
            <span className={styles.role}>{role}</span> {name && <span className="muted">{name}</span>}
          </header>
          {parts.map((part, position) => (
            <MessagePart key={position} part={part} />
          ))}
        </article>
      ))}
    </div>
  );
}

function MessagePart({ part }: { part: Part }): ReactNode {
  switch (part.type) {
    case "text":
      // Tools and structured replies write JSON as text, in which Python turns Chinese into escapes.
      return (
        <div>
          <Value value={parsedIfJson(part.text)} />
        </div>
      );
    case "reasoning":
      return (
        <details className={styles.aside}>
          <summary>Reasoning</summary>
          <LongText text={part.text} />
        </details>
      );
    case "image": {
      const link = <FileLink name="Image" url={part.url} />;
      return part.url.startsWith("data:") ? (
        <Thumbnail source={part.url} label="Image" fallback={link} />
      ) : (
        link
      );
    }
    case "file":
      return <FileLink name={part.name ?? part.mediaType ?? "File"} url={part.url} />;
    case "toolCall":
      return (
        <div className={styles.call}>
          <header>
            <Wrench /> <strong>{part.name}</strong> <span className="muted truncate">{part.id}</span>
          </header>
          <JsonViewer bare value={part.arguments} />
        </div>
      );
    case "toolResult":
      return (
        <div className={styles.call}>
          <header>
            <CornerDownRight /> <strong>{part.name ?? "Result"}</strong>{" "}
            <span className="muted truncate">{part.id}</span>
            {part.isError && <Badge tone="bad">Error</Badge>}
          </header>
          <Value value={parsedIfJson(part.result)} />
        </div>
      );
    case "other":
      return <JsonViewer bare value={part.value} />;
  }
}

/** Nothing remote is loaded unasked: it would tell its host who is reading the trace. */
function FileLink({ name, url = "" }: { name: string; url: string | undefined }): ReactNode {
  return (
    <div className={styles.file}>
      <Paperclip />
      {url.startsWith("data:") ? (
        <a href={url} download={name}>
          {name}
        </a>
      ) : (
        name
      )}
      {/^https?:\/\//.test(url) && (
        <a className="truncate" href={url} target="_blank" rel="noreferrer">
          {url}
        </a>
      )}
    </div>
  );
}
