// Claude with Anthropic's memory tool, whose files holdfast keeps.
// In a git repository, with holdfast on the PATH and ANTHROPIC_API_KEY set:
//   npm install @anthropic-ai/sdk
//   node memory_tool.mjs MODEL "Remember that we ship on Fridays"
//   holdfast recall "ship"
import { spawnSync } from 'node:child_process';
import Anthropic from '@anthropic-ai/sdk';
import { betaMemoryTool } from '@anthropic-ai/sdk/helpers/beta/memory';

function holdfast(input) {
  const run = spawnSync('holdfast', ['memory-tool', 'call', '-', '--json'], { input: JSON.stringify(input) });
  if (run.error) throw run.error;
  const result = JSON.parse(run.stdout);
  if (result.error) throw new Error(result.error); // The model reads this, and tries again.
  return result.content;
}

const commands = ['view', 'create', 'str_replace', 'insert', 'delete', 'rename'];
const [model, prompt] = process.argv.slice(2);
const answer = await new Anthropic().beta.messages.toolRunner({
  model,
  max_tokens: 1024,
  tools: [betaMemoryTool(Object.fromEntries(commands.map((command) => [command, holdfast])))],
  messages: [{ role: 'user', content: prompt }],
});
for (const block of answer.content) if (block.type === 'text') console.log(block.text);
