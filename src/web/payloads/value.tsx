import type { ReactNode } from "react";
import { imageDataUrl } from "../ui/image-data-url.ts";
import { JsonViewer } from "../ui/json-viewer.tsx";
import { LongText } from "../ui/long-text.tsx";

/** Text as text, and anything else, images included, through the JSON viewer. */
export function Value({ value }: { value: unknown }): ReactNode {
  const isText = typeof value === "string" && value !== "" && !imageDataUrl(value);
  return isText ? <LongText text={value} /> : <JsonViewer bare value={value} />;
}
