// Python, apart from the page: the page stays alive during a search, and Stop can end this worker.

import { loadPyodide } from "./pyodide.mjs";

const QUIET = { messageCallback() {}, errorCallback: fail };
const download = self.fetch;
let sizes, python, answer, loading, loaded, total;

/** Pyodide reports no progress, and waits for ever for a file that is cut off. So each file is
 * read here, and its bytes are counted. */
self.fetch = async (url, options) => {
  const name = String(url).split("/").at(-1);
  try {
    const response = await download(url, { ...options, cache: "no-cache" });
    const [reader, chunks] = [response.body.getReader(), []];
    for (let read; !(read = await reader.read()).done; chunks.push(read.value)) {
      postMessage({ loading, progress: Math.min(1, (loaded += read.value.length) / total) });
    }
    const file = new Blob(chunks, { type: name.endsWith(".wasm") ? "application/wasm" : "" });
    // A host may change the line ends of a text, so only the other files must have their size.
    if (response.ok && (name.endsWith(".json") || file.size >= (sizes[name] ?? 0))) return new Response(file);
  } catch {
    // The same is said of any fault.
  }
  throw fail(`${name} did not arrive whole`);
};

function fail(error) {
  postMessage({ failure: String(error) });
  return error;
}

/** The wheels among the files whose names match, for which the count of bytes starts anew. */
function expect(what, pattern) {
  const names = Object.keys(sizes).filter((name) => pattern.test(name));
  [loading, loaded, total] = [what, 0, names.reduce((sum, name) => sum + sizes[name], 0)];
  return names.filter((name) => name.endsWith(".whl")).map((name) => new URL(name, location).href);
}

async function start() {
  const packages = expect("Python", /^(?!numpy).*\.(wasm|zip|whl)$|-lock\.json$/);
  const ours = fetch("logicagent.zip").then((response) => response.arrayBuffer());
  python = await loadPyodide({ packages, packageBaseUrl: new URL(".", location).href });
  python.unpackArchive(await ours, "zip"); // into the working folder, which is on Python's path
  answer = python.pyimport("logicagent.site.jobs").answer;
  for (const place of ["cave", "logic"]) python.pyimport(`logicagent.site.${place}`);
  return {};
}

/** numpy is fetched when a job first turns out to need it. */
async function reply(request) {
  try {
    python.pyimport(`logicagent.site.${request[0].split(":")[0]}`); // which is no part of the search
    postMessage({ working: true });
    return JSON.parse(answer(JSON.stringify(request)));
  } catch (error) {
    if (loading === "numpy" || !/ModuleNotFoundError: .*'numpy'/.test(error.message)) throw error;
    await python.loadPackage(expect("numpy", /^numpy/), QUIET);
    python.pyimport("numpy");
    return reply(request);
  }
}

onmessage = async ({ data }) => {
  sizes ??= data.sizes;
  try {
    postMessage({ reply: await (data.request ? reply(data.request) : start()) });
  } catch (error) {
    fail(String(error.message ?? error).trim().split("\n").at(-1));
  }
};
