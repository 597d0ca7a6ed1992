// A throw-away git repository with a throw-away home.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const HOLDFAST = process.env.HOLDFAST_BIN ?? fileURLToPath(new URL('../../../build/holdfast', import.meta.url));

export class Project {
  /** Commits `files` (path: content). Everything is removed when the test `t` ends. */
  constructor(t, files = {}) {
    const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'holdfast-clients-')));
    t.after(() => fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 }));
    this.root = path.join(base, 'my project');
    this.env = {
      PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`,
      HOME: path.join(base, 'home'),
      TMPDIR: path.join(base, 'tmp'),
      GIT_CONFIG_NOSYSTEM: '1',
    };
    for (const dir of [this.root, this.env.HOME, this.env.TMPDIR]) fs.mkdirSync(dir);
    this.git('init', '-q', '-b', 'main');
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    this.commit();
  }

  path(name) {
    return path.join(this.root, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  /** Returns the output, and throws unless the program exits 0. */
  run(program, ...args) {
    return execFileSync(program, args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  git(...args) {
    return this.run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args);
  }

  commit() {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', 'Change');
  }

  /** Runs a holdfast command, and returns its --json result. */
  holdfast(...args) {
    return JSON.parse(this.run(HOLDFAST, ...args, '--json'));
  }
}
