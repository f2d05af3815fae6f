import { useBlocker } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { ConfirmDialog } from "../ui/dialog.tsx";

/** While it is rendered, leaving the page asks first. A change of the page's own parameters does not. */
export function LeaveGuard(): ReactNode {
  const { status, proceed, reset } = useBlocker({
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname,
    withResolver: true,
  });
  return (
    status === "blocked" && (
      <ConfirmDialog
        title="Leave without saving?"
        description="Your changes will be lost."
        confirmLabel="Leave"
        onConfirm={async () => proceed()}
        onClose={reset}
      />
    )
  );
}
