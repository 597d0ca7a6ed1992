// One memory: as a line of a list, and in full with what can be done to it.
/** @import { Found, Memory, Results } from '../results.js' */
import { action, change, openPanel, submit } from '../actions.js';
import { call, caller } from '../api.js';
import { h } from '../dom.js';
import { count, moment, shortId } from '../format.js';
import { address, badge, facts, form, later, meta, originBadge, row, select, when } from '../widgets.js';

export const KINDS = ['fact', 'decision', 'preference', 'pattern', 'correction', 'fix', 'note'];

/** @param {Found} memory */
export function memoryMeta(memory) {
  return meta(
    originBadge(memory.asserted_by),
    !memory.confirmed && badge('unconfirmed'),
    memory.stale && badge('stale', 'warn'),
    memory.pinned && badge('pinned', 'info'),
    memory.scope === 'user' && badge('user-wide', 'info'),
    memory.state && memory.state !== 'active' && badge(memory.state, 'bad'),
    h('span', {}, `${memory.kind} · ${memory.topic} · `, when(memory.valid_from)));
}

/** @param {Found} memory */
export function memoryRow(memory) {
  return row(() => openMemory(memory.id), h('span', 'text clamp', memory.text), memoryMeta(memory));
}

/** @param {Memory} [memory] Absent for a new one. */
export function openEditor(memory) {
  const save = (/** @type {object} */ values) => change(
    () => (memory ? call('edit', { id: memory.id, ...values }) : call('remember', values)), 'Saved.');
  openPanel(memory ? 'Edit the memory' : 'A new memory', form('stack', save,
    h('label', {}, 'Statement', Object.assign(h('textarea', { name: 'text', rows: 6, required: true }), { value: memory?.text ?? '' })),
    h('label', {}, 'Kind', select('kind', 'Kind', KINDS.map((kind) => [kind]), memory?.kind ?? null)),
    h('label', {}, 'Topic', h('input', { name: 'topic', value: memory?.topic, placeholder: 'Chosen from its words' })),
    memory && h('p', 'muted', 'The old wording stays in the history.'),
    h('div', 'actions', submit('Save'))));
}

/** @param {Memory} memory */
export function memoryActions(memory) {
  const { id } = memory;
  const undo = () => call('undo', { id });
  if (memory.state !== 'active') return null;
  return h('div', 'actions',
    caller.origin === 'user' && action(memory.stale ? 'Still true' : 'Confirm', () => change(() => call('confirm', { id }), 'Confirmed.'), 'primary'),
    action('Edit', () => openEditor(memory)),
    action(memory.pinned ? 'Unpin' : 'Pin', () => change(() => call(memory.pinned ? 'unpin' : 'pin', { id }), memory.pinned ? 'Unpinned.' : 'Pinned.')),
    action('Forget', () => change(() => call('forget', { id }), 'Forgotten.', undo), 'danger'));
}

/** @param {Results['page changes']['changes'][number]} changed */
function diff({ path, symbol, commit, exact, diff: text }) {
  /** @type {Record<string, 'ins' | 'del' | undefined>} */
  const tags = { '+': 'ins', '-': 'del' };
  return h('figure', 'diff',
    h('figcaption', {}, h('code', {}, symbol ? `${path}:${symbol}` : path),
      h('span', {}, exact ? `since ${commit}` : `since ${commit}, the nearest commit`)),
    h('pre', { tabindex: 0 }, h('code', {}, text.trimEnd().split('\n').map((line) => h(tags[line[0]] ?? 'span', {}, line)))));
}

/** Why a memory is stale, with the change to its code. @param {string} id */
export function codeChanges(id) {
  return later(call('page changes', { id }).then(({ stale_reason: reason, changes }) => [
    reason && h('p', 'notice warn', reason),
    changes.map(diff),
    changes.length === 0 && h('p', 'muted', 'Git has no earlier version to compare with.'),
  ]));
}

/** @param {Memory['evidence'][number]} piece */
function evidence({ at, asserted_by: origin, how, quote, session }) {
  return h('li', {}, meta(originBadge(origin), h('span', {}, `${how} · ${moment(at)}`),
    session && h('a', { href: address('sessions', { id: session }) }, `session ${shortId(session)}`)),
  quote && h('blockquote', 'text', quote));
}

/** @param {string} id */
async function details(id) {
  const [memory, history] = await Promise.all([call('why', { id }), call('history', { id })]);
  const lines = (/** @type {string[]} */ texts) => texts.map((text) => h('div', {}, text));
  return [
    h('p', 'text lead', memory.text),
    memoryMeta(memory),
    memoryActions(memory),
    memory.stale && codeChanges(id),
    facts([
      ['Valid', memory.valid_to ? `${moment(memory.valid_from)} to ${moment(memory.valid_to)}` : `since ${moment(memory.valid_from)}`],
      ['Confidence', `${Math.round(memory.confidence * 100)}%, from ${count(memory.sources, 'source')}`],
      ['About', memory.about.map((place) => h('div', {}, h('code', {}, place)))],
      ['Reasons', lines(memory.reasons)],
      ['Rejected', lines(memory.rejected)],
      ['Expires', memory.expires_at && moment(memory.expires_at)],
      ['Id', h('code', {}, memory.id)],
    ]),
    memory.conflicts.length > 0 && [h('h3', {}, 'In conflict with'), h('div', 'list', memory.conflicts.map(memoryRow))],
    memory.evidence.length > 0 && [h('h3', {}, 'Origin'), h('ul', 'plain', memory.evidence.map(evidence))],
    history.items.length > 1 && [h('h3', {}, 'Versions'), h('div', 'list', history.items.toReversed().map(memoryRow))],
    history.changes.length > 0 && [h('h3', {}, 'History'), h('ul', 'plain', history.changes.toReversed().map(({ at, by, action: what }) =>
      h('li', {}, meta(originBadge(by), h('span', {}, `${what.replace('memory.', '')} · ${moment(at)}`)))))],
  ];
}

/** @param {string} id */
function openMemory(id) {
  openPanel('Memory', details(id));
}
