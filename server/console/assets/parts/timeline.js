// A zoomable timeline with a lane for each player. The zoom and the chosen moment are in the URL.

import {ask} from '../api.js';
import {button, counted, fill, h, soft} from '../dom.js';
import {amended, amending, field, go} from '../route.js';
import {clock, dateOf, dateTime, instant, roughly, second} from '../time.js';
import {badge, highlights} from './badge.js';
import {playerLink} from './links.js';
import {chosenTime, periodIn} from './moment.js';
import {Panel, notesOf} from './panel.js';
import {placed, timeChart} from './time_chart.js';

const conditions = {
  member: 'in a party',
  leader: 'leader',
  offline: 'offline',
  queued: 'in the queue',
};

/** @param {{from: string | null, to: string | null}} span */
const periodOf = ({from, to}) => ({
  from: from === null ? -Infinity : Date.parse(from),
  to: to === null ? Infinity : Date.parse(to),
});

/**
 * With a margin, so that the first and last moments do not sit on the edges.
 *
 * @param {Timeline} timeline
 */
function wholeOf(timeline) {
  const {from, to} = periodOf(timeline);
  const margin = Math.max((to - from) / 25, second);
  return {from: from - margin, to: to + margin};
}

/** @type {(period: Period, time: number) => boolean} */
const has = ({from, to}, time) => from <= time && time <= to;

/**
 * The field `zoom` for a period of that length that is as near as it can be, in whole seconds.
 *
 * @param {Timeline} timeline
 * @param {Period} period
 */
function zoomFor(timeline, {from, to}) {
  const whole = wholeOf(timeline);
  const length = Math.max(to - from, 4 * second);
  if (length >= whole.to - whole.from) return null;
  const first = Math.max(Math.min((from + to - length) / 2, whole.to - length), whole.from);
  return `${instant(first)}..${instant(Math.ceil((first + length) / second) * second)}`;
}

/**
 * With its date, if the timeline has several.
 *
 * @param {Timeline} timeline
 * @param {number | string} time
 */
const written = ({from, to}, time) => (dateOf(from) === dateOf(to) ? clock(time) : dateTime(time));

function legend() {
  const kinds = /** @type {Highlighted[]} */ (Object.keys(highlights));
  return h(
    'p',
    {class: 'legend soft'},
    Object.entries(conditions).map(([name, words]) =>
      h('span', {}, h('i', {class: `span ${name}`}), words),
    ),
    kinds.map(kind => h('span', {}, badge(kind), highlights[kind].word)),
  );
}

export class TimelinePanel {
  #content = h('div', {class: 'timeline'});
  #cursor = h('div', {class: 'cursor', hidden: true});
  /** @type {Commit | undefined} */
  #commit;
  /** @type {Timeline | undefined} */
  #timeline;
  /** @type {string | null | undefined} */
  #drawnZoom;
  #subject;

