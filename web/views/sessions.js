// Sessions, and one session's timeline with its briefs and compactions.
/** @import { Entry, Receipt, Session, Verdict } from '../results.js' */
import { call } from '../api.js';
import { h } from '../dom.js';
import { clock, count, moment, number, shortId } from '../format.js';
import { address, badge, empty, heading, inPortions, meta, row, verdictBadge, when } from '../widgets.js';

const SESSIONS = 100;
const MOST = 1000;
const EVENTS = 200;
const CODE_KINDS = ['command', 'read', 'edit', 'background'];
const SPOKEN_KINDS = ['prompt', 'answer', 'feedback', 'checkpoint'];
const BOOKKEEPING_KINDS = ['todos', 'own-call', 'verdict', 'open-verdict'];

/** @type {Record<string, string>} */
const LABELS = { prompt: 'you', checkpoint: 'agent', command: 'ran', edit: 'edited' };

/** @param {Session} session */
const titleOf = ({ summary, id }) => summary?.split('\n')[0].replace(/^\w+: /, '') || `Session ${shortId(id)}`;

/** @param {Session} session */
function sessionMeta({ state, host, branch, turns, last_at: last }) {
  return meta(badge(state, state === 'active' ? 'good' : ''),
    h('span', {}, [host, branch, count(turns, 'turn')].filter(Boolean).join(' · '), ' · ', when(last)));
}

/** @param {Session} session */
export function sessionRow(session) {
  return row(address('sessions', { id: session.id }), h('span', 'text clamp', titleOf(session)), sessionMeta(session));
}

/** @param {string} at @param {string} label @param {string} className @param {HTMLElement} body */
function timelineRow(at, label, className, body) {
  return h('div', `event ${className}`, h('time', { datetime: at, title: moment(at) }, clock(at)), h('b', {}, label), body);
}

/** @param {Entry} entry */
function entryLine({ at, kind, subject, detail, status, agent }) {
  const hasFailed = kind === 'command' && status !== 0;
  const shownDetail = (hasFailed || kind === 'answer') && detail;
  return timelineRow(at, hasFailed ? 'failed' : (LABELS[kind] ?? kind), `${SPOKEN_KINDS.includes(kind) ? 'spoken' : ''} ${hasFailed ? 'failed' : ''}`,
    h('div', {}, agent && badge('subagent'), h(CODE_KINDS.includes(kind) ? 'code' : 'span', 'text', subject),
      shownDetail && h('pre', 'block', shownDetail)));
}

/** @param {Verdict} judged */
function verdictLine({ at, verdict, proposed }) {
  return timelineRow(at, verdict === 'warn' ? 'warned' : 'stopped', 'failed', h('div', {}, verdictBadge(verdict), h('code', 'text', proposed)));
}

/** @param {string} title @param {string[]} items @param {string} className */
function fate(title, items, className) {
  return h('div', className, h('h3', {}, `${title} (${items.length})`),
    items.length > 0 ? h('ul', {}, items.map((item) => h('li', 'text', item))) : h('p', 'muted', 'Nothing.'));
}

/** @param {Receipt} receipt */
function receiptLine(receipt) {
  const { kept = [], restored = [], left_out: leftOut = [], trigger, tokens_before: before, tokens_after: after = 0 } = receipt;
  const brief = h('details', {}, h('summary', 'stop', `The exact brief, about ${count(receipt.brief_tokens, 'token')}`), h('pre', 'block', receipt.text));
  if (!trigger) return timelineRow(receipt.at, 'brief', '', brief);
  const tokens = `${before ? `${number(before)} tokens to ` : ''}${receipt.tokens_after_estimated ? 'about ' : ''}${number(after)}${before ? '' : ' tokens after'}`;
  return timelineRow(receipt.at, 'compacted', 'compaction', h('section', 'card',
    h('h2', {}, 'Compaction', h('span', 'muted', `${trigger} · ${tokens}`)),
    h('div', 'sides', fate('Kept by the summary', kept, 'kept'), fate('Restored by holdfast', restored, 'restored')),
    leftOut.length > 0 && h('details', {}, h('summary', {}, `${count(leftOut.length, 'item')} did not fit`), h('ul', {}, leftOut.map((item) => h('li', 'text', item)))),
    brief));
}

/** @param {Receipt | Entry | Verdict} item */
function timelineItem(item) {
  if ('text' in item) return receiptLine(item);
  return 'verdict' in item ? verdictLine(item) : entryLine(item);
}

/** @param {string} id */
async function timeline(id) {
  const [session, { receipts }, { verdicts }] = await Promise.all([
    call('session show', { session: id }),
    call('receipts', { session: id, limit: MOST }),
    call('audit', { session: id, only: 'verdicts', limit: MOST }),
  ]);
  const isCompacted = receipts.some((receipt) => receipt.trigger);
  const entries = session.events.filter(({ kind }) => !BOOKKEEPING_KINDS.includes(kind) && !(isCompacted && kind === 'compact'));
  const moments = [...receipts.toReversed(), ...entries, ...verdicts.toReversed()].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return [
    h('a', { href: address('sessions'), class: 'back' }, '← All sessions'),
    heading(titleOf(session), sessionMeta(session)),
    moments.length > 0
      ? h('div', 'timeline', ...inPortions(moments, timelineItem, EVENTS))
      : empty('No events', 'Nothing happened in this session, or its journal has expired.'),
  ];
}

/** @param {URLSearchParams} params */
export async function view(params) {
  const id = params.get('id');
  if (id) return timeline(id);
  const limit = Number(params.get('limit')) || SESSIONS;
  const { sessions } = await call('sessions', { limit });
  return [
    heading('Sessions', 'What happened, and what survived each compaction.'),
    sessions.length > 0
      ? h('div', 'list', sessions.map(sessionRow),
        sessions.length === limit && h('a', { class: 'more', href: address('sessions', { limit: String(2 * limit) }) }, 'Show more'))
      : empty('No sessions yet', 'Set up your agent, and each of its sessions is recorded.', 'holdfast init'),
  ];
}
