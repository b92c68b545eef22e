// The recorded story beside that of a fork under other rules.

import {ask, askAll} from '../api.js';
import {button, counted, digits, fill, h, soft, table} from '../dom.js';
import {dayHeading} from '../parts/history.js';
import {linked, playerLink} from '../parts/links.js';
import {LongList} from '../parts/long_list.js';
import {Panel, notesOf} from '../parts/panel.js';
import {choice, loadSubject} from '../parts/subject.js';
import {amended, amending, field, fields, go} from '../route.js';
import {clock, dateTime, day, hour, instant, roughly, timeOf} from '../time.js';

/** @typedef {import('../parts/subject.js').Subject} Subject */
/** @typedef {{at: string, rules: Record<string, string>}} Era The rules from that time on. */
/** @typedef {{position: number, at: string, recorded: string, forked: string, differs: boolean}} Row */

/**
 * Where the fork begins and ends. Only one from the log's beginning has every effect of a change,
 * so that is the default. The end is fixed, so that both stories end together while the log grows.
 *
 * @param {Subject} subject
 */
const spanOf = ({flags, extent}) => ({
  from: timeOf(field('from')) > timeOf(extent.first_at) ? field('from') : null,
  until: flags.until ?? extent.last_at,
});

/** A queue's JSON leaves these out until they are set. */
const unsetQueueRules = {
  min_team_size: [],
  party_sizes: [],
  rating_gap: [],
  rating_limit: [],
  max_ping: [],
  ping_limit: [],
  same: [],
};

/**
 * The names and values as `--set` takes them.
 *
 * @param {Rules} rules
 * @returns {Record<string, string>}
 */
const textsOf = ({queues = {}, ...others}) =>
  Object.fromEntries(
    [
      ...Object.entries(others),
      ...Object.entries(queues).flatMap(([queue, rules]) =>
        Object.entries({...unsetQueueRules, ...rules}).map(([name, value]) => [
          `queues.${queue}.${name}`,
          value,
        ]),
      ),
    ].map(([name, value]) => [name, String(value) || 'none']),
  );

/**
 * The rules that the fork replaces.
 *
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
async function recordedRules(subject, signal) {
  const {log, extent} = subject;
  const {from, until} = spanOf(subject);
  const [first, changes] = await Promise.all([
    ask(log, 'rules', from ? {at: from} : {position: extent.first}, signal),
    askAll(log, 'history', {event: 'RulesChanged', since: from, until}, signal),
  ]);
  /** @type {Era[]} */
  const eras = [
    ...first.lines.map(rules => ({at: from ?? extent.first_at ?? '', rules: textsOf(rules)})),
    .../** @type {Commit[]} */ (changes.lines).flatMap(({at, events}) =>
      events.flatMap(({rules}) => (rules ? [{at, rules: textsOf(rules)}] : [])),
    ),
  ];
  return {eras, damaged: [first, changes].find(({isDamaged}) => isDamaged)};
}

/** @param {Era[]} eras At least one. */
function ruleForm(eras) {
  const rule = h(
    'select',
    {'aria-label': 'Rule', 'data-key': 'rule'},
    [...new Set(eras.flatMap(({rules}) => Object.keys(rules)))]
      .sort()
      .map(name =>
        h(
          'option',
          {selected: name === (fields('set').at(-1)?.split('=')[0] ?? 'offline_grace')},
          name,
        ),
      ),
  );
  const value = h('input', {
    'aria-label': 'New value',
    'data-key': 'value',
    required: true,
    size: 10,
    autocomplete: 'off',
  });
  const was = h('span', {class: 'soft'});
  const showRecorded = () => {
    const values = eras
      .map(({at, rules}) => ({at, text: rules[rule.value] ?? 'none'}))
      .filter(({text}, index, all) => text !== all[index - 1]?.text);
    const told = values.map(({at, text}, index) =>
      index > 0 ? `${text} from ${dateTime(at)}` : text,
    );
    was.textContent = `was ${told.join(', then ')}, and becomes`;
    value.placeholder = values[values.length - 1].text;
    value.value =
      fields('set')
        .find(change => change.startsWith(`${rule.value}=`))
        ?.slice(rule.value.length + 1) ?? '';
  };
  rule.addEventListener('change', showRecorded);
  showRecorded();
  /** @param {Event} event */
  const submit = event => {
    event.preventDefault();
    const others = fields('set').filter(change => !change.startsWith(`${rule.value}=`));
    go(amended({set: [...others, `${rule.value}=${value.value.trim()}`]}));
  };
  return h(
    'form',
    {class: 'tools', submit},
    rule,
    was,
    value,
    h('button', {class: 'primary', 'data-key': 'run'}, 'Run it again'),
  );
}

