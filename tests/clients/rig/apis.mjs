// The model APIs that the clients speak. Each has the `path` of its requests, and a `reply` to one.
import { randomUUID } from 'node:crypto';

const id = () => randomUUID().replaceAll('-', '').slice(0, 24);

function replyMessages(res, body, turn) {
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

/** A turn whose `input` is a string calls a free-form tool. */
function replyResponses(res, body, turn) {
  const call = { call_id: `call_${id()}`, name: turn.name, namespace: turn.namespace };
  let item = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: turn.text }] };
  if (typeof turn.input === 'string') item = { type: 'custom_tool_call', ...call, input: turn.input };
  else if (turn.name) item = { type: 'function_call', ...call, arguments: JSON.stringify(turn.input ?? {}) };
  const tokens = turn.usage?.input_tokens ?? 100;
  const response = { id: `resp_${id()}`, usage: { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 } };
  const send = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  res.setHeader('content-type', 'text/event-stream');
  send('response.created', { response });
  send('response.output_item.done', { item });
  send('response.completed', { response });
  res.end();
}

function replyGemini(res, body, turn) {
  const part = turn.name ? { functionCall: { name: turn.name, args: turn.input ?? {} } } : { text: turn.text };
  const tokens = turn.usage?.input_tokens ?? 100;
  const answer = JSON.stringify({
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10 },
  });
  const streams = res.req.url.includes('alt=sse');
  res.setHeader('content-type', streams ? 'text/event-stream' : 'application/json');
  res.end(streams ? `data: ${answer}\n\n` : answer);
}

export const MESSAGES = { path: /^\/v1\/messages$/, reply: replyMessages };
export const RESPONSES = { path: /^\/v1\/responses$/, reply: replyResponses };
export const GEMINI = { path: /:(streamG|g)enerateContent$/, reply: replyGemini };
