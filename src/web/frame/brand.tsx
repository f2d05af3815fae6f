import type { ReactNode } from "react";
import logo from "./logo.svg";
import styles from "./sidebar.module.css";

export function Brand(): ReactNode {
  return (
    <span className={styles.brand}>
      <img src={logo} alt="" width={22} height={22} />
      Plumbline
    </span>
  );
}
