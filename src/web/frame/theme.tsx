import { Monitor, Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { Segmented } from "../ui/tabs.tsx";
import { readStored, useStoredState } from "../ui/use-stored-state.ts";

const themes = [
  { value: "system", name: "System theme", icon: Monitor },
  { value: "light", name: "Light theme", icon: Sun },
  { value: "dark", name: "Dark theme", icon: Moon },
];

const options = themes.map(({ value, name, icon: Icon }) => ({
  value,
  label: <Icon role="img" aria-label={name} />,
}));

export function applyStoredTheme(): void {
  document.documentElement.dataset.theme = readStored("theme", "system");
}

export function ThemeToggle(): ReactNode {
  const [theme, setTheme] = useStoredState("theme", "system");
  function choose(next: string): void {
    setTheme(next);
    applyStoredTheme();
  }
  return <Segmented label="Theme" options={options} value={theme} onChange={choose} />;
}
