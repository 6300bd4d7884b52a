// Work as the end of a link: "#1." and then its JSON, deflated, in URL-safe base 64.

const VERSION = "1";
const LONGEST = 32_000; // characters of a link
const LARGEST = 1_000_000; // bytes of work
const TOO_LARGE = "This work is too large for a link.";

class LinkError extends Error {}

export async function toLink(work) {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > LARGEST) throw new LinkError(TOO_LARGE);
  const bytes = await drain(json.stream().pipeThrough(new CompressionStream("deflate")));
  const packed = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (packed.length > LONGEST) throw new LinkError(TOO_LARGE);
  return `#${VERSION}.${packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromLink(hash) {
  const [, version, packed] = hash.match(/^#(\d+)\.([\w-]*)/) ?? [];
  if (version && version !== VERSION) {
    throw new LinkError("This link was made by another version of the site.");
  }
  if (packed?.length > LONGEST) throw new LinkError(TOO_LARGE);
  try {
    const text = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const stream = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]).stream();
    const bytes = await drain(stream.pipeThrough(new DecompressionStream("deflate")));
    return { ...JSON.parse(new TextDecoder().decode(bytes)) };
  } catch (error) {
    if (error instanceof LinkError) throw error;
    throw new LinkError("This link is cut off or damaged. Ask for the whole of it.");
  }
}

async function drain(stream) {
  const [reader, chunks] = [stream.getReader(), []];
  for (let size = 0; ; ) {
    const { value, done } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    if ((size += value.length) > LARGEST) throw new LinkError(TOO_LARGE);
    chunks.push(value);
  }
}

/** The first release had its numbered exercises in the logic place. */
export function upgraded(work) {
  const { task, kind, difficulty, number, guess, ...rest } = work;
  if (task === undefined) return work;
  if (task !== "exercise") return { ...rest, task };
  const place = work.place === "logic" ? "practice" : work.place;
  const exercise = { kind: "entailment", difficulty: "easy", number: "1" };
  return { ...exercise, ...work, place, task: "ask", released: "on" };
}
