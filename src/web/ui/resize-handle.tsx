import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import styles from "./side-panel.module.css";

interface ResizeHandleProps {
  label: string;
  /** Where the handle stands, as a percentage of its parent's width. */
  position: number;
  onMove: (position: number) => void;
}

const range = { min: 15, max: 80 };
const keySteps: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2 };

/** A vertical divider, moved by pointer or arrow keys. Its parent must be positioned. */
export function ResizeHandle({ label, position, onMove }: ResizeHandleProps): ReactNode {
  const move = (to: number): void => onMove(Math.min(range.max, Math.max(range.min, to)));

  function drag({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void {
    const area = currentTarget.parentElement?.getBoundingClientRect();
    if (area && currentTarget.hasPointerCapture(pointerId)) move((100 * (clientX - area.left)) / area.width);
  }

  function step(event: KeyboardEvent): void {
    const distance = keySteps[event.key];
    if (distance) move(position + distance);
  }

  return (
    <hr
      className={styles.handle}
      style={{ left: `${position}%` }}
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={Math.round(position)}
      aria-valuemin={range.min}
      aria-valuemax={range.max}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={step}
    />
  );
}
