// Finding a symbol, and its neighbourhood as a graph: callers to the left, callees to the right.
/** @import { Definition, Results } from '../results.js' */
import { submit } from '../actions.js';
import { call, caller } from '../api.js';
import { h, svg } from '../dom.js';
import { count } from '../format.js';
import { Graph, layout } from '../vendor/dagre.js';
import { address, badge, card, empty, form, heading, meta, row, select } from '../widgets.js';

const LISTED = 100;
const NODES = 40;
const NODE_HEIGHT = 44;
const LABEL_CHARACTERS = 32;
// Of the two monospaced fonts in a node.
const NAME_CHARACTER_WIDTH = 7.6;
const PLACE_CHARACTER_WIDTH = 6.4;
const PADDING = 11;

/** @typedef {Results['code fragment']} Fragment */
/** @typedef {{x: number, y: number}} Point */

/** @param {Definition} symbol @param {string} hops */
const linkTo = ({ path, qualified }, hops) => address('code', { name: qualified ? `${path}:${qualified}` : path, hops });

/** @param {string} text */
const tail = (text) => (text.length > LABEL_CHARACTERS ? `…${text.slice(1 - LABEL_CHARACTERS)}` : text);

/** @param {Definition} symbol */
function labelsOf({ qualified, path, line }) {
  const name = tail(qualified ?? 'top level');
  const place = tail(`${path}:${line}`);
  return { name, place, width: 2 * PADDING + Math.max(name.length * NAME_CHARACTER_WIDTH, place.length * PLACE_CHARACTER_WIDTH) };
}

/** A path that rounds the corners of `points`. @param {Point[]} points */
function curve(points) {
  const [first, ...rest] = points;
  const steps = rest.map(({ x, y }, index) => {
    const next = rest[index + 1];
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return `M${first.x},${first.y}${steps.join('')}`;
}

/** @param {Fragment['nodes'][number]} node @param {Point} centre @param {string} hops */
function drawNode(node, { x, y }, hops) {
  const { name, place, width } = labelsOf(node);
  return svg('a', { href: linkTo(node, hops), class: node.hops === 0 && 'centre', transform: `translate(${x - width / 2} ${y - NODE_HEIGHT / 2})` },
    svg('title', {}, `${node.kind} ${node.qualified ?? node.path}`, node.why && ` (not followed: ${node.why})`),
    svg('rect', { width, height: NODE_HEIGHT, rx: 7 }),
    svg('text', { x: PADDING, y: 19 }, name),
    svg('text', { x: PADDING, y: 34 }, place));
}

/** @param {Fragment} fragment @param {string} hops */
function drawGraph({ nodes, edges }, hops) {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 48, marginx: 8, marginy: 12 });
  for (const node of nodes) graph.setNode(`${node.id}`, { width: labelsOf(node).width, height: NODE_HEIGHT });
  for (const { from, to } of edges) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);
  const { width = 1, height = 1 } = graph.graph();
  const picture = svg('svg', { width, height, role: 'group', 'aria-label': 'The call graph' },
    svg('marker', { id: 'arrow', viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 7, markerHeight: 7, orient: 'auto' },
      svg('path', { d: 'M0,0L8,4L0,8z' })),
    edges.map(({ from, to, kind, certainty }) => svg('path',
      { class: `edge ${certainty}`, d: curve(graph.edge(`${from}`, `${to}`).points), 'marker-end': 'url(#arrow)' },
      svg('title', {}, `${certainty} ${kind}`))),
    nodes.map((node) => drawNode(node, graph.node(`${node.id}`), hops)));
  const frame = h('div', 'graph', picture);
  const start = graph.node(`${nodes[0].id}`);
  new ResizeObserver(() => frame.scrollTo(
    (start.x / width) * frame.scrollWidth - frame.clientWidth / 2,
    (start.y / height) * frame.scrollHeight - frame.clientHeight / 2)).observe(frame);
  return frame;
}

/** @param {string} name @param {string} hops */
async function neighbourhood(name, hops) {
  const fragment = await call('code fragment', { name, hops: hops || 1, nodes: NODES, guesses: true });
  const { symbols: [symbol] } = await call('code show', { name, limit: 1 });
  const isCut = fragment.nodes.length >= NODES;
  return [
    card([symbol.qualified, h('span', 'muted', `${count(fragment.nodes.length - 1, 'neighbour')}${isCut ? ', and more that do not fit' : ''}`)],
      drawGraph(fragment, hops),
      h('p', 'muted', 'Callers are to the left and callees to the right. A dashed line is a guess.')),
    card(h('code', 'text', `${symbol.path}:${symbol.line}`), h('pre', { class: 'block source', tabindex: 0 }, symbol.code)),
  ];
}

/** @param {Definition[]} symbols @param {string} hops */
function choices(symbols, hops) {
  if (symbols.length === 0) return empty('No such symbol', 'Give a function, a type, Type.member, or a file or folder of the project.');
  return h('div', 'list', symbols.map((symbol) => row(linkTo(symbol, hops),
    h('code', 'text', symbol.qualified), meta(badge(symbol.kind), h('span', {}, `${symbol.path}:${symbol.line}`)))));
}

/** @param {string} name @param {string} hops */
async function lookUp(name, hops) {
  if (!name) return empty('Name a symbol', 'Give a function, a type or Type.member for its graph. A file or folder lists its symbols; a dot is the whole project.');
  const found = await call('code find', { name, limit: LISTED });
  const places = new Set(found.symbols.map((symbol) => linkTo(symbol, hops)));
  if (found.is_exact && places.size === 1) return neighbourhood(name, hops);
  const outline = found.is_exact ? null : await call('code outline', { name, limit: LISTED }).catch(() => null);
  return choices((outline ?? found).symbols.filter((symbol) => symbol.qualified), hops);
}

/** @param {URLSearchParams} params */
export async function view(params) {
  const name = params.get('name')?.trim() ?? '';
  const hops = params.get('hops') ?? '';
  const title = heading('Code', 'What calls a symbol, and what it calls.');
  if (caller.read_only) return [title, empty('This view needs the read-write token', 'A question about code refreshes the index, which this token may not do.')];
  const depth = select('hops', 'How far', [['', '1 step'], ['2', '2 steps'], ['3', '3 steps']], hops);
  depth.addEventListener('change', () => depth.form?.requestSubmit());
  return [
    title,
    form('filters', (values) => (location.hash = address('code', values)),
      h('input', { type: 'search', name: 'name', value: name, placeholder: 'A symbol, file or folder', 'aria-label': 'A symbol, file or folder' }),
      depth, submit('Find')),
    ...[await lookUp(name, hops)].flat(),
  ];
}
