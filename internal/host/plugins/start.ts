// Connects this agent to mem. `mem install` writes this file anew, and `mem uninstall` deletes it.
import { execFile } from "node:child_process";

const memCommand: string[] = ["mem"];

type MemHook = "session-start" | "before-prompt" | "after-tool" | "pre-compact" | "session-end";

interface MemSession {
  mem_plugin: string;
  session_id: string;
  cwd: string;
  transcript_path?: string;
}

interface MemDetails {
  source?: "startup" | "resume";
  prompt?: string;
  command?: string;
  output?: string;
}

/** Runs a hook, and returns its text for the model. A mem that is missing or fails has none. */
function callMem(hook: MemHook, session: MemSession, details: MemDetails = {}): Promise<string> {
  const [program, ...flags] = memCommand;
  return new Promise<string>((resolve) => {
    const child = execFile(program, ["hook", hook, ...flags], { timeout: 30_000 }, (_error, stdout) => resolve(stdout));
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify({ ...session, ...details }));
  })
    .then((stdout) => (JSON.parse(stdout) as { context: string }).context)
    .catch(() => "");
}
