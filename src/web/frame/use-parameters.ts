import { useNavigate } from "@tanstack/react-router";

type Parameters = Record<string, string | undefined>;

/** Changes some of the page's search parameters and keeps the others. `replace` adds no step to the history. */
export function useSetParameters<Names extends Parameters>(): (
  changes: Names,
  options?: { replace: boolean },
) => void {
  const navigate = useNavigate();
  return (changes, options) =>
    navigate({ to: ".", search: (current: Parameters) => ({ ...current, ...changes }), ...options });
}
