// Tokens and estimated cost.
/** @import { Total } from '../results.js' */
import { call } from '../api.js';
import { dailyChart } from '../chart.js';
import { h } from '../dom.js';
import { compact, count, dollars, shortId } from '../format.js';
import { address, bars, card, empty, form, heading, select, tile } from '../widgets.js';

const DAY_MS = 86400e3;
const USUAL_DAYS = '30';
const PERIODS = [['7', '7 days'], [USUAL_DAYS, '30 days'], ['90', '90 days'], ['365', 'A year']];
const SCOPES = [['', 'This project'], ['all', 'All projects']];
const BREAKDOWN_ROWS = 6;

/** @type {[label: string, field: `${'input' | 'output' | 'cache_read' | 'cache_write'}_tokens`, colour: string][]} */
const TOKEN_KINDS = [
  ['Output', 'output_tokens', '--chart-1'],
  ['Input', 'input_tokens', '--chart-2'],
  ['Cache write', 'cache_write_tokens', '--chart-3'],
  ['Cache read', 'cache_read_tokens', '--chart-4'],
];

/** @type {Record<string, (key: string) => string>} */
const BREAKDOWNS = {
  model: String,
  effort: String,
  subagent: String,
  session: shortId,
  project: (path) => path.split('/').at(-1) || path,
};

/** A model without a price is never shown as free. @param {Total} total */
const costOf = ({ cost_usd: cost, unpriced_tokens: unpriced }) => (cost === null ? 'unpriced' : `${dollars(cost)}${unpriced ? '+' : ''}`);

/** The last `length` days by the user's clock, each YYYY-MM-DD. @param {number} length */
function lastDays(length) {
  const today = Date.now() - new Date().getTimezoneOffset() * 60e3;
  return Array.from({ length }, (_, day) => new Date(today - (length - 1 - day) * DAY_MS).toISOString().slice(0, 10));
}

/** @param {string[]} period @param {Total[]} rows */
function charts(period, rows) {
  const byDay = new Map(rows.map((row) => [row.key, row]));
  const dates = [...new Set([...period, ...byDay.keys()])].sort();
  const daily = (/** @type {'cost_usd' | typeof TOKEN_KINDS[number][1]} */ field) => dates.map((date) => byDay.get(date)?.[field] ?? 0);
  const costs = [{ label: 'Priced models', colour: '--accent', values: daily('cost_usd') }];
  const tokens = TOKEN_KINDS.map(([label, field, colour]) => ({ label, colour, values: daily(field) }));
  return [
    rows.some((row) => row.cost_usd !== null) && card('Cost by day', dailyChart('Cost by day', dates, costs, dollars)),
    card('Tokens by day', dailyChart('Tokens by day', dates, tokens, compact)),
  ];
}

/** @param {string} name @param {Total[]} rows */
function breakdown(name, rows) {
  return card(`Cost by ${name}`, bars(rows.slice(0, BREAKDOWN_ROWS).map((row) =>
    ({ label: BREAKDOWNS[name](row.key), value: row.cost_usd ?? 0, text: costOf(row) }))));
}

/** @param {URLSearchParams} params */
export async function view(params) {
  const [days] = PERIODS.find(([value]) => value === params.get('days')) ?? [USUAL_DAYS];
  const here = params.get('scope') !== 'all';
  const period = lastDays(Number(days));
  const usage = await call('usage', { since: period[0], here });
  const filters = form('filters', (values) => (location.hash = address('usage', values)),
    select('scope', 'Scope', SCOPES, params.get('scope')), select('days', 'Period', PERIODS, days));
  filters.addEventListener('change', () => filters.requestSubmit());
  const title = heading('Usage', `Costs are estimates, at the prices of ${usage.prices_date}.`, filters);
  if (usage.requests === 0) return [title, empty('No usage in this period', 'It is counted from Claude Code’s transcripts on this machine. Try a longer period, or all projects.')];
  const prompted = usage.total_tokens - usage.output_tokens;
  return [
    title,
    usage.unpriced_models.length > 0 && h('p', 'notice warn', `No price is known for ${usage.unpriced_models.join(', ')}, so the cost leaves out ${compact(usage.unpriced_tokens)} tokens.`),
    h('div', 'tiles',
      tile('Cost', costOf(usage), `on ${count(usage.by.day.length, 'active day')}`),
      tile('Tokens', compact(usage.total_tokens), `${compact(usage.output_tokens)} of output`),
      tile('Requests', compact(usage.requests), `in ${count(usage.by.session.length, 'session')}`),
      tile('From the cache', `${Math.round((100 * usage.cache_read_tokens) / (prompted || 1))}%`, 'of all input')),
    charts(period, usage.by.day),
    h('div', 'breakdowns', Object.keys(BREAKDOWNS).filter((name) => !(here && name === 'project')).map((name) => breakdown(name, usage.by[name]))),
  ];
}
