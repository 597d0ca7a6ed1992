// Runs the real Claude Code client headless against the mock model.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { mockModel } from './model.mjs';

const CLAUDE = fileURLToPath(new URL('../node_modules/.bin/claude', import.meta.url));
const USER = fileURLToPath(new URL('user.mjs', import.meta.url));
const TIMEOUT_MS = 180_000;

// Runs inside the network namespace: opens a loopback port there, hands the listening
// socket to the rig over IPC (so `before` callbacks stay in the caller), starts the client.
const LAUNCHER = `
  const [bin, ...args] = process.argv.slice(1);
  const server = require('net').createServer().listen(0, '127.0.0.1', () => {
    const env = { ...process.env, ANTHROPIC_BASE_URL: 'http://127.0.0.1:' + server.address().port };
    process.send('listening', server);
    process.once('message', () => {
      server.close();
      require('child_process').spawn(bin, args, { env, stdio: 'inherit' })
        .on('exit', (code) => process.exit(code ?? 1));
    });
  });`;

/** Command prefix for a loopback-only network namespace, or [] where there is none. */
function isolation(env) {
  const prefix = (flag) => ['unshare', flag, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const works = ([cmd, ...args]) => spawnSync(cmd, [...args, 'true'], { env }).status === 0;
  return ['-n', '-rn'].map(prefix).find(works) ?? [];
}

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
export async function runClaude(project, {
  prompt, turns, summary = 'Some work was done.', args = [], env = {}, cwd = project.root,
}) {
  const clientEnv = {
    ...project.env,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    ...env,
  };
  const [cmd, ...argv] = [...isolation(clientEnv), process.execPath, '-e', LAUNCHER, CLAUDE,
    '-p', ...permissionArgs(turns), ...args];
  const child = spawn(cmd, argv, { cwd, env: clientEnv, detached: true, stdio: ['pipe', 'pipe', 'pipe', 'ipc'] });
  child.stdin.on('error', () => {}).end(prompt);

  let failure;
  const abort = (error) => {
    failure ??= error;
    try { process.kill(-child.pid, 'SIGKILL'); } catch { /* already gone */ }
  };
  const timer = setTimeout(() => abort(new Error(`client still running after ${TIMEOUT_MS} ms`)), TIMEOUT_MS);
  const { server, requests, summaryRequests } = mockModel({ turns, summary, onError: abort });
  child.once('message', (_, socket) => server.listen(socket, () => child.send('ready')));

  try {
    const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    if (failure) throw failure;
    assert.equal(exitCode, 0, stderr || stdout);
    assert.equal(requests.length, turns.length, 'the client did not take one request a turn');
    return { requests, summaryRequests, stdout };
  } finally {
    clearTimeout(timer);
    server.close().closeAllConnections();
  }
}
