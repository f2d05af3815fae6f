import { useEffect, useEffectEvent } from "react";

const takesItsOwnKeys =
  "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=menu]";

/** Runs `action` when `key` is pressed without a modifier, unless the user is typing or in a dialog. */
export function useShortcut(key: string, action: () => void): void {
  const run = useEffectEvent(action);
  useEffect(() => {
    function listen(event: KeyboardEvent): void {
      if (event.key !== key || event.defaultPrevented || event.isComposing) return;
      if (event.metaKey || event.ctrlKey || event.altKey) return;
      if (event.target instanceof Element && event.target.closest(takesItsOwnKeys)) return;
      event.preventDefault();
      run();
    }
    window.addEventListener("keydown", listen);
    return () => window.removeEventListener("keydown", listen);
  }, [key]);
}
