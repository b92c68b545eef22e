// What leaves the console: a test case for the game's programmers, and an answer for the player.

import {ask} from '../api.js';
import {button, counted, fill, h, soft} from '../dom.js';
import {Panel, messageOf, notesOf} from '../parts/panel.js';
import {loadSubject} from '../parts/subject.js';
import {amended, field, go} from '../route.js';

/** @typedef {import('../parts/subject.js').Subject} Subject */

const previewLines = 200;

/**
 * @param {string} name
 * @param {string} content
 */
function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], {type: 'application/octet-stream'}));
  h('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Subject} subject */
const fileName = ({flags}) =>
  (flags.player ?? `party-${flags.party}`).replace(/[^\p{L}\p{N}_-]+/gu, '_');

/**
 * @param {Subject} subject
 * @param {boolean} hasRealNames
 * @param {AbortSignal} signal
 */
async function testCase(subject, hasRealNames, signal) {
  const answer = await ask(
    subject.log,
    'extract',
    {...subject.flags, 'real-names': hasRealNames},
    signal,
  );
  if (answer.lines.length === 0) return notesOf(answer);
  // The name must not give away an id that the case has replaced.
  const file = `${hasRealNames ? fileName(subject) : 'case'}.jsonl`;
  return [
    soft(
      `${counted(answer.lines.length, 'line')} with the rules, the requests and what each led to. It runs without the log: `,
      h('code', {}, `partylog test ${file}`),
    ),
    h(
      'p',
      {},
      button(`Download ${file}`, () => save(file, answer.text), {class: 'primary'}),
    ),
    h(
      'pre',
      {tabindex: 0, 'aria-label': 'The start of the case'},
      answer.text.split('\n', previewLines).join('\n'),
    ),
    notesOf(answer),
  ];
}

/** @typedef {import('../api.js').Answer<{html: string, text?: string}>} ReportAnswer */

/**
 * A button that fetches the report only when it is pressed, since that can take long.
 *
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
function staffReportButton(subject, signal) {
  const status = h('span', {class: 'soft', role: 'status'});
  const download = async () => {
    status.textContent = 'Writing the report…';
    try {
      /** @type {ReportAnswer} */
      const answer = await ask(subject.log, 'report', subject.flags, signal);
      for (const {html} of answer.lines) save(`${fileName(subject)}-staff.html`, html);
      status.textContent = answer.notes.join(' ');
    } catch (error) {
      status.textContent = messageOf(error);
    }
  };
  return h(
    'p',
    {class: 'tools'},
    button('Download the staff report', () => void download()),
    status,
  );
}

/**
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
async function forThePlayer(subject, signal) {
  /** @type {ReportAnswer} */
  const answer = await ask(subject.log, 'report', {...subject.flags, share: true}, signal);
  return [
    soft(
      'A letter with only what the game showed them: no origins, no operators’ notes, and nothing of blocks or friendships.',
    ),
    answer.lines.map(({html, text}) => [
      Object.assign(
        h('textarea', {readonly: true, rows: 18, 'aria-label': 'The letter, to copy into a reply'}),
        {value: text},
      ),
      h(
        'p',
        {},
        button('Download the player’s report', () => save(`${fileName(subject)}.html`, html), {
          class: 'primary',
        }),
      ),
    ]),
    notesOf(answer),
  ];
}

/** @type {Page} */
export async function takeAwayPage(root, signal) {
  const subject = await loadSubject(signal);
  const realNames = h('input', {
    type: 'checkbox',
    change: () => go(amended({'real-names': field('real-names') === null})),
  });
  const test = new Panel('As a test', signal, h('label', {}, realNames, 'Keep real ids and names'));
  const staff = new Panel('For a colleague', signal);
  void staff.show(async signal => [
    soft(
      'One HTML file with the timeline and the commits. It names other players, so keep it within the studio.',
    ),
    staffReportButton(subject, signal),
  ]);
  const player = subject.flags.player === null ? null : new Panel('For the player', signal);
  void player?.show(signal => forThePlayer(subject, signal));
  fill(
    root,
    subject.header,
    h(
      'div',
      {class: 'columns even'},
      h('div', {class: 'page'}, player?.element, staff.element),
      test.element,
    ),
  );

  return () => {
    realNames.checked = field('real-names') !== null;
    void test.show(signal => testCase(subject, realNames.checked, signal), realNames.checked);
  };
}
