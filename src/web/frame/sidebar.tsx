import { Link, useRouter } from "@tanstack/react-router";
import { LogOut, Menu } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { signOut } from "../../client/client.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { connection, queryClient, reportFailure } from "./api.ts";
import { Brand } from "./brand.tsx";
import { navigationGroups } from "./navigation.ts";
import styles from "./sidebar.module.css";
import { ThemeToggle } from "./theme.tsx";

export function Sidebar({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const { navigation } = useRouter().options.context;
  const groups = navigationGroups
    .map((name) => ({ name, entries: navigation.filter(({ group }) => group === name) }))
    .filter(({ entries }) => entries.length > 0);
  return (
    <nav className={styles.sidebar} aria-label="Main">
      <Brand />
      <div className={styles.groups}>
        {groups.map(({ name, entries }) => (
          <div key={name}>
            <div className={styles.groupName}>{name}</div>
            {entries.map(({ label, icon: Icon, to }) => (
              <Link key={to} to={to} className={styles.entry} onClick={onNavigate}>
                <Icon />
                {label}
              </Link>
            ))}
          </div>
        ))}
      </div>
      <div className={styles.footer}>
        <ThemeToggle />
        <IconButton
          icon={LogOut}
          label="Sign out"
          onClick={() => signOut(connection).then(() => queryClient.resetQueries(), reportFailure)}
        />
      </div>
    </nav>
  );
}

/** On a narrow screen the sidebar is a drawer, and this button opens it. */
export function SidebarDrawer(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <span className={styles.opener}>
        <Dialog.Trigger asChild>
          <Button variant="ghost" icon={Menu} aria-label="Open navigation" />
        </Dialog.Trigger>
      </span>
      <Dialog.Portal>
        <Dialog.Overlay className={styles.scrim} />
        <Dialog.Content className={styles.drawer} aria-describedby={undefined}>
          <Dialog.Title className="visually-hidden">Navigation</Dialog.Title>
          <Sidebar onNavigate={() => setOpen(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
