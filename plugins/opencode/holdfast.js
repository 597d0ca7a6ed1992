// holdfast's plugin for OpenCode. `holdfast init` writes this file, and overwrites changes to it.
// It passes events to `holdfast hook` and carries out the answers; it decides nothing.
import { spawnSync } from 'node:child_process';

const PROGRAM = 'holdfast';
const TIMEOUT_MS = 10_000;

/** @typedef {{ decision?: 'deny', reason?: string, context?: string, notice?: string }} Answer */

/**
 * Synchronous, because OpenCode does not wait for `event` handlers and order matters.
 * A fault never stops the agent.
 * @param {object} payload
 * @returns {Answer}
 */
function callHook(payload) {
  try {
    const options = { input: JSON.stringify(payload), timeout: TIMEOUT_MS, windowsHide: true };
    return JSON.parse(String(spawnSync(PROGRAM, ['hook', '--host', 'opencode'], options).stdout)) ?? {};
  } catch {
    return {};
  }
}

/** @type {import('@opencode-ai/plugin').Plugin} */
export const Holdfast = async ({ client, directory }) => {
  /** @type {Map<string, string>} From each session to the top-level one that it works for. */
  const roots = new Map();
  /** @type {Map<string, string>} */
  const lastWords = new Map();
  /** @type {Set<string>} */
  const compacting = new Set();

  /** @type {(id: string) => Promise<string>} */
  const rootOf = async (id) => {
    const known = roots.get(id);
    if (known) return known;
    const session = await client.session.get({ path: { id } }).catch(() => undefined);
    const root = session?.data?.parentID ? await rootOf(session.data.parentID) : id;
    roots.set(id, root);
    return root;
  };

  /** @type {(event: string, id: string, fields?: object) => Promise<Answer>} */
  const send = async (event, id, fields) => {
    const root = roots.get(id) ?? await rootOf(id);
    const agent = root === id ? undefined : id;
    const answer = callHook({ hook_event_name: event, session_id: root, agent_id: agent, cwd: directory, ...fields });
    if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: 'info' } }).catch(() => {});
    return answer;
  };

  return {
    async config(config) {
      config.mcp ??= {};
      config.mcp.holdfast ??= { type: 'local', command: [PROGRAM, 'mcp'] };
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const { context } = await send('chat.message', sessionID, {
        parts: parts.filter((part) => part.type === 'text'),
        agent_type: message.agent,
        is_headless: process.argv.includes('run'),
      });
      const last = parts.at(-1);
      // Parts are sorted by id.
      if (context && last) {
        parts.push({ type: 'text', text: context, synthetic: true, id: `${last.id}h`, sessionID, messageID: message.id });
      }
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const answer = await send('tool.execute.before', sessionID, { tool_name: tool, tool_use_id: callID, tool_input: args });
      if (answer.decision) throw new Error(answer.reason);
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      const { context } = await send('tool.execute.after', sessionID, {
        tool_name: tool, tool_use_id: callID, tool_input: args, tool_response: result,
      });
      if (!context || !result) return;
      // An MCP tool's result has content blocks instead.
      if ('content' in result && Array.isArray(result.content)) result.content.push({ type: 'text', text: context });
      else result.output += `\n\n${context}`;
    },

    async 'experimental.session.compacting'({ sessionID }, output) {
      compacting.add(sessionID);
      const { context } = await send('session.compacting', sessionID);
      if (context) output.context.push(context);
    },

    async 'experimental.text.complete'({ sessionID }, output) {
      if (!compacting.delete(sessionID)) {
        lastWords.set(sessionID, output.text);
        return;
      }
      const { context } = await send('session.summarised', sessionID, { summary: output.text });
      if (context) output.text += `\n\n${context}`;
    },

    async event({ event }) {
      if (event.type === 'session.idle') {
        const { sessionID } = event.properties;
        compacting.delete(sessionID);
        await send(event.type, sessionID, { last_assistant_message: lastWords.get(sessionID) });
      } else if (event.type === 'message.part.updated') {
        const { part } = event.properties;
        if (part.type !== 'tool' || part.state.status !== 'error') return;
        await send('tool.error', part.sessionID, {
          tool_name: part.tool, tool_use_id: part.callID, tool_input: part.state.input, error: part.state.error,
        });
      }
    },

    async dispose() {
      for (const root of new Set(roots.values())) await send('dispose', root);
    },
  };
};
