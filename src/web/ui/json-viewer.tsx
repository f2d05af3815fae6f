import { ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { isJsonObject, stringifyJson } from "../../lib/json.ts";
import block from "./code-block.module.css";
import { CopyButton } from "./copy-button.tsx";
import { formatCount, pluralize } from "./format.ts";
import { imageDataUrl } from "./image-data-url.ts";
import styles from "./json-viewer.module.css";
import { LongText, ShowMore } from "./long-text.tsx";
import { Thumbnail } from "./thumbnail.tsx";

const entriesAtOnce = 100;
const linesOpenAtFirst = 150;

type Container = Record<string, unknown>;

function isContainer(value: unknown): value is Container {
  return Array.isArray(value) || isJsonObject(value);
}

/** The shallowest containers that together fit the budget of lines. The rest cost nothing until opened. */
function containersOpenAtFirst(root: unknown): Set<unknown> {
  const open = new Set<unknown>();
  const waiting = [root];
  let linesLeft = linesOpenAtFirst;
  for (const value of waiting) {
    if (!isContainer(value)) continue;
    const shown = (Array.isArray(value) ? value : Object.values(value)).slice(0, entriesAtOnce);
    if (shown.length > linesLeft) continue;
    linesLeft -= shown.length;
    open.add(value);
    waiting.push(...shown);
  }
  return open;
}

/** A value from `parseJson`, as a tree. `bare` leaves out the frame and the copy button. */
export function JsonViewer({ value, bare }: { value: unknown; bare?: boolean }): ReactNode {
  const open = useMemo(() => containersOpenAtFirst(value), [value]);
  const tree = (
    <div className={styles.tree}>
      {isContainer(value) ? <Entries container={value} open={open} /> : <Scalar value={value} />}
    </div>
  );
  if (bare) return tree;
  return (
    <div className={block.block}>
      {tree}
      <CopyButton label="Copy as JSON" text={() => stringifyJson(value, 2)} />
    </div>
  );
}

function Entries({ container, open }: { container: Container; open: Set<unknown> }): ReactNode {
  const [shown, setShown] = useState(entriesAtOnce);
  const names = useMemo(() => Object.keys(container), [container]);
  if (names.length === 0) return <span className="muted">{Array.isArray(container) ? "[]" : "{}"}</span>;
  return (
    <>
      {names.slice(0, shown).map((name) => (
        <Entry key={name} name={name} value={container[name]} open={open} />
      ))}
      {names.length > shown && (
        <ShowMore onClick={() => setShown(shown + 5 * entriesAtOnce)}>
          {formatCount(names.length - shown)}
        </ShowMore>
      )}
    </>
  );
}

function Entry({ name, value, open }: { name: string; value: unknown; open: Set<unknown> }): ReactNode {
  const [choice, setChoice] = useState<boolean>();
  const size = useMemo(() => (isContainer(value) ? Object.keys(value).length : 0), [value]);
  if (!isContainer(value) || size === 0) {
    return (
      <div className={styles.leaf}>
        <span className={styles.name}>{name}:</span>{" "}
        {isContainer(value) ? <Entries container={value} open={open} /> : <Scalar value={value} />}
      </div>
    );
  }
  const expanded = choice ?? open.has(value);
  return (
    <div>
      <button
        type="button"
        className={styles.toggle}
        aria-expanded={expanded}
        onClick={() => setChoice(!expanded)}
      >
        <ChevronRight />
        <span className={styles.name}>{name}</span>
        <span className="muted">
          {Array.isArray(value) ? `[${formatCount(size)}]` : !expanded && `{${pluralize(size, "key")}}`}
        </span>
      </button>
      {expanded && (
        <div className={styles.children}>
          <Entries container={value} open={open} />
        </div>
      )}
    </div>
  );
}

function Scalar({ value }: { value: unknown }): ReactNode {
  if (typeof value !== "string") return <span className={styles.literal}>{String(value)}</span>;
  const text = (
    <span className={styles.string}>
      <LongText text={value} limit={1000} />
    </span>
  );
  const image = imageDataUrl(value);
  return image ? <Thumbnail source={image} label="Image" fallback={text} /> : text;
}