/**
 * A choice of when the change takes effect, if the log is long enough to have one.
 *
 * @param {Subject} subject
 * @param {number} storyStart
 */
function startPicker(subject, storyStart) {
  const {from} = spanOf(subject);
  const later = Object.entries({'A day before the story': day, 'An hour before the story': hour})
    .filter(([, lead]) => storyStart - lead > timeOf(subject.extent.first_at))
    .map(([label, lead]) => ({label, start: instant(storyStart - lead)}));
  const choices = [{label: 'From the log’s beginning', start: null}, ...later];
  return (
    later.length > 0 &&
    h(
      'div',
      {class: 'tools'},
      h(
        'nav',
        {class: 'choices starts', 'aria-label': 'When the change takes effect'},
        choices.map(({label, start}) => choice(label, amending({from: start}), start === from)),
      ),
      soft('A later start is quicker, but can miss a cause.'),
    )
  );
}

/**
 * The story's commits and the fork's differences, in order.
 *
 * @param {Commit[]} commits
 * @param {Difference[]} differences
 * @returns {Row[]}
 */
function merged(commits, differences) {
  /** @param {Commit | Difference} each */
  const keyOf = ({position, command}) => JSON.stringify([position, command]);
  const differing = new Set(differences.map(keyOf));
  return [
    ...differences.map(({position, at, text}) => ({
      position,
      at,
      recorded: text.recorded,
      forked: text.new,
      differs: true,
    })),
    ...commits
      .filter(commit => !differing.has(keyOf(commit)))
      .map(({position, at, text, command}) => ({
        position,
        at,
        recorded: text,
        forked: command.do === 'count_refusals' ? 'not run again' : 'the same',
        differs: false,
      })),
  ].sort((one, other) => one.position - other.position);
}

/**
 * @param {string} log
 * @param {Party | null} party
 */
const rosterOf = (log, party) =>
  party === null
    ? 'no party'
    : [
        `party ${party.id}: `,
        party.members.map(({id}, index) => [
          index > 0 && ', ',
          playerLink(log, id),
          id === party.leader && ' (leader)',
        ]),
      ];

/** @param {Party | null} party */
const rosterKey = party =>
  JSON.stringify(party && [party.id, party.leader, party.members.map(({id}) => id).sort()]);

/**
 * What differs, and all that the fork cannot tell.
 *
 * @param {Subject} subject
 * @param {Fork} fork
 * @param {boolean} isDamaged
 */
function verdict(subject, fork, isDamaged) {
  const {requests, meaningless, guessed, undecidable, differences, party} = fork;
  const {flags, extent} = subject;
  const {from} = spanOf(subject);
  const lateStart = from ?? (extent.first > 1 ? extent.first_at : null);
  const earlier = differences.filter(({at}) => timeOf(at) < timeOf(flags.since)).length;
  const headline = [
    differences.length > 0
      ? counted(differences.length, 'outcome differs', 'outcomes differ')
      : 'No outcome differs',
    lateStart && ` if the change takes effect at ${dateTime(lateStart)}`,
    isDamaged && ' before the damage',
    earlier > 0 && `, ${digits(earlier)} of them before this window`,
    '.',
    rosterKey(party.recorded) !== rosterKey(party.new) && ' The story ends otherwise.',
  ];
  return [
    h(
      'p',
      {role: 'status'},
      h('b', {}, headline),
      ` Of ${counted(requests, 'request')} run again, ${digits(meaningless)} lost their meaning.`,
      guessed > 0 &&
        ` ${counted(guessed, 'request')} needed an answer that no hook was asked for, and took it as a yes.`,
      undecidable > guessed &&
        ` ${counted(undecidable - guessed, 'commit')} may have gone otherwise: the log lacks the heartbeats or the rate to tell.`,
    ),
    lateStart &&
      h(
        'p',
        {class: 'notice'},
        h(
          'span',
          {},
          'An earlier change could make more of a difference: all that happened before then stays as recorded, and so do the deadlines that were running. ',
          from
            ? h('a', amending({from: null}), 'Run it from the log’s beginning')
            : 'The log has been pruned, and begins there.',
        ),
      ),
    h(
      'p',
      {class: 'notice'},
      'These are the recorded requests. Under other rules, the players would have acted otherwise.',
    ),
  ];
}

/** @param {QueueComparison} comparison */
function queueTable({queue, entries, recorded, new: forked}) {
  /** @type {(label: string, found: Matchmaking) => Child} */
  const row = (label, {matched, median_wait_ms, p90_wait_ms, rating_gap, team_gap}) =>
    h(
      'tr',
      {},
      h('td', {}, label),
      [
        digits(matched),
        roughly(median_wait_ms),
        roughly(p90_wait_ms),
        digits(rating_gap),
        digits(team_gap),
      ].map(text => h('td', {class: 'number'}, text)),
    );
  return table(
    [
      `All ${counted(entries, 'entry', 'entries')} of ${queue}`,
      ' Matched',
      ' Median wait',
      ' 90% within',
      ' Rating gap',
      ' Between teams',
    ],
    [row('Recorded', recorded), row('With the change', forked)],
  );
}

