// Real clients that reach holdfast only over HTTP.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { installed, runClient } from './rig/client.mjs';
import { HOLDFAST, Project } from './rig/project.mjs';
import { serve } from './rig/server.mjs';
import { mcp, say, write } from './rig/turns.mjs';

for (const [mode, revision] of [['auto', '2026-07-28'], ['legacy', '2025-11-25']]) {
  test(`the official client remembers, recalls and is told of a mistake, in ${revision}`, async (t) => {
    const { url, token } = await serve(t, new Project(t));
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    await client.callTool({ name: 'remember', arguments: { text: 'The ledger listens on port 7040' } });
    assert.match((await client.callTool({ name: 'recall', arguments: { query: 'ledger' } })).content[0].text, /7040/);
    assert.equal((await client.callTool({ name: 'remember', arguments: {} })).isError, true);
    await client.close();
  });
}

// The server has to start inside the client's network namespace. The rest is as in docs/http.md.
const SERVE_AND_RUN = `set -e
  mkfifo "$TMPDIR/address"
  "$1" serve --port 0 >"$TMPDIR/address" </dev/null &
  trap 'kill $!; wait' EXIT
  read -r _ _ URL _ <"$TMPDIR/address"
  export URL
  "$2" mcp add --transport http holdfast "$URL/mcp" --header "Authorization: Bearer $HOLDFAST_TOKEN" </dev/null
  "$2" -p --allowedTools Write mcp__holdfast`;
const HOOK = 'curl -fsS -m 60 -H "Authorization: Bearer $HOLDFAST_TOKEN" --data-binary @- "$URL/hook" || true';

test('Claude Code uses the tools, and is stopped by a rule from its prompt', async (t) => {
  const hook = [{ hooks: [{ type: 'command', command: HOOK }] }];
  const project = new Project(t, { '.claude/settings.json': JSON.stringify({ hooks: { UserPromptSubmit: hook, PreToolUse: hook } }) });
  const { requests } = await runClient(project, {
    input: 'Never edit files in migrations/.',
    turns: [mcp('remember', { text: 'The ledger listens on port 7040' }), write(project.path('migrations/001.sql'), '-- x\n'), say('Done.')],
    command: (url) => ({
      argv: ['sh', '-c', SERVE_AND_RUN, 'sh', HOLDFAST, installed('.bin/claude')],
      env: {
        HOLDFAST_TOKEN: randomBytes(16).toString('hex'),
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'dummy-key',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
      },
    }),
  });
  assert.equal(project.holdfast('recall', 'ledger').items[0].asserted_by, 'agent');
  assert.equal(project.holdfast('audit').verdicts[0].verdict, 'deny', JSON.stringify(requests.at(-1)).slice(-2000));
  assert.throws(() => project.read('migrations/001.sql'), /ENOENT/);
});
