// A scripted mock of a model.
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { MESSAGES } from './apis.mjs';

/** As the `usage` of a tool call, this makes the client compact by itself. */
export const FULL_CONTEXT = { input_tokens: 990_000 };

const conversationOf = (request) => request.messages ?? request.input ?? request.contents;

/** All the text of a request's conversation. */
export function textOf(request) {
  const strings = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings));
  return strings(conversationOf(request)).join('\n');
}

/** The result of the last tool call in a request, as { text, isError }. */
export function lastResult(request) {
  const blocks = request.messages.flatMap((message) => message.content);
  const { content, is_error: isError = false } = blocks.findLast((block) => block.type === 'tool_result');
  return { text: typeof content === 'string' ? content : content.map((block) => block.text).join('\n'), isError };
}

/** What each client says when it asks the model to summarise the conversation. */
const SUMMARY_PROMPTS = [
  'Your task is to create a detailed summary',
  'Please create a detailed summary of the conversation',
  'Create a new anchored summary',
];

function isSummaryRequest(body) {
  const last = JSON.stringify(conversationOf(body).findLast((message) => message.role === 'user') ?? '');
  return SUMMARY_PROMPTS.some((words) => last.includes(words));
}

/**
 * Each turn is { text?, name?, input?, usage?, before? }; `name` and `input` make it a tool call.
 * `before(request)` runs before the reply is sent. `input` may be a function of the request.
 * In the result, `requests[i]` is the request that turn i answered.
 */
export function mockModel({ turns, summary, onError, api: { path, reply } = MESSAGES }) {
  const requests = [];
  const summaryRequests = [];
  async function handle(req, res) {
    if (!path.test(req.url.split('?')[0])) return res.writeHead(404).end();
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
