// A small project with a past, for the page to show. Commands are only text in hook payloads.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fs from 'node:fs';
import { HOLDFAST, Project } from './project.mjs';

const HOUR_MS = 3600e3;

const BILLING = `from shop.tax import tax_rate


def subtotal(order):
    return sum(line.price * line.quantity for line in order.lines)


def discount(order):
    return order.coupon.amount if order.coupon else 0


def total(order):
    net = subtotal(order) - discount(order)
    gross = net * (1 + tax_rate(order.country))
    return round(gross, 2)
`;

const FILES = {
  'shop/billing.py': BILLING,
  'shop/tax.py': 'RATES = {"DE": 0.19, "FR": 0.2}\n\n\ndef tax_rate(country):\n    return RATES.get(country, 0)\n',
  'shop/checkout.py': 'from shop.billing import total\n\n\ndef charge(order, gateway):\n    return gateway.pay(total(order))\n\n\ndef refund(order, gateway):\n    return gateway.pay(-total(order))\n',
  'shop/invoice.py': 'from shop.billing import total\n\n\ndef render_invoice(order):\n    return f"Total: {total(order)}"\n',
  'TASKS.md': '# Tasks\n\n- [ ] Retry failed webhooks with backoff\n- [ ] Add VAT numbers to invoices\n- [ ] Support partial refunds\n- [ ] Move tax rates into the database\n- [x] Validate coupon codes\n- [x] Log every charge\n',
};

/** Sends Claude Code's payloads, a minute apart. */
export function sessionIn(project, id, hoursAgo) {
  let now = Date.now() - hoursAgo * HOUR_MS;
  let calls = 0;
  const send = (event, fields = {}) => execFileSync(HOLDFAST, ['hook'], {
    env: { ...project.env, HOLDFAST_NOW: new Date((now += 60e3)).toISOString() },
    input: JSON.stringify({ session_id: id, cwd: project.root, hook_event_name: event, ...fields }),
    encoding: 'utf8',
  });
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: `toolu_${id}_${++calls}` });
  send('SessionStart', { source: 'startup' });
  return {
    send,
    prompt: (prompt) => send('UserPromptSubmit', { prompt }),
    tries: (command) => send('PreToolUse', bash(command)),
    ran: (command, error) => (error ? send('PostToolUseFailure', { ...bash(command), error }) : send('PostToolUse', { ...bash(command), tool_response: { stdout: '' } })),
    stop: (words) => send('Stop', { last_assistant_message: words }),
    compact(summary) {
      send('PreCompact', { trigger: 'auto' });
      send('SessionStart', { source: 'compact' });
      send('PostCompact', { trigger: 'auto', compact_summary: summary });
    },
  };
}

function recordSessions(project) {
  const first = sessionIn(project, '4f1c9a2e-first', 50);
  first.prompt('Validate coupon codes at checkout. We decided to store money as integer cents.');
  first.ran('npm install stripe');
  first.prompt('Use pnpm, not npm.');
  first.ran('git commit --amend -m "Validate coupons"');
  first.prompt('Never edit files in migrations/.');
  first.stop('Coupon codes are validated now.');
  first.send('SessionEnd', { reason: 'other' });

  const second = sessionIn(project, 'b83d07c5-second', 1);
  second.prompt('Support partial refunds. Keep the public API unchanged.');
  second.tries('npm install decimal.js');
  second.ran('pnpm add decimal.js');
  second.ran('pytest tests/test_refunds.py', 'Exit code 1\nFAILED test_partial_refund - AssertionError: 1190 != 1191');
  second.prompt('We decided to refund tax in proportion to the amount.');
  second.compact('The user wants to support partial refunds and keep the public API unchanged.');
  second.tries('git push --force origin main');
  second.stop('One refund test still fails on rounding.');
}

/** Three weeks in which only the oldest day used a model without a price. */
function writeTranscript(project) {
  const lines = Array.from({ length: 21 }, (_, daysAgo) => {
    const size = 1 + ((daysAgo * 7) % 11);
    const model = daysAgo === 20 ? 'local-model' : ['claude-sonnet-4-5', 'claude-haiku-4-5'][daysAgo % 2];
    const usage = { input_tokens: 9000 * size, output_tokens: 21000 * size, cache_creation_input_tokens: 40000 * size, cache_read_input_tokens: 310000 * size };
    const timestamp = new Date(Date.now() - daysAgo * 24 * HOUR_MS).toISOString();
    return `${JSON.stringify({ type: 'assistant', requestId: `req_${daysAgo}`, timestamp, cwd: project.root, message: { id: `msg_${daysAgo}`, model, usage } })}\n`;
  });
  project.write('../home/.claude/projects/shop/4f1c9a2e.jsonl', lines.join(''));
}

export function sampleProject(t) {
  const project = new Project(t, FILES);
  const root = path.join(path.dirname(project.root), 'shop');
  fs.renameSync(project.root, root);
  project.root = root;
  project.write('../home/.config/holdfast/config.ini', '[hook]\ndeadline_ms = 60000\n'); // For a busy machine.
  writeTranscript(project);
  recordSessions(project);
  const remember = (...args) => project.holdfast('remember', ...args);
  remember('The staging database runs PostgreSQL 15', '--topic', 'database');
  remember('The staging database runs PostgreSQL 16', '--topic', 'database', '--strategy', 'manual');
  remember('Webhook signatures are checked before the body is parsed', '--kind', 'pattern', '--topic', 'payments');
  remember('The payment sandbox rejects amounts above 5,000 euros', '--topic', 'payments');
  remember('An order total is rounded once, after tax', '--about', 'shop/billing.py:total', '--topic', 'payments');
  project.write('shop/billing.py', BILLING.replace('net = subtotal(order) - discount(order)', 'net = round(subtotal(order) - discount(order), 2)'));
  const tasks = project.holdfast('task', 'list').tasks;
  project.holdfast('task', 'start', tasks[2].id);
  project.holdfast('task', 'block', tasks[3].id, 'waits for the schema review');
  return project;
}
