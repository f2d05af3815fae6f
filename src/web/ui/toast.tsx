import { CircleAlert, CircleCheck, X } from "lucide-react";
import { Toast as Primitive } from "radix-ui";
import { type ReactNode, useSyncExternalStore } from "react";
import { Button } from "./button.tsx";
import styles from "./toast.module.css";

interface ToastOptions {
  tone?: "good" | "bad";
  action?: { label: string; onClick: () => void };
}

type Toast = ToastOptions & { id: number; message: string };

let toasts: Toast[] = [];
let lastId = 0;
const listeners = new Set<() => void>();

function publish(next: Toast[]): void {
  toasts = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Confirms an action whose result is not otherwise in view, or reports its failure. */
export function toast(message: string, options: ToastOptions = {}): void {
  publish([...toasts.filter((shown) => shown.message !== message), { id: ++lastId, message, ...options }]);
}

export function Toaster(): ReactNode {
  const shown = useSyncExternalStore(subscribe, () => toasts);
  return (
    <Primitive.Provider>
      {shown.map(({ id, message, tone = "good", action }) => (
        <Primitive.Root
          key={id}
          className={styles.toast}
          data-tone={tone}
          duration={tone === "bad" || action ? 10_000 : 4000}
          onOpenChange={() => publish(toasts.filter((other) => other.id !== id))}
        >
          {tone === "bad" ? <CircleAlert /> : <CircleCheck />}
          <Primitive.Description className={styles.message}>{message}</Primitive.Description>
          {action && (
            <Primitive.Action asChild altText={action.label} onClick={action.onClick}>
              <Button size="small">{action.label}</Button>
            </Primitive.Action>
          )}
          <Primitive.Close asChild>
            <Button variant="ghost" size="small" icon={X} aria-label="Dismiss" />
          </Primitive.Close>
        </Primitive.Root>
      ))}
      <Primitive.Viewport className={styles.viewport} />
    </Primitive.Provider>
  );
}
