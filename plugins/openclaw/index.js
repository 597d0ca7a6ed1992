// holdfast's plugin for OpenClaw. `holdfast init` writes this file, and overwrites changes to it.
// It passes events to `holdfast hook` and carries out the answers; it decides nothing.
import { execFile } from 'node:child_process';

const PROGRAM = 'holdfast';
const TIMEOUT_MS = 10_000;

/** @typedef {{ decision?: 'deny' | 'ask', reason?: string, context?: string, notice?: string }} Answer */
/** @typedef {{ sessionId?: string, sessionKey?: string, agentId?: string, workspaceDir?: string }} Context */

/**
 * A fault never stops the agent.
 * @param {object} payload
 * @returns {Promise<Answer>}
 */
const callHook = (payload) => new Promise((resolve) => {
  const options = { timeout: TIMEOUT_MS, windowsHide: true };
  execFile(PROGRAM, ['hook', '--host', 'openclaw'], options, (_, stdout) => resolve(stdout))
    .stdin?.on('error', () => {}).end(JSON.stringify(payload));
}).then(JSON.parse).catch(() => ({}));

/**
 * @typedef {object} State
 * @property {Map<string | undefined, string>} workspaces Tool events do not say where their session works.
 * @property {Map<string | undefined, Context>} compacting A summariser is not told which session it serves.
 */

// OpenClaw loads this module several times, and the copies get different events.
const shared = /** @type {typeof globalThis & { holdfastState?: State }} */ (globalThis);
const { workspaces, compacting } = shared.holdfastState ??= { workspaces: new Map(), compacting: new Map() };

/** @param {import('openclaw/plugin-sdk/plugin-entry').OpenClawPluginApi} api */
function register(api) {
  /** @type {(event: string, context: Context, fields?: object) => Promise<Answer>} */
  const send = async (event, { sessionId, sessionKey, workspaceDir }, fields) => {
    if (workspaceDir) workspaces.set(sessionId, workspaceDir);
    const answer = await callHook({
      hook_event_name: event, session_id: sessionId, session_key: sessionKey, cwd: workspaces.get(sessionId), ...fields,
    });
    if (answer.notice) api.logger.info(answer.notice);
    return answer;
  };

  api.on('before_prompt_build', async (event, context) => {
    compacting.delete(context.sessionKey);
    const answer = await send('before_prompt_build', context, {
      prompt: event.currentUserMessage ?? event.prompt,
      trigger: context.trigger,
      provenance: context.inputProvenance?.kind,
    });
    return { prependContext: answer.context };
  });

  api.on('before_tool_call', async (event, context) => {
    const { decision, reason = '' } = await send('before_tool_call', context, {
      tool_name: event.toolName, tool_kind: event.toolKind, tool_use_id: event.toolCallId, tool_input: event.params,
    });
    if (decision === 'ask') return { requireApproval: { title: 'holdfast', description: reason } };
    return decision ? { block: true, blockReason: reason } : undefined;
  });

  api.registerAgentToolResultMiddleware(async ({ toolName, toolCallId, args, isError, result }, context) => {
    const { context: text } = await send('tool_result', context, {
      tool_name: toolName, tool_use_id: toolCallId, tool_input: args, tool_response: result, is_error: isError,
    });
    return text ? { result: { ...result, content: [...result.content, { type: 'text', text }] } } : undefined;
  });

  api.on('before_compaction', async (_, context) => {
    compacting.set(context.sessionKey, context);
    await send('before_compaction', context);
  });

  api.on('after_compaction', (_, context) => {
    compacting.delete(context.sessionKey);
  });

  // Used only if the settings name it. After an empty result OpenClaw summarises by itself.
  api.registerCompactionProvider({
    id: 'holdfast',
    label: 'holdfast',
    async summarize() {
      const [context, another] = compacting.values();
      return context && !another ? (await send('summarize', context)).context ?? '' : '';
    },
  });

  api.on('before_agent_finalize', async (event, context) => {
    const { reason } = await send('before_agent_finalize', context, {
      last_assistant_message: event.lastAssistantMessage, stop_hook_active: event.stopHookActive,
    });
    return reason ? { action: 'revise', reason } : undefined;
  });

  api.on('session_end', async (event, context) => {
    await send('session_end', context, { reason: event.reason });
    workspaces.delete(context.sessionId);
  });
}

export default { id: 'holdfast', name: 'holdfast', register };
