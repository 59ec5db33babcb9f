// Written by `git ultragit init --agent opencode`, and removed by `git ultragit uninstall`.
import { execFile } from "node:child_process";

/**
 * The parts of OpenCode's plugin interface that are used here.
 * @typedef {{ sessionID: string }} Session
 * @typedef {{ type: string, properties: { info?: { id: string, parentID?: string } } }} BusEvent
 * @typedef {{
 *   event(input: { event: BusEvent }): Promise<void>,
 *   "experimental.session.compacting"(input: Session): Promise<void>,
 *   "chat.message"(input: Session, output: { message: { id: string }, parts: object[] }): Promise<void>,
 *   "tool.execute.after"(input: Session & { tool: string, args: unknown }, result: { output: string }): Promise<void>,
 * }} Hooks
 */

/** @type {(project: { directory: string }) => Promise<Hooks>} */
export const Ultragit = async ({ directory }) => {
  /** @type {(payload: object) => Promise<string>} */
  const ask = (payload) =>
    new Promise((resolve) => {
      const args = ["ultragit", "workflow", "--client", "opencode"];
      const child = execFile("git", args, { cwd: directory, timeout: 30000 }, (_, reply) => {
        try {
          resolve(JSON.parse(reply).hookSpecificOutput.additionalContext);
        } catch {
          resolve("");
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ cwd: directory, ...payload }));
    });
  const started = new Set();
  const subagents = new Set();
  return {
    event: async ({ event }) => {
      const session = event.type === "session.created" ? event.properties.info : undefined;
      if (session?.parentID) subagents.add(session.id);
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await ask({ hook_event_name: "PreCompact", session_id: sessionID });
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (!subagents.has(sessionID)) {
        await ask({ hook_event_name: "UserPromptSubmit", session_id: sessionID });
      }
      if (started.has(sessionID)) return;
      started.add(sessionID);
      const text = await ask({ hook_event_name: "SessionStart", session_id: sessionID });
      const part = { id: `prt_ultragit_${message.id}`, messageID: message.id, sessionID };
      if (text) parts.push({ ...part, type: "text", synthetic: true, text });
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const call = { session_id: sessionID, tool_name: tool, tool_input: args };
      const text = await ask({ hook_event_name: "PostToolUse", ...call });
      if (text) result.output += `\n\n${text}`;
    },
  };
};
