// One line of JSON as it arrives, without the strings that are too long to be of use.

/** Stands in for a string that was dropped. No input holds it by chance. */
export const DROPPED = `veredicto-dropped-${Math.random()}`;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;

/** A string of the line whose closing quote has not come yet. */
interface OpenString {
  text: string;
  /** Never more than the bytes that it stands for. */
  size: number;
  afterBackslash: boolean;
  tooLong: boolean;
}

export class JsonLine {
  private kept = "";
  private open: OpenString | undefined;
  private scanning = false;

  constructor(private readonly longestString: number) {}

  /** The characters that are held. */
  get length(): number {
    return this.kept.length + (this.open?.text.length ?? 0);
  }

  get text(): string {
    return this.kept + (this.open?.text ?? "");
  }

  add(piece: string): void {
    if (this.scanning) {
      this.scan(piece);
      return;
    }
    this.kept += piece;
    // A short line cannot hold a long string, so most lines are never scanned.
    if (this.kept.length <= this.longestString) return;
    const start = this.kept;
    this.kept = "";
    this.scanning = true;
    this.scan(start);
  }

  private scan(piece: string): void {
    let at = 0;
    while (at < piece.length) at = this.open ? this.readString(this.open, piece, at) : this.readToString(piece, at);
  }

  /** Returns where it stopped. */
  private readToString(piece: string, from: number): number {
    const quote = piece.indexOf('"', from);
    const end = quote === -1 ? piece.length : quote + 1;
    this.kept += piece.slice(from, end);
    if (quote !== -1) this.open = { text: "", size: 0, afterBackslash: false, tooLong: false };
    return end;
  }

  /** Returns where it stopped. */
  private readString(open: OpenString, piece: string, from: number): number {
    let at = from;
    for (; at < piece.length; at++) {
      const letter = piece.charCodeAt(at);
      if (open.afterBackslash) {
        open.afterBackslash = false;
        // The four digits of `\u0041` will be counted, and stand for as little as one byte.
        open.size += letter === LETTER_U ? -3 : 1;
      } else if (letter === BACKSLASH) open.afterBackslash = true;
      else if (letter === QUOTE) break;
      else open.size++;
    }
    open.tooLong ||= open.size > this.longestString;
    open.text = open.tooLong ? DROPPED : open.text + piece.slice(from, at);
    if (at === piece.length) return at;
    this.kept += `${open.text}"`;
    this.open = undefined;
    return at + 1;
  }
}
