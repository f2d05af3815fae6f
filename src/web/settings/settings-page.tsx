import type { ReactNode } from "react";
import { Page } from "../frame/page.tsx";
import { Content } from "../ui/layout.tsx";
import { Prices } from "./prices.tsx";
import { Secrets } from "./secrets.tsx";

export function SettingsPage(): ReactNode {
  return (
    <Page title="Settings">
      <Content narrow>
        <Secrets />
        <Prices />
      </Content>
    </Page>
  );
}
