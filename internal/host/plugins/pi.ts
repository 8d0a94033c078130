import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

function call(hook: MemHook, { cwd, sessionManager }: ExtensionContext, details?: MemDetails): Promise<string> {
  const session = { mem_plugin: "pi", session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile(), cwd };
  return callMem(hook, session, details);
}

export default function (pi: ExtensionAPI): void {
  pi.on("session_start", async (_event, ctx) => {
    const resumed = ctx.sessionManager.getEntries().some((entry) => entry.type === "message" && entry.message.role === "user");
    await call("session-start", ctx, { source: resumed ? "resume" : "startup" });
  });
  pi.on("before_agent_start", async (event, ctx) => {
    const content = await call("before-prompt", ctx, { prompt: "prompt" in event ? event.prompt : "" });
    return content ? { message: { customType: "mem", content, display: false } } : undefined;
  });
  pi.on("tool_result", async (event, ctx) => {
    // The result of a call inside a script need never reach the model.
    if (event.toolName !== "bash" || event.parentToolCallId) return undefined;
    const output = event.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    const text = await call("after-tool", ctx, { command: String(event.input.command), output });
    return text ? { content: [...event.content, { type: "text", text }], structuredContent: event.structuredContent } : undefined;
  });
  pi.on("session_compact", async (_event, ctx) => {
    await call("pre-compact", ctx);
  });
  pi.on("session_shutdown", async (_event, ctx) => {
    await call("session-end", ctx);
  });
}