  /**
   * @param {import('./subject.js').Subject} subject
   * @param {AbortSignal} signal
   */
  constructor(subject, signal) {
    this.#subject = subject;
    const panel = new Panel(
      'Timeline',
      signal,
      h(
        'div',
        {class: 'choices', role: 'group', 'aria-label': 'Zoom'},
        button('←', () => this.#pan(-0.5), {'aria-label': 'Earlier'}),
        button('→', () => this.#pan(0.5), {'aria-label': 'Later'}),
        button('+', () => this.#scale(0.5), {'aria-label': 'Zoom in'}),
        button('−', () => this.#scale(2), {'aria-label': 'Zoom out'}),
        button('Fit', () => this.#timeline && this.#zoomTo(wholeOf(this.#timeline))),
      ),
    );
    this.element = panel.element;
    void panel.show(async signal => {
      const answer = await ask(subject.log, 'timeline', subject.flags, signal);
      this.#timeline = answer.lines[0];
      this.update();
      return [this.#content, notesOf(answer)];
    });
  }

  update() {
    if (!this.#timeline) return;
    if (this.#drawnZoom !== field('zoom')) this.#draw(this.#timeline);
    this.#drawnZoom = field('zoom');
    const period = this.#period(this.#timeline);
    this.#cursor.hidden = !has(period, this.#cursorTime);
    if (!this.#cursor.hidden) Object.assign(this.#cursor.style, placed(period, this.#cursorTime));
  }

  /** @param {Commit | undefined} commit The one on which the page has landed. */
  pointAt(commit) {
    this.#commit = commit;
    this.update();
  }

  /**
   * The field `zoom` that has `time` in view, at the present scale.
   *
   * @param {number} time
   */
  zoomShowing(time) {
    const zoom = periodIn('zoom');
    if (!this.#timeline || !zoom || has(zoom, time)) return field('zoom');
    const half = (zoom.to - zoom.from) / 2;
    return zoomFor(this.#timeline, {from: time - half, to: time + half});
  }

  /** NaN if there is no cursor. */
  get #cursorTime() {
    return chosenTime() ?? Date.parse(this.#commit?.at ?? '');
  }

  /** @param {Timeline} timeline */
  #period(timeline) {
    const zoom = periodIn('zoom');
    return zoom && zoom.from < zoom.to ? zoom : wholeOf(timeline);
  }

  /**
   * The cursor stays if it is within `period`. If not, the page lands on that period.
   *
   * @param {Period} period
   */
  #zoomTo(period) {
    if (!this.#timeline) return;
    const moment = has(period, this.#cursorTime)
      ? {position: field('at') === null ? this.#commit?.position : field('position')}
      : {at: null, position: null};
    go(amended({zoom: zoomFor(this.#timeline, period), ...moment}));
  }

  /** @param {number} part Of the length in view. */
  #pan(part) {
    if (!this.#timeline) return;
    const {from, to} = this.#period(this.#timeline);
    this.#zoomTo({from: from + part * (to - from), to: to + part * (to - from)});
  }

  /**
   * Around the cursor, if that is in view.
   *
   * @param {number} factor
   */
  #scale(factor) {
    if (!this.#timeline) return;
    const period = this.#period(this.#timeline);
    const middle = has(period, this.#cursorTime) ? this.#cursorTime : (period.from + period.to) / 2;
    const half = (factor * (period.to - period.from)) / 2;
    this.#zoomTo({from: middle - half, to: middle + half});
  }

  /**
   * @param {Timeline} timeline
   * @param {Lane} lane
   * @param {Span} span
   */
  #bar(timeline, lane, span) {
    const {from, to} = periodOf(span);
    const what =
      span.condition === 'member' ? `in party ${span.party}` : conditions[span.condition];
    const since = span.from === null ? '' : ` from ${written(timeline, from)}`;
    const until = span.to === null ? '' : ` until ${written(timeline, to)}`;
    const label = `${lane.player} was ${what}${since}${until}${since && until && ` (${roughly(to - from)})`}`;
    return h(
      'div',
      {
        class: `span ${span.condition}`,
        role: 'img',
        'aria-label': label,
        style: placed(this.#period(timeline), from, to),
      },
      span.condition === 'member' &&
        this.#subject.flags.party === null &&
        h('span', {}, `party ${span.party}`),
    );
  }

  /**
   * The keyboard reaches the same commits through the history.
   *
   * @param {Timeline} timeline
   * @param {Mark} mark
   */
  #mark(timeline, {kind, at, position, text}) {
    return h(
      'a',
      {
        class: `badge ${kind}`,
        ...amending({at, position}),
        tabindex: -1,
        'aria-label': `${written(timeline, at)} ${text}`,
        style: placed(this.#period(timeline), Date.parse(at)),
      },
      highlights[kind].sign,
    );
  }

  /** @param {Timeline} timeline */
  #draw(timeline) {
    const {log, flags} = this.#subject;
    const period = this.#period(timeline);
    this.#subject.onScreen = periodIn('zoom') ?? periodOf(timeline);
    /** @param {Period} other */
    const isInView = other => other.to >= period.from && other.from <= period.to;
    const players = new Set(timeline.lanes.map(lane => lane.player));
    const marks = Map.groupBy(
      timeline.marks.filter(({at}) => isInView(periodOf({from: at, to: at}))),
      ({player}) => (player !== null && players.has(player) ? player : null),
    );
    /** @param {string | null} player */
    const marksOf = player => marks.get(player)?.map(mark => this.#mark(timeline, mark)) ?? [];

    /** @type {{label: Child, track: Child}[]} */
    const rows = timeline.lanes.flatMap(lane => {
      const bars = lane.spans
        .filter(span => isInView(periodOf(span)))
        .map(span => this.#bar(timeline, lane, span));
      const track = [...bars, ...marksOf(lane.player)];
      const label =
        lane.player === flags.player
          ? h('b', {}, h('bdi', {}, lane.player))
          : playerLink(log, lane.player, lane.name, {since: field('since'), until: flags.until});
      return track.length > 0 || lane.player === flags.player ? [{label, track}] : [];
    });
    if (marks.has(null))
      rows.unshift({label: h('span', {class: 'soft'}, 'Host and others'), track: marksOf(null)});

    const {from, to} = this.#subject.onScreen;
    const days = [...new Set([dateOf(from), dateOf(to)])].join(' to ');
    const others = flags.party === null ? ' Teammates are shown while they were together.' : '';
    const hint = `${days} · ${counted(rows.length, 'lane')} · Click to go to a moment, and drag to zoom in.${others}`;
    fill(
      this.#content,
      timeChart({
        period,
        rows,
        over: this.#cursor,
        hint,
        onDrag: dragged => this.#zoomTo(dragged),
        onClick: time => go(amended({at: new Date(time).toISOString(), position: null})),
      }),
      legend(),
      timeline.players_left_out > 0 &&
        soft(
          `Left out: the lanes of ${counted(timeline.players_left_out, 'player')} who stayed for less time. Narrow the window to see them.`,
        ),
      timeline.refusals_left_out > 0 &&
        soft(
          `Left out: the last ${counted(timeline.refusals_left_out, 'refusal')}. Narrow the window to see them.`,
        ),
    );
  }
}
