import { createLink } from "@tanstack/react-router";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import styles from "./button.module.css";
import { classNames } from "./class-names.ts";
import { Spinner } from "./spinner.tsx";
import { Tooltip } from "./tooltip.tsx";

interface Appearance {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  size?: "small" | "medium";
  icon?: LucideIcon;
}

type ButtonProps = ComponentProps<"button"> & Appearance & { busy?: boolean };

export function Button({
  variant = "secondary",
  size = "medium",
  icon: Icon,
  busy = false,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={classNames(styles.button, styles[variant], styles[size], className)}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

/** A button without text. Its label is both its accessible name and its tooltip. */
export function IconButton({
  label,
  className,
  ...rest
}: Omit<ButtonProps, "children"> & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <Tooltip content={label}>
      <Button variant="ghost" aria-label={label} className={classNames(styles.square, className)} {...rest} />
    </Tooltip>
  );
}

/** An ordinary link that looks like a button, for downloads. `ButtonLink` leads to a page. */
export function ButtonAnchor({
  variant = "secondary",
  size = "medium",
  icon: Icon,
  className,
  children,
  ...rest
}: ComponentProps<"a"> & Appearance): ReactNode {
  return (
    <a
      className={classNames(
        styles.button,
        styles[variant],
        styles[size],
        !children && styles.square,
        className,
      )}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </a>
  );
}

export const ButtonLink = createLink(ButtonAnchor);
