// Writes clients/js/types: protocol.d.ts from the built server's `rpc.discover`, and the rest from
// the JSDoc in clients/js/src. It writes the C# client's Protocol.cs from the same document.
// With --check it writes nothing, and fails if any file is stale.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { csharp } from "./csharp.js";
import { declarations } from "./declarations.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const TYPES = path.join(PACKAGE, "types");
const CSHARP = path.join(PACKAGE, "../csharp/Runtime/Protocol.cs");
const SERVER = path.resolve(process.env.BUILD_DIR ?? path.join(PACKAGE, "../../build"), "switchback");

/** @returns {Promise<any>} */
async function discover() {
  if (!fs.existsSync(SERVER)) throw new Error(`${SERVER} is missing: build it, or set BUILD_DIR`);
  const server = spawn(SERVER, ["--memory", "--listen", "127.0.0.1:0"], {
    stdio: ["ignore", "pipe", "ignore"],
    env: {},
  });
  try {
    const [line] = await once(server.stdout, "data", { signal: AbortSignal.timeout(30_000) });
    const response = await fetch(`http://${String(line).split(/\s/)[2]}/rpc`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ id: 1, method: "rpc.discover" }),
    });
    return (await response.json()).result;
  } finally {
    server.kill();
  }
}

/** @param {(file: string, text: string) => void} write */
function emitLibrary(write) {
  const program = ts.createProgram(["src/index.js", "src/local.js"].map((entry) => path.join(PACKAGE, entry)), {
    allowJs: true,
    strict: true,
    noCheck: true, // `npm run lint` does that
    declaration: true,
    emitDeclarationOnly: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    newLine: ts.NewLineKind.LineFeed,
    outDir: TYPES,
    types: [],
  });
  const { diagnostics } = program.emit(undefined, (file, text) => write(path.resolve(file), text));
  if (diagnostics.length > 0) throw new Error(ts.flattenDiagnosticMessageText(diagnostics[0].messageText, "\n"));
}

const checking = process.argv.includes("--check");
const leftOver = new Set(fs.readdirSync(TYPES).map((name) => path.join(TYPES, name)));

/** @param {string} file */
function reportStale(file) {
  console.error(`${path.relative(".", file)} is stale: run \`npm run types\``);
  process.exitCode = 1;
}

/**
 * @param {string} file
 * @param {string} text
 */
function settle(file, text) {
  leftOver.delete(file);
  if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === text) return;
  if (checking) reportStale(file);
  else fs.writeFileSync(file, text);
}

const document = await discover();
settle(path.join(TYPES, "protocol.d.ts"), declarations(document));
settle(CSHARP, csharp(document));
emitLibrary(settle);
leftOver.forEach((file) => (checking ? reportStale(file) : fs.rmSync(file)));
