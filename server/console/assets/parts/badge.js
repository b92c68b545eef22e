import {h} from '../dom.js';

/** Each has a sign and a word as well as its colour. */
export const highlights = {
  removal: {sign: '×', word: 'removed'},
  refusal: {sign: '!', word: 'refused'},
  host: {sign: '↻', word: 'restart or new rules'},
};

/** @param {Highlighted | undefined} kind */
export const badge = kind =>
  kind &&
  h(
    'span',
    {
      class: `badge ${kind}`,
      role: 'img',
      'aria-label': highlights[kind].word,
      title: highlights[kind].word,
    },
    highlights[kind].sign,
  );
