// Rules, what they have stopped, and what they would have stopped.
/** @import { Rule, Verdict } from '../results.js' */
import { action, change, openPanel, submit } from '../actions.js';
import { call, caller } from '../api.js';
import { h } from '../dom.js';
import { count, moment, number, shortId } from '../format.js';
import { address, badge, card, empty, facts, form, heading, inPortions, loader, meta, originBadge, row, verdictBadge, when } from '../widgets.js';

const COUNTED_VERDICTS = 2000;
const SHOWN_VERDICTS = 10;

/** @param {Verdict} verdict */
export function verdictRow({ at, verdict, proposed, reason, source, outcome, next, session }) {
  const details = () => openPanel('A call that met a rule', [
    h('pre', 'block', proposed),
    facts([
      ['Verdict', verdictBadge(verdict)],
      ['The agent read', h('span', 'text', reason)],
      ['Source', h('code', {}, source)],
      ['Outcome', outcome],
      ['Next', next && h('code', {}, next)],
      ['When', moment(at)],
      ['Session', session && h('a', { href: address('sessions', { id: session }) }, shortId(session))],
    ]),
  ]);
  return row(details, h('code', 'text clamp', proposed), meta(verdictBadge(verdict), h('span', {}, outcome && `${outcome} · `, when(at))));
}

/** @param {string} rule An id, or a rule in words. */
async function replay(rule) {
  const { stopped, calls } = await call('rule test', { rule });
  return [
    h('p', 'notice', `It would have stopped ${number(stopped.length)} of ${count(calls, 'recorded call')}.`),
    stopped.length > 0 && h('div', 'list', ...inPortions(stopped.toReversed(), (hit) =>
      row(address('sessions', { id: hit.session }), h('code', 'text clamp', hit.call), meta(when(hit.at))), SHOWN_VERDICTS)),
  ];
}

/** @param {Rule} rule */
function ruleMeta(rule) {
  return meta(
    rule.state === 'active' ? verdictBadge(rule.verdict) : badge(rule.state),
    originBadge(rule.asserted_by),
    rule.stale && badge('stale', 'warn'),
    rule.scope !== 'project' && badge(rule.scope === 'user' ? 'user-wide' : rule.scope, 'info'),
    h('span', {}, rule.checks));
}

/** @param {string} id */
async function details(id) {
  const rule = await call('rule show', { id });
  const { denied, asked, warned, ran_anyway: ranAnyway } = rule.counts;
  const replayed = h('div');
  const isInForce = rule.state === 'active' && rule.asserted_by === 'user';
  return [
    h('p', 'text lead', rule.text),
    ruleMeta(rule),
    h('div', 'actions',
      !isInForce && caller.origin === 'user' && action('Enforce', () => change(() => call('rule confirm', { id }), 'The rule is yours now.'), 'primary'),
      h('button', { type: 'button', onclick: () => loader(replayed)(replay(id)) }, 'Replay'),
      rule.state === 'active' && action('Switch off', () => change(() => call('rule off', { id }), 'Switched off.'), 'danger')),
    replayed,
    facts([
      ['Hits', `${denied} denied, ${asked} asked, ${warned} warned, ${ranAnyway} ran anyway`],
      ['Your words', rule.quote && h('blockquote', 'text', rule.quote)],
      ['Instead', rule.instead],
      ['Learned', moment(rule.created_at)],
      ['Matcher', h('code', {}, JSON.stringify(rule.matcher))],
      ['Id', h('code', {}, rule.id)],
    ]),
    rule.verdicts.length > 0 && [h('h3', {}, 'Latest hits'), h('ul', 'plain', rule.verdicts.map(({ at, verdict, proposed, outcome }) =>
      h('li', {}, h('code', 'text', proposed), meta(verdictBadge(verdict), h('span', {}, outcome && `${outcome} · `, when(at))))))],
  ];
}

function trial() {
  const region = h('div');
  const load = loader(region);
  const field = h('input', { name: 'text', class: 'wide', required: true, placeholder: 'Never use --no-verify', 'aria-label': 'A rule in words' });
  const add = () => field.reportValidity() && change(() => call('rule add', { text: field.value }), 'The rule is added.');
  return card('Try a rule', h('p', 'muted', 'See what it would have stopped before you add it.'),
    form('filters', ({ text }) => load(replay(text)), field, submit('Replay'), action('Add', add)), region);
}

export async function view() {
  const [{ rules }, { verdicts, more }] = await Promise.all([
    call('rule list', { all: true }), call('audit', { only: 'verdicts', limit: COUNTED_VERDICTS })]);
  const hits = Map.groupBy(verdicts, (verdict) => verdict.source);
  const ruleRow = (/** @type {Rule} */ rule) => {
    const own = hits.get(rule.id)?.length ?? 0;
    return row(() => openPanel('Rule', details(rule.id)),
      h('span', 'split', h('span', 'text clamp', rule.text), h('span', 'muted', count(own, more ? 'recent hit' : 'hit'))), ruleMeta(rule));
  };
  const byState = rules.toSorted((a, b) => a.state.localeCompare(b.state));
  return [
    heading('Rules', 'Checked before each tool call.'),
    h('div', 'columns',
      h('div', 'stack', trial(), rules.length > 0
        ? h('div', 'list', ...inPortions(byState, ruleRow))
        : empty('No rules yet', 'Correct your agent in plain words, such as “use pnpm, not npm”, and that becomes a rule.')),
      card('Latest hits of rules and guards', verdicts.length > 0
        ? h('div', 'list flush', ...inPortions(verdicts, verdictRow, SHOWN_VERDICTS))
        : h('p', 'muted', 'None has had to object.'))),
  ];
}
