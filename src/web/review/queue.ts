import { type Output, useOperation } from "../frame/api.ts";
import type { Option } from "../ui/input.tsx";

export type Queue = Output<"queues.get">;
export type BlindItem = Output<"reviews.next">["items"][number];

export function useQueueOptions(): Option[] {
  return (useOperation("queues.list", {}).data?.queues ?? []).map(({ id, name }) => ({
    value: id,
    label: name,
  }));
}
