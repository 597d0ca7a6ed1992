// The official MCP conformance suite against `holdfast serve`.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { Project } from './rig/project.mjs';
import { serve } from './rig/server.mjs';

const SUITE = fileURLToPath(new URL('node_modules/@modelcontextprotocol/conformance/dist/index.js', import.meta.url));
// The suite needs a newer Node than Debian's.
const NODE = fileURLToPath(new URL('node_modules/node/bin/node', import.meta.url));

// Each scenario for what holdfast declares (tools, and nothing else), with the checks in it that
// need the suite's own diagnostic tools or a feature that is not declared. The tools/call
// scenarios all need such tools, so http.test.mjs has real clients make calls.
const SCENARIOS = {
  'server-initialize': [],
  ping: [],
  'tools-list': [],
  'dns-rebinding-protection': [],
  'http-header-validation': [],
  'input-required-result-unsupported-methods': [],
  'server-stateless': [
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
  ],
  caching: [
    'sep-2549-prompts-list-caching-hints',
    'sep-2549-resources-list-caching-hints',
    'sep-2549-resources-templates-list-caching-hints',
  ],
};

/** The suite cannot send a token, so this adds it, and changes nothing else. */
async function proxyTo(t, { url, token }) {
  const proxy = http.createServer((request, response) => {
    const headers = [...request.rawHeaders, 'Authorization', `Bearer ${token}`];
    request.pipe(http.request(`${url}/mcp`, { method: request.method, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers);
      reply.pipe(response);
    }));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close());
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

async function checksOf(project, url, scenario) {
  const results = path.join(project.env.TMPDIR, scenario);
  const args = [SUITE, 'server', '--url', url, '--scenario', scenario, '-o', results];
  const errors = await new Promise((resolve) => execFile(NODE, args, { env: project.env }, (_, __, stderr) => resolve(stderr)));
  assert.ok(fs.existsSync(results), errors);
  return JSON.parse(fs.readFileSync(path.join(results, fs.readdirSync(results)[0], 'checks.json')));
}

test('the conformance suite passes for the declared features', async (t) => {
  const project = new Project(t);
  const url = await proxyTo(t, await serve(t, project));
  for (const [scenario, inapplicable] of Object.entries(SCENARIOS)) {
    const checks = await checksOf(project, url, scenario);
    const faults = checks.filter(({ id, status }) => ['FAILURE', 'WARNING'].includes(status) && !inapplicable.includes(id));
    const passed = checks.filter(({ status }) => status === 'SUCCESS').length;
    assert.deepEqual(faults.map(({ id, errorMessage }) => `${id}: ${errorMessage}`), [], scenario);
    assert.ok(passed > 0, scenario);
    t.diagnostic(`${scenario}: ${passed} passed`);
  }
});
