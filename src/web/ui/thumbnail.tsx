import { type ReactNode, useState } from "react";
import { Dialog } from "./dialog.tsx";
import styles from "./thumbnail.module.css";

interface ThumbnailProps {
  /** A data URL or one of our own addresses. Remote images are never loaded. */
  source: string;
  label: string;
  /** Shown if the browser cannot decode the image. */
  fallback: ReactNode;
}

/** A thumbnail that opens at full size. */
export function Thumbnail({ source, label, fallback }: ThumbnailProps): ReactNode {
  const [enlarged, setEnlarged] = useState(false);
  const [brokenSource, setBrokenSource] = useState<string>();
  if (brokenSource === source) return fallback;
  return (
    <>
      <button type="button" className={styles.thumbnail} onClick={() => setEnlarged(true)}>
        <img src={source} alt={label} onError={() => setBrokenSource(source)} />
      </button>
      {enlarged && (
        <Dialog wide title={label} onClose={() => setEnlarged(false)}>
          <img className={styles.full} src={source} alt={label} />
        </Dialog>
      )}
    </>
  );
}
