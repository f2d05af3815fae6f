import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { signIn } from "../../client/client.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { Notice } from "../ui/notice.tsx";
import { connection } from "./api.ts";
import { Brand } from "./brand.tsx";
import styles from "./sign-in.module.css";

interface SignInProps {
  /** Why a sign-in link did not work. */
  problem?: string;
  onSignedIn: () => unknown;
}

export function SignIn({ problem, onSignedIn }: SignInProps): ReactNode {
  const attempt = useMutation({
    mutationFn: (token: string) => signIn(connection, { kind: "key", token }),
    onSuccess: onSignedIn,
    networkMode: "always",
  });
  return (
    <main className={styles.page}>
      <Brand />
      <form
        className={styles.card}
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(String(new FormData(event.currentTarget).get("key")));
        }}
      >
        <h1 className="title">Sign in</h1>
        {problem && <Notice tone="warning">{problem}</Notice>}
        <Field label="API key" error={attempt.error?.message}>
          <Input name="key" type="password" autoComplete="current-password" required autoFocus />
        </Field>
        <Button type="submit" variant="primary" busy={attempt.isPending}>
          Sign in
        </Button>
        <p className="muted">
          No key at hand? Run <code>plumbline sign-in</code> on the server, and open the link that it prints.
        </p>
      </form>
    </main>
  );
}
