import { Tag } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "./badge.tsx";
import { Row } from "./layout.tsx";

/** The names that have been given to a version. */
export function Tags({ tags }: { tags: string[] }): ReactNode {
  return (
    <Row gap={1}>
      {tags.map((tag) => (
        <Badge key={tag} tone="accent" icon={Tag}>
          {tag}
        </Badge>
      ))}
    </Row>
  );
}
