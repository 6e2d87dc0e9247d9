// The pawdoku engine for browsers and Node. It only carries JSON to and from pawdoku.wasm.

export class PawdokuError extends Error {
  constructor({ kind, message, found }) {
    super(message);
    Object.assign(this, { name: "PawdokuError", kind, found });
  }
}

async function opened(address) {
  if (!globalThis.process?.versions?.node || /^(https?|data|blob):/.test(address)) return fetch(address);
  // In a variable, so that a bundler for browsers does not look for it.
  const files = "node:fs/promises";
  const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ files);
  return readFile(/^file:/.test(address) ? new URL(address) : address);
}

async function compiled(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof URL || typeof source === "string") source = await opened(source);
  if (source.ok === false) throw new Error(`${source.url}: ${source.status} ${source.statusText}`);
  return WebAssembly.compile(source.arrayBuffer ? await source.arrayBuffer() : source);
}

function exchange({ memory, pawdoku_string, pawdoku_call, pawdoku_free }, text) {
  const bytes = new TextEncoder().encode(text);
  const request = pawdoku_string(bytes.length) >>> 0;
  new Uint8Array(memory.buffer).set(bytes, request);
  const reply = pawdoku_call(request) >>> 0;
  // The call may have grown the memory, which leaves earlier views empty.
  const rest = new Uint8Array(memory.buffer, reply);
  const answer = new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  pawdoku_free(request);
  pawdoku_free(reply);
  return answer;
}

export async function load(source = new URL("pawdoku.wasm", import.meta.url)) {
  const module = await compiled(await source);
  let { exports } = await WebAssembly.instantiate(module);

  function call(request) {
    const text = JSON.stringify(request, (_, value) => (typeof value === "bigint" ? String(value) : value));
    let reply;
    try {
      reply = JSON.parse(exchange(exports, text));
    } catch (trap) {
      // WebAssembly cannot unwind from a panic, so the next call gets a new instance.
      exports = new WebAssembly.Instance(module).exports;
      reply = { error: { kind: "internal", message: `the engine failed: ${trap.message}` } };
    }
    if (reply.error) throw new PawdokuError(reply.error);
    return reply.result;
  }

  function rules(rules, { messages } = {}) {
    const ask = (name, fields) => call({ ...fields, format: 1, call: name, rules, messages });
    const joined = (board) => (Array.isArray(board) ? board.flat().join("") : board);
    return {
      ...ask("describe"),
      generate: ({ seed = Math.floor(Math.random() * 2 ** 48), ...options } = {}) => ask("generate", { seed, ...options }),
      grade: (puzzle, options) => ask("grade", { puzzle, ...options }),
      layout: (puzzle) => ask("layout", { puzzle: joined(puzzle) }),
      steps: (puzzle, options) => ask("steps", { puzzle, ...options }),
      hint: (puzzle, board, notes) =>
        ask("hint", { puzzle, board: joined(board), ...(Array.isArray(notes) ? { ruled_out: notes } : notes) }),
      check: (puzzle, board) => ask("check", { puzzle, board: joined(board) }),
      candidates: (puzzle, board) => ask("candidates", { puzzle, board: joined(board) }),
      solutions: (puzzle, limit) => ask("solutions", { puzzle, limit }),
      differences: (puzzle) => ask("differences", { puzzle }),
      repairs: (puzzle) => ask("repairs", { puzzle }),
      puzzlink: (puzzle) => ask("puzzlink", { puzzle }),
      messages: () => ask("messages"),
    };
  }

  return { ...call({ call: "about" }), rules, call };
}
