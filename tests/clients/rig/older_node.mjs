// A module loader that lets the conformance suite start on Debian's Node. It imports fs.globSync,
// which came with Node 22, but does not call it when it tests a server.
const FS_WITH_GLOB = `data:text/javascript,export * from 'node:fs'; export { default } from 'node:fs';
  export function globSync() { throw new Error('fs.globSync needs Node 22'); }`;

export function resolve(specifier, context, next) {
  const isSuites = specifier === 'fs' && context.parentURL?.includes('/conformance/dist/');
  return isSuites ? { url: FS_WITH_GLOB, shortCircuit: true } : next(specifier, context);
}
