import { createContext, type ReactNode, use, useId } from "react";
import styles from "./input.module.css";

interface ControlAttributes {
  id?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}

const FieldContext = createContext<ControlAttributes>({});

/** The attributes that tie a control to the label, hint and error of the field around it. */
export function useFieldControl(): ControlAttributes {
  return use(FieldContext);
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string | null;
  children: ReactNode;
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error || hint;
  const noteId = note ? `${id}-note` : undefined;
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <FieldContext value={{ id, "aria-describedby": noteId, "aria-invalid": Boolean(error) }}>
        {children}
      </FieldContext>
      {note && (
        <p id={noteId} className={styles.note} role={error ? "alert" : undefined}>
          {note}
        </p>
      )}
    </div>
  );
}
