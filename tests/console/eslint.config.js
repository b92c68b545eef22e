// For all the project's scripts. `./dev lint` runs it from the top folder.

const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'prefer-const': ['error', {destructuring: 'all'}],
      'no-unused-vars': ['error', {ignoreRestSiblings: true, varsIgnorePattern: '^_$'}],
    },
  },
  {files: ['server/**/*.js'], languageOptions: {globals: globals.browser}},
  {files: ['tests/**/*.js'], languageOptions: {sourceType: 'commonjs', globals: globals.node}},
  // They also have functions that run in the page.
  {files: ['tests/console/*.js'], languageOptions: {globals: globals.browser}},
];
