// A zoomable timeline with a lane for each player. The zoom is in the URL.

import {ask} from '../api.js';
import {button, counted, fill, h, soft} from '../dom.js';
import {amended, field, go} from '../route.js';
import {clock, dateOf, instant, roughly, second} from '../time.js';
import {badge, highlights} from './badge.js';
import {commitUrl, playerLink} from './links.js';
import {Panel, notesOf} from './panel.js';
import {placed, timeChart} from './time_chart.js';

const conditions = {
  member: 'in a party',
  leader: 'leader',
  offline: 'offline',
  queued: 'in the queue',
};

/**
 * @param {{from: string | null, to: string | null}} span
 * @param {Period} outer It gives the ends that `span` lacks.
 */
export const periodOf = ({from, to}, outer = {from: -Infinity, to: Infinity}) => ({
  from: from === null ? outer.from : Date.parse(from),
  to: to === null ? outer.to : Date.parse(to),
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
  /** @type {number | null} */
  #cursorAt = null;
  /** @type {Timeline | undefined} */
  #timeline;
  /** @type {string | null | undefined} */
  #drawnZoom;
  #subject;
  #onClick;

  /**
   * @param {import('./subject.js').Subject} subject
   * @param {AbortSignal} signal
   * @param {{onLoad?: (timeline: Timeline | undefined) => void, onClick?: (time: number) => void}} listeners
   */
  constructor(subject, signal, {onLoad, onClick}) {
    this.#subject = subject;
    this.#onClick = onClick;
    const panel = new Panel(
      'Timeline',
      signal,
      h(
        'div',
        {class: 'choices', role: 'group', 'aria-label': 'Zoom'},
        button('←', () => this.#move(-0.5, -0.5), {'aria-label': 'Earlier'}),
        button('→', () => this.#move(0.5, 0.5), {'aria-label': 'Later'}),
        button('+', () => this.#move(0.25, -0.25), {'aria-label': 'Zoom in'}),
        button('−', () => this.#move(-0.5, 0.5), {'aria-label': 'Zoom out'}),
        button('Fit', () => go(amended({zoom: null}))),
      ),
    );
    this.element = panel.element;
    void panel.show(async signal => {
      const answer = await ask(subject.log, 'timeline', subject.flags, signal).catch(error => {
        onLoad?.(undefined);
        throw error;
      });
      this.#timeline = answer.lines[0];
      onLoad?.(this.#timeline);
      this.update();
      return [this.#content, notesOf(answer)];
    });
  }

  update() {
    if (!this.#timeline || this.#drawnZoom === field('zoom')) return;
    this.#drawnZoom = field('zoom');
    this.#draw(this.#timeline);
    this.pointAt(this.#cursorAt);
  }

  /** @param {number | null} time */
  pointAt(time) {
    this.#cursorAt = time;
    if (!this.#timeline || time === null) return;
    const period = this.#period(this.#timeline);
    this.#cursor.hidden = time < period.from || time > period.to;
    Object.assign(this.#cursor.style, placed(period, time));
  }

  /** @param {Timeline} timeline */
  #period(timeline) {
    const [from, to] = (field('zoom') ?? '').split('..').map(Date.parse);
    return from < to ? {from, to} : wholeOf(timeline);
  }

  /** @param {Period} period */
  #zoomTo({from, to}) {
    if (!this.#timeline) return;
    const whole = wholeOf(this.#timeline);
    const length = Math.max(to - from, 4 * second);
    const first = Math.max(Math.min(from, whole.to - length), whole.from);
    const isWhole = length >= whole.to - whole.from;
    go(amended({zoom: isWhole ? null : `${instant(first)}..${instant(first + length)}`}));
  }

  /**
   * Moves each end by that part of the period's length.
   *
   * @param {number} start
   * @param {number} end
   */
  #move(start, end) {
    if (!this.#timeline) return;
    const {from, to} = this.#period(this.#timeline);
    this.#zoomTo({from: from + start * (to - from), to: to + end * (to - from)});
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
    const since = span.from === null ? '' : ` from ${clock(from)}`;
    const until = span.to === null ? '' : ` until ${clock(to)}`;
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
   * @param {Period} period
   * @param {Mark} mark
   */
  #mark(period, {kind, at, position, text}) {
    const href =
      this.#subject.flags.party === null
        ? commitUrl(this.#subject.log, position)
        : amended({position});
    return h(
      'a',
      {
        class: `badge ${kind}`,
        href,
        tabindex: -1,
        'aria-label': `${clock(at)} ${text}`,
        style: placed(period, Date.parse(at)),
      },
      highlights[kind].sign,
    );
  }

  /** @param {Timeline} timeline */
  #draw(timeline) {
    const {log, flags} = this.#subject;
    const period = this.#period(timeline);
    /** @param {Period} other */
    const isInView = other => other.to >= period.from && other.from <= period.to;
    const players = new Set(timeline.lanes.map(lane => lane.player));
    const marks = Map.groupBy(
      timeline.marks.filter(({at}) => isInView(periodOf({from: at, to: at}))),
      ({player}) => (player !== null && players.has(player) ? player : null),
    );
    /** @param {string | null} player */
    const marksOf = player => marks.get(player)?.map(mark => this.#mark(period, mark)) ?? [];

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

    const days = [...new Set([dateOf(period.from), dateOf(period.to)])].join(' to ');
    const others = flags.party === null ? ' Teammates are shown while they were together.' : '';
    const hint = `${days} · Drag to zoom in, and point at anything for details.${others}`;
    fill(
      this.#content,
      timeChart({
        period,
        rows,
        over: this.#cursor,
        hint,
        onDrag: dragged => this.#zoomTo(dragged),
        onClick: this.#onClick,
      }),
      legend(),
      timeline.players_left_out > 0 &&
        soft(
          `Left out: ${counted(timeline.players_left_out, 'player')} who stayed for less time. Narrow the window to see them.`,
        ),
      timeline.refusals_left_out > 0 &&
        soft(
          `Left out: the last ${counted(timeline.refusals_left_out, 'refusal')}. Narrow the window to see them.`,
        ),
    );
  }
}
