// Records demo/recordings/compaction.jsonl: the project's files, then each payload that the real
// client gave its hooks. Run it with node, after tests/clients/run has installed the client.
import fs from 'node:fs';
import { test } from 'node:test';
import { runClaude } from './rig/claude.mjs';
import { Project } from './rig/project.mjs';
import { bash, edit, fillContext, read, say } from './rig/turns.mjs';

const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PreCompact', 'PostCompact'];
const files = {
  '.gitignore': '__pycache__/\n.claude/\n',
  'billing/invoice.py': 'def total(amounts):\n    return round(sum(amounts), 1)\n',
  'test_invoice.py': `import unittest
from billing.invoice import total

class Totals(unittest.TestCase):
    def test_half_cent_rounds_up(self):
        self.assertEqual(total([0.125]), 0.13)
`,
};
const todos = (...statuses) => ({
  name: 'TodoWrite',
  input: {
    todos: ['Keep two decimals', 'Switch to Decimal with ROUND_HALF_UP', 'Add a line to the changelog']
      .map((content, i) => ({ content, activeForm: content, status: statuses[i] })),
  },
});

test('record', async (t) => {
  const project = new Project(t, files);
  const log = `${project.env.TMPDIR}/payloads`;
  const tap = [{ hooks: [{ type: 'command', command: `(cat; echo) >> '${log}'` }] }];
  project.write('.claude/settings.json', JSON.stringify({ hooks: Object.fromEntries(EVENTS.map((event) => [event, tap])) }));
  const invoice = project.path('billing/invoice.py');
  await runClaude(project, {
    prompt: 'Make invoice totals round half up. Do not change the signature of total(), because the mobile app calls it.',
    summary: 'The user and the assistant worked on a Python project. Some code was read and edited.',
    env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', CLAUDE_CODE_ENABLE_TASKS: '0' },
    turns: [
      read(invoice), todos('in_progress', 'pending', 'pending'), edit(invoice, ', 1)', ', 2)'), bash('python3 -m unittest'),
      todos('completed', 'in_progress', 'pending'), { ...fillContext(), input: { command: 'ls' } }, say('Going on.'),
    ],
  });
  const payloads = fs.readFileSync(log, 'utf8').split('\n').filter(Boolean)
    .map((line) => JSON.parse(line.replaceAll(project.root, '/project')))
    .map((payload) => ({ ...payload, transcript_path: undefined, scratchpad_dir: undefined, model: undefined }));
  fs.writeFileSync(new URL('../../demo/recordings/compaction.jsonl', import.meta.url),
    [{ files }, ...payloads].map((row) => `${JSON.stringify(row)}\n`).join(''));
});
