// The gate in the real Claude Code: a callee changes mid-run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runClaude } from './rig/claude.mjs';
import { lastResult } from './rig/model.mjs';
import { Project } from './rig/project.mjs';
import { bash, edit, read, say } from './rig/turns.mjs';

const FILES = {
  'billing.py': 'def charge(dollars):\n    return round(dollars * 100)\n',
  'cart.py': 'from billing import charge\n\n\ndef checkout(cart):\n    return charge(cart.dollars)\n',
};

function start(t) {
  const project = new Project(t, FILES);
  project.holdfast('init');
  const reads = [read(project.path('billing.py')), read(project.path('cart.py'))];
  return { project, reads, pass: (amount) => edit(project.path('cart.py'), 'cart.dollars', amount) };
}

test('the edit is stopped with the diff, and the corrected one goes through', async (t) => {
  const { project, reads, pass } = start(t);
  const colleague = () => project.write('billing.py', 'def charge(cents):\n    return cents\n');
  const { requests } = await runClaude(project, {
    prompt: 'Add shipping.',
    turns: [...reads, { ...pass('cart.dollars + 4.99'), before: colleague }, pass('cart.cents + 499'), say('Done.')],
  });
  const stopped = lastResult(requests[3]);
  assert.equal(stopped.isError, true, stopped.text);
  assert.match(stopped.text, /reread billing\.py:1-2[^]*\+ def charge\(cents\):/);
  assert.equal(lastResult(requests[4]).isError, false);
  assert.match(project.read('cart.py'), /charge\(cart\.cents \+ 499\)/);
});

test('a change that the agent made through the shell stops nothing', async (t) => {
  const { project, reads, pass } = start(t);
  await runClaude(project, {
    prompt: 'Use mills.',
    turns: [...reads, bash('ls b*.py | xargs sed -i s/100/1000/'), pass('cart.mills'), say('Done.')],
  });
  assert.match(project.read('billing.py'), /1000/);
  assert.match(project.read('cart.py'), /cart\.mills/);
});
