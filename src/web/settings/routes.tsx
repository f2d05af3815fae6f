import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { Settings } from "lucide-react";
import type { NavigationEntry } from "../frame/navigation.ts";
import { appRoute } from "../frame/routes.tsx";

export const navigation: NavigationEntry[] = [
  { group: "Workspace", label: "Settings", icon: Settings, to: "/settings" },
];

export const routes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/settings",
    component: lazyRouteComponent(() => import("./settings-page.tsx"), "SettingsPage"),
  }),
];