/**
 * @param {string} log
 * @param {Row[]} rows
 * @param {Fork['party']} party
 * @param {boolean} isDamaged
 */
function sideBySide(log, rows, party, isDamaged) {
  const ending = h(
    'tr',
    {class: 'ending'},
    h('td', {class: 'time'}, isDamaged ? 'At the damage' : 'In the end'),
    h('td', {}, rosterOf(log, party.recorded)),
    h('td', {}, rosterOf(log, party.new)),
  );
  /** @param {Child} shown */
  const frame = shown => table(['Time', 'Recorded', 'With the change'], [shown, ending]);
  if (rows.length === 0) return frame(null);
  const list = new LongList(rows, {
    noun: ['outcome'],
    row: ({position, at, recorded, forked, differs}) =>
      h(
        'tr',
        {class: differs ? 'differs' : 'same'},
        h('td', {class: 'time'}, clock(at)),
        h('td', {}, linked(log, recorded, position)),
        h(
          'td',
          {},
          differs && h('span', {class: 'badge differs', role: 'img', 'aria-label': 'differs'}, '≠'),
          forked,
        ),
      ),
    heading: dayHeading,
    frame,
    isDamaged,
  });
  list.reveal(rows.findIndex(({differs}) => differs));
  return list.element;
}

/** @type {Page} */
export async function whatIfPage(root, signal) {
  const subject = await loadSubject(signal);
  const {log, flags} = subject;
  const {until} = spanOf(subject);
  // A window that begins after the log's end has nothing, and cannot end with the log.
  const isAfterLog = timeOf(flags.since) > timeOf(until);
  /** @type {import('../api.js').Answer<Commit>} */
  const story = await askAll(
    log,
    'history',
    {...flags, ...(!isAfterLog && {until}), sentences: true},
    signal,
  );
  const [first, last] = [story.lines[0], story.lines.at(-1)];
  if (!first || !last) {
    fill(root, subject.header, h('section', {class: 'panel'}, notesOf(story)));
    return () => {};
  }
  subject.onScreen = {from: timeOf(first.at), to: timeOf(last.at)};

  const changes = h('div', {class: 'tools'});
  const rules = new Panel('Change a rule', signal, changes);
  const onlyDifferences = h('input', {
    type: 'checkbox',
    change: () => go(amended({differences: onlyDifferences.checked})),
  });
  const stories = new Panel(
    'Both stories',
    signal,
    h('label', {}, onlyDifferences, 'Only differences'),
  );
  stories.element.classList.add('stories');
  fill(root, subject.header, rules.element, stories.element);

  /** @type {{key: string, answer: import('../api.js').Answer<Fork>} | undefined} */
  let forked;
  /**
   * @param {string[]} set
   * @param {AbortSignal} signal
   */
  const bothStories = async (set, signal) => {
    // Without `since`, since what differs before the window is the cause of what differs in it.
    const question = {...flags, since: null, set, ...spanOf(subject)};
    const key = JSON.stringify(question);
    if (forked?.key !== key) forked = {key, answer: await ask(log, 'replay', question, signal)};
    const {answer} = forked;
    const isDamaged = answer.isDamaged || story.isDamaged;
    return [
      answer.lines.map(fork => {
        // Past the damage, nothing has been compared.
        const compared = story.lines.filter(({position}) => position <= fork.position);
        const rows = merged(compared, fork.differences).filter(
          ({differs}) => differs || !onlyDifferences.checked,
        );
        return [
          verdict(subject, fork, isDamaged),
          fork.queues?.map(queueTable),
          sideBySide(log, rows, fork.party, isDamaged),
        ];
      }),
      notesOf(story.isDamaged ? story : answer),
    ];
  };

  return () => {
    const set = fields('set');
    void rules.show(
      async signal => {
        const {eras, damaged} = await recordedRules(subject, signal);
        return [
          eras.length > 0 && ruleForm(eras),
          startPicker(subject, timeOf(first.at)),
          damaged && notesOf(damaged),
        ];
      },
      [set, field('from')],
    );
    fill(
      changes,
      set.map(change =>
        button(`${change} ×`, () => go(amended({set: set.filter(other => other !== change)})), {
          title: 'Undo this change',
        }),
      ),
    );
    onlyDifferences.checked = field('differences') !== null;
    void stories.show(
      async signal =>
        set.length > 0
          ? bothStories(set, signal)
          : soft('Change a rule, to see what would have come of the same requests.'),
      [set, field('from'), onlyDifferences.checked],
    );
  };
}
