import type { Plugin } from "@opencode-ai/plugin";

export const MemPlugin: Plugin = async ({ directory }) => {
  const created = new Set<string>();
  const subagents = new Set<string>();
  // opencode has no event for a session's end. One ends here when the user turns to another.
  let current: string | undefined;

  async function call(hook: MemHook, id: string, details?: MemDetails): Promise<string> {
    return subagents.has(id) ? "" : callMem(hook, { mem_plugin: "opencode", session_id: id, cwd: directory }, details);
  }

  async function turnTo(id: string | undefined): Promise<void> {
    const last = current;
    current = id;
    if (last !== undefined) await call("session-end", last);
    if (id !== undefined) await call("session-start", id, { source: created.delete(id) ? "startup" : "resume" });
  }

  return {
    event: async ({ event }) => {
      if (event.type === "session.created") (event.properties.info.parentID ? subagents : created).add(event.properties.info.id);
      if (event.type === "session.compacted") await call("pre-compact", event.properties.sessionID);
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (sessionID !== current && !subagents.has(sessionID)) await turnTo(sessionID);
      const prompt = parts.map((part) => (part.type === "text" && !part.synthetic ? part.text : "")).join("\n");
      const text = await call("before-prompt", sessionID, { prompt });
      // Parts are kept in the order of their ids.
      const id = `${parts.at(-1)?.id ?? "prt_" + message.id}m`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (tool !== "bash") return;
      const text = await call("after-tool", sessionID, { command: args?.command, output: result.output });
      if (text) result.output += `\n\n${text}`;
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },
    dispose: () => turnTo(undefined),
  };
};
