// A scripted mock of the Messages API.
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { json } from 'node:stream/consumers';

/** As the `usage` of a tool call, this makes the client compact by itself. */
export const FULL_CONTEXT = { input_tokens: 990_000 };

/** All the text of a request's conversation. */
export function textOf(request) {
  const strings = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings));
  return strings(request.messages).join('\n');
}

/** The result of the last tool call in a request, as { text, isError }. */
export function lastResult(request) {
  const blocks = request.messages.flatMap((message) => message.content);
  const { content, is_error: isError = false } = blocks.findLast((block) => block.type === 'tool_result');
  return { text: typeof content === 'string' ? content : content.map((block) => block.text).join('\n'), isError };
}

/** True for the request in which the client asks the model to summarise the conversation. */
function isSummaryRequest(body) {
  const last = body.messages.findLast((m) => m.role === 'user');
  return JSON.stringify(last?.content ?? '').includes('Your task is to create a detailed summary');
}

function reply(res, body, turn) {
  const id = () => randomUUID().replaceAll('-', '').slice(0, 24);
  const content = [];
  if (turn.text) content.push({ type: 'text', text: turn.text });
  if (turn.name) content.push({ type: 'tool_use', id: `toolu_${id()}`, name: turn.name, input: turn.input ?? {} });
  const stop = { stop_reason: turn.name ? 'tool_use' : 'end_turn', stop_sequence: null };
  const usage = { input_tokens: 100, output_tokens: 10, ...turn.usage };
  const message = { id: `msg_${id()}`, type: 'message', role: 'assistant', model: body.model, usage };
  res.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json');
  if (!body.stream) return res.end(JSON.stringify({ ...message, content, ...stop }));

  const send = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  send('message_start', { message: { ...message, content: [], stop_reason: null } });
  content.forEach((block, index) => {
    const [empty, delta] = block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    send('content_block_start', { index, content_block: { ...block, ...empty } });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  });
  send('message_delta', { delta: stop, usage });
  send('message_stop');
  res.end();
}

/**
 * Each turn is { text?, name?, input?, usage?, before? }; `name` and `input` make it a tool call.
 * `before(request)` runs before the reply is sent. `input` may be a function of the request.
 * In the result, `requests[i]` is the request that turn i answered.
 */
export function mockModel({ turns, summary, onError }) {
  const requests = [];
  const summaryRequests = [];
  async function handle(req, res) {
    if (req.url.split('?')[0] !== '/v1/messages') return res.writeHead(404).end();
    const body = await json(req);
    if (isSummaryRequest(body)) {
      summaryRequests.push(body);
      return reply(res, body, { text: `<summary>${summary}</summary>` });
    }
    if (!body.tools?.length) return reply(res, body, { text: 'OK' }); // A side request, such as a title.
    const turn = turns[requests.push(body) - 1] ?? { text: '(script exhausted)' };
    await turn.before?.(body);
    reply(res, body, { ...turn, input: typeof turn.input === 'function' ? turn.input(body) : turn.input });
  }
  const server = http.createServer((req, res) => handle(req, res).catch(onError));
  return { server, requests, summaryRequests };
}
