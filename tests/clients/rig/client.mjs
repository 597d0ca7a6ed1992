// Runs a real client headless against the mock model, with no other network where the system allows.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { mockModel } from './model.mjs';

const TIMEOUT_MS = 400_000;

/** The path of a file in node_modules. */
export const installed = (name) => fileURLToPath(new URL(`../node_modules/${name}`, import.meta.url));

// Runs inside the network namespace: opens a loopback port there, hands the listening socket to
// the rig over IPC (so `before` callbacks stay in the caller), and starts the client it is told to.
const LAUNCHER = `
  process.once('disconnect', () => process.kill(0, 'SIGKILL')); // The rig was stopped.
  const server = require('net').createServer().listen(0, '127.0.0.1', () => {
    process.send('http://127.0.0.1:' + server.address().port, server);
    process.once('message', ({ argv: [bin, ...args], env }) => {
      server.close();
      require('child_process').spawn(bin, args, { env: { ...process.env, ...env }, stdio: 'inherit' })
        .on('exit', (code) => process.exit(code ?? 1));
    });
  });`;

/** Command prefix for a loopback-only network namespace, or [] where there is none. */
function isolation(env) {
  const prefix = (flag) => ['unshare', flag, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const works = ([cmd, ...args]) => spawnSync(cmd, [...args, 'true'], { env }).status === 0;
  return ['-n', '-rn'].map(prefix).find(works) ?? [];
}

/**
 * Plays `turns` (see model.mjs) in `project`, and fails unless the client takes them all and exits 0.
 * `command(url)` gets the model's address and returns the client's { argv, env }.
 * Resolves to { requests, summaryRequests, stdout, stderr }.
 */
export async function runClient(project, {
  command, turns, api, input = '', summary = 'Some work was done.', cwd = project.root,
}) {
  const [cmd, ...argv] = [...isolation(project.env), process.execPath, '-e', LAUNCHER];
  const child = spawn(cmd, argv, { cwd, env: project.env, detached: true, stdio: ['pipe', 'pipe', 'pipe', 'ipc'] });
  child.stdin.on('error', () => {}).end(input);

  let failure;
  const abort = (error) => {
    failure ??= error;
    try { process.kill(-child.pid, 'SIGKILL'); } catch { /* already gone */ }
  };
  const timer = setTimeout(() => abort(new Error(`client still running after ${TIMEOUT_MS} ms`)), TIMEOUT_MS);
  const { server, requests, summaryRequests } = mockModel({ turns, summary, api, onError: abort });
  child.once('message', (url, socket) => server.listen(socket, () => child.send(command(url))));

  try {
    const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    if (failure) throw failure;
    assert.equal(exitCode, 0, stderr || stdout);
    assert.equal(requests.length, turns.length, `the client did not take one request a turn\n${stderr}`);
    return { requests, summaryRequests, stdout, stderr };
  } finally {
    clearTimeout(timer);
    server.close().closeAllConnections();
  }
}
