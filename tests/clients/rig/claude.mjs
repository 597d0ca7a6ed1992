// Runs the real Claude Code client headless against the mock model.
import { fileURLToPath } from 'node:url';
import { installed, runClient } from './client.mjs';

const USER = fileURLToPath(new URL('user.mjs', import.meta.url));

/** The client's options for who approves what. holdfast's tools are left to `holdfast init`. */
function permissionArgs(turns) {
  const approved = turns.filter((turn) => turn.name && !turn.user && !turn.name.startsWith('mcp__holdfast'));
  const permissions = { defaultMode: 'default', allow: [...new Set(approved.map((turn) => turn.name))] };
  const args = ['--settings', JSON.stringify({ permissions })];
  const replies = turns.flatMap((turn) => turn.user ?? []);
  if (replies.length === 0) return args;
  const user = { command: process.execPath, args: [USER, JSON.stringify(replies)] };
  return [...args, '--mcp-config', JSON.stringify({ mcpServers: { user } }), '--permission-prompt-tool', 'mcp__user__decide'];
}

/**
 * Plays `turns` (see model.mjs) in `project`, and fails unless the client takes them all and exits 0.
 * A turn with `user` is put to a scripted person (see user.mjs). Subagents draw on the same turns.
 * To go on with the last session, pass `args: ['--continue']`.
 * Resolves to { requests, summaryRequests, stdout }.
 */
export function runClaude(project, { prompt, turns, summary, args = [], env = {}, cwd, api }) {
  const command = (url) => ({
    argv: [installed('.bin/claude'), '-p', ...permissionArgs(turns), ...args],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      ...env,
    },
  });
  return runClient(project, { command, turns, summary, cwd, api, input: prompt });
}
