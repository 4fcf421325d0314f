// Input as people save it: UTF-8 or UTF-16, with or without a byte order mark.
import { TextDecoder } from "node:util";
import { invalid } from "./errors.js";

/** Input starts with an ASCII character, so unmarked UTF-16 shows as a zero byte. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8";
}

function strictly(decoder: TextDecoder, name: string, bytes?: Uint8Array, options?: { stream: boolean }): string {
  try {
    return decoder.decode(bytes, options);
  } catch {
    throw invalid(`${name} is not valid ${decoder.encoding.toUpperCase()}: save it as UTF-8`);
  }
}

export function decodeText(bytes: Uint8Array, name: string): string {
  const decoder = new TextDecoder(encodingOf(bytes), { fatal: true });
  return strictly(decoder, name, bytes);
}

/** The chunks of a stream, the first of them long enough to show the encoding. */
async function* withWholeHead(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of chunks) {
    if (head === undefined) {
      yield chunk;
      continue;
    }
    head = Buffer.concat([head, chunk]);
    if (head.length < 2) continue;
    yield head;
    head = undefined;
  }
  if (head !== undefined) yield head;
}

/**
 * Stops reading, and returns nothing, once the text is over `maxBytes` in UTF-8.
 * Bytes that are no UTF-8 become U+FFFD, as they do in the file that the patch is for.
 */
export async function readPatch(chunks: AsyncIterable<Buffer>, maxBytes: number): Promise<string | undefined> {
  let decoder: TextDecoder | undefined;
  let text = "";
  let bytes = 0;
  for await (const chunk of withWholeHead(chunks)) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const piece = decoder.decode(chunk, { stream: true });
    bytes += Buffer.byteLength(piece);
    if (bytes > maxBytes) return undefined;
    text += piece;
  }
  return text + (decoder?.decode() ?? "");
}

export interface PieceOfLine {
  text: string;
  endsLine: boolean;
}

/** The text of a stream as it arrives, cut at each line end. The reader decides how much of a line to hold. */
export async function* piecesOfLines(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<PieceOfLine> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of withWholeHead(chunks)) {
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    const pieces = strictly(decoder, name, chunk, { stream: true }).split(/\r\n|\r|\n/);
    for (const [index, text] of pieces.entries()) yield { text, endsLine: index < pieces.length - 1 };
  }
  yield { text: decoder ? strictly(decoder, name) : "", endsLine: true };
}
