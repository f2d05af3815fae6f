import { Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import type { WholeRun } from "../traces/run.ts";
import { formatBytes } from "../ui/format.ts";
import { Section, Stack } from "../ui/layout.tsx";
import { Thumbnail } from "../ui/thumbnail.tsx";
import styles from "./payload.module.css";

export function Attachments({ attachments }: Pick<WholeRun, "attachments">): ReactNode {
  if (attachments.length === 0) return null;
  return (
    <Section title="Attachments">
      {attachments.map(({ name, contentType, size, url }) => {
        // The server may be known by another address than the one that this page came from.
        const { pathname, search } = new URL(url);
        const source = pathname + search;
        return (
          <Stack key={name} gap={1}>
            <div className={styles.file}>
              <Paperclip />
              <a href={source} download={name}>
                {name}
              </a>
              <span className="muted">
                {contentType} · {formatBytes(size)}
              </span>
            </div>
            {contentType.startsWith("image/") && <Thumbnail source={source} label={name} fallback={null} />}
            {/* biome-ignore lint/a11y/useMediaCaption: users' recordings come without captions */}
            {contentType.startsWith("audio/") && <audio controls preload="none" src={source} />}
          </Stack>
        );
      })}
    </Section>
  );
}
