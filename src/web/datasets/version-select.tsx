import type { ReactNode } from "react";
import { formatTime as isoTime } from "../../lib/time.ts";
import { useOperation } from "../frame/api.ts";
import { formatTime } from "../ui/format.ts";
import { Select } from "../ui/input.tsx";

interface VersionSelectProps {
  label: string;
  datasetId: string;
  /** What no choice means. */
  fallback: string;
  value: string | undefined;
  onChange: (version: string | undefined) => void;
}

export function VersionSelect({
  label,
  datasetId,
  fallback,
  value = "",
  onChange,
}: VersionSelectProps): ReactNode {
  const versions = useOperation("datasets.versions", { dataset: datasetId }).data?.versions ?? [];
  const options = [
    { value: "", label: fallback },
    ...versions.map(({ asOf, tags }) => ({
      value: isoTime(asOf),
      label: [formatTime(asOf), ...tags].join(" · "),
    })),
  ];
  // A link may name a tag, or a version too old to be listed.
  if (!options.some((option) => option.value === value)) options.push({ value, label: value });
  return (
    <Select
      aria-label={label}
      options={options}
      value={value}
      onChange={(next) => onChange(next || undefined)}
    />
  );
}
