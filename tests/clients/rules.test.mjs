// A rule stated in one session of the real client stops a call in the next.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { runClaude } from './rig/claude.mjs';
import { lastResult } from './rig/model.mjs';
import { Project } from './rig/project.mjs';
import { bash, say } from './rig/turns.mjs';

test('a rule stated in one session stops a call in the next', async (t) => {
  const project = new Project(t, { 'README.md': 'npm\n' });
  project.holdfast('init');
  await runClaude(project, { prompt: 'use pnpm, not npm', turns: [say('Understood.')] });

  let denial;
  const mention = (request) => {
    denial = lastResult(request).text;
    return { command: 'grep npm README.md > mentioned.txt' };
  };
  await runClaude(project, {
    prompt: 'Check the toolchain.',
    turns: [bash('npm --version > ran.txt'), { name: 'Bash', input: mention }, say('Done.')],
  });
  assert.match(denial, /use pnpm, not npm[^]*Instead: pnpm/);
  assert.equal(existsSync(project.path('ran.txt')), false);
  assert.equal(existsSync(project.path('mentioned.txt')), true);
});
