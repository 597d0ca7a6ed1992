import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { files: ['**/*.mjs', 'plugins/**/*.js'], languageOptions: { globals: globals.node } },
  { files: ['web/**/*.js', '**/page*.test.mjs'], languageOptions: { globals: globals.browser } },
];
