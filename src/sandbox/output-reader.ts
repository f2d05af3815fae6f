import { randomBytes } from "node:crypto";

const keptPrintedCharacters = 16_000;
const maxPrintedCharacters = 16_000_000;
const maxReplyCharacters = 1_000_000;

/** Splits a child's standard output into replies and printed text, in bounded memory. */
export class OutputReader {
  readonly marker = `<${randomBytes(12).toString("hex")}>`;
  private unread = "";
  private inReply = false;
  private printed = "";
  private printedLength = 0;

  /** The replies that this chunk completes, each with what was printed before it. */
  *read(chunk: string): Generator<{ reply: string; printed: string }> {
    this.unread += chunk;
    for (;;) {
      const boundary = this.inReply ? "\n" : this.marker;
      const end = this.unread.indexOf(boundary);
      if (end < 0) break;
      if (this.inReply && end > maxReplyCharacters) return;
      const text = this.unread.slice(0, end);
      this.unread = this.unread.slice(end + boundary.length);
      this.inReply = !this.inReply;
      if (this.inReply) this.print(text);
      else yield { reply: text, printed: this.takePrinted() };
    }
    if (this.inReply) return;
    // The end may be the first part of a marker.
    this.print(this.unread.slice(0, -this.marker.length));
    this.unread = this.unread.slice(-this.marker.length);
  }

  /** Why the child must be stopped, if its current row has written too much. */
  excess(): string | null {
    if (this.unread.length > maxReplyCharacters) return "The evaluator returned more than 1 MB";
    return this.printedLength > maxPrintedCharacters ? "The evaluator printed more than 16 MB" : null;
  }

  /** What was printed by a row that will never reply. */
  finish(): string {
    if (!this.inReply) this.print(this.unread);
    this.unread = "";
    return this.takePrinted();
  }

  private print(text: string): void {
    const room = keptPrintedCharacters - this.printed.length;
    if (room > 0) this.printed += text.slice(0, room);
    this.printedLength += text.length;
  }

  private takePrinted(): string {
    const { printed, printedLength } = this;
    this.printed = "";
    this.printedLength = 0;
    const dropped = printedLength - printed.length;
    return dropped > 0 ? `${printed}\n… and ${dropped} more characters` : printed;
  }
}
