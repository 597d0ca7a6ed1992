// `holdfast serve` and `holdfast ui` on a free loopback port.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { HOLDFAST } from './project.mjs';

// Node cannot give a child a terminal, and that is how holdfast knows a person.
const AT_A_TERMINAL = `import os, pty, sys
keyboard, device = pty.openpty()
os.set_inheritable(keyboard, True)
os.dup2(device, 0)
os.execv(sys.argv[1], sys.argv[1:])`;

async function start(t, project, [program, ...args], env = {}) {
  const child = spawn(program, [...args, '--port', '0', '--json'], {
    cwd: project.root, env: { ...project.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  const stop = () => child.kill() && ended;
  t.after(stop);
  for await (const line of createInterface(child.stdout)) return { ...JSON.parse(line), stop };
  throw new Error('the server did not start');
}

/** Returns `{url, token, readToken, stop}`. */
export async function serve(t, project) {
  const [token, readToken] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
  const server = await start(t, project, [HOLDFAST, 'serve'], { HOLDFAST_TOKEN: token, HOLDFAST_READ_TOKEN: readToken });
  return { ...server, token, readToken };
}

/** Returns `{url, stop}`, where `url` is the link that signs in. */
export function ui(t, project, { byPerson = true } = {}) {
  return start(t, project, [...(byPerson ? ['python3', '-c', AT_A_TERMINAL] : []), HOLDFAST, 'ui', '--no-open']);
}
