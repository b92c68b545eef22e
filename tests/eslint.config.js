// For all the project's scripts. `./dev lint` runs it from the top folder.

const js = require('@eslint/js');
const globals = require('globals');
const typescript = require('typescript-eslint');

module.exports = [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'prefer-const': ['error', {destructuring: 'all'}],
      'no-unused-vars': ['error', {ignoreRestSiblings: true, varsIgnorePattern: '^_$'}],
    },
  },
  ...typescript.config({
    files: ['**/*.ts'],
    extends: typescript.configs.recommended,
    rules: {'@typescript-eslint/no-unused-vars': ['error', {ignoreRestSiblings: true}]},
  }),
  {files: ['server/**/*.js'], languageOptions: {globals: globals.browser}},
  {files: ['tests/**/*.js'], languageOptions: {sourceType: 'commonjs', globals: globals.node}},
  {files: ['tests/**/*.mjs'], languageOptions: {globals: globals.node}},
  // They also have functions that run in the page.
  {
    files: ['tests/console/*.js', 'tests/server/client.test.js', 'tests/clients/together.test.js'],
    languageOptions: {globals: globals.browser},
  },
];
