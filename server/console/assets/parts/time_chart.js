// Rows that share an axis of time, over which a period can be dragged out.

import {h} from '../dom.js';
import {ticks} from '../time.js';

/**
 * The style that puts `from` to `to` in its place on a track, cut to `period`.
 *
 * @param {Period} period
 * @param {number} from
 */
export function placed(period, from, to = from) {
  /** @param {number} time */
  const percent = time =>
    (100 * (Math.min(Math.max(time, period.from), period.to) - period.from)) /
    (period.to - period.from);
  return {left: `${percent(from)}%`, ...(to > from && {width: `${percent(to) - percent(from)}%`})};
}

/**
 * @param {HTMLElement} chart
 * @param {HTMLElement} overlay It covers the tracks.
 * @param {Period} period
 * @param {(dragged: Period) => void} onDrag
 * @param {(time: number) => void} onClick
 */
function listenForDrags(chart, overlay, period, onDrag, onClick) {
  const leastPixels = 5;
  const brush = h('div', {class: 'selection'});
  /** @type {PointerEvent | null} */
  let start = null;
  /** @param {PointerEvent} event */
  const timeAt = ({clientX}) => {
    const {left, width} = overlay.getBoundingClientRect();
    return (
      period.from + Math.min(Math.max((clientX - left) / width, 0), 1) * (period.to - period.from)
    );
  };
  /** @type {(one: PointerEvent, other: PointerEvent) => Period} */
  const between = (one, other) => ({
    from: Math.min(timeAt(one), timeAt(other)),
    to: Math.max(timeAt(one), timeAt(other)),
  });
  const stop = () => {
    start = null;
    brush.remove();
    chart.classList.remove('dragging');
  };

  chart.addEventListener('dragstart', event => event.preventDefault());
  chart.addEventListener('pointercancel', stop);
  chart.addEventListener('pointerdown', event => {
    if (event.button === 0 && event.target instanceof Element && event.target.closest('.track'))
      start = event;
  });
  chart.addEventListener('pointermove', event => {
    if (event.buttons === 0) return stop();
    if (!start || (!brush.isConnected && Math.abs(event.clientX - start.clientX) < leastPixels))
      return;
    chart.setPointerCapture(event.pointerId);
    chart.classList.add('dragging');
    const {from, to} = between(start, event);
    Object.assign(overlay.appendChild(brush).style, placed(period, from, to));
  });
  chart.addEventListener('pointerup', event => {
    const [began, isDrag] = [start, brush.isConnected];
    stop();
    if (began && isDrag) onDrag(between(began, event));
    else if (began && !(event.target instanceof HTMLAnchorElement)) onClick(timeAt(event));
  });
}

/**
 * The `aria-label` of whatever is under the pointer shows below the chart.
 *
 * @param {object} options
 * @param {Period} options.period
 * @param {{label: Child, track?: Child}[]} options.rows One without a track is a heading.
 * @param {Child} [options.over] Drawn over all the tracks.
 * @param {string} options.hint
 * @param {(dragged: Period) => void} options.onDrag
 * @param {(time: number) => void} options.onClick
 */
export function timeChart({period, rows, over, hint, onDrag, onClick}) {
  const times = ticks(period);
  const labels = times.map(({at, label}) => h('span', {style: placed(period, at)}, label));
  const overlay = h(
    'div',
    {class: 'overlay'},
    times.map(({at}) => h('div', {class: 'rule', style: placed(period, at)})),
    over,
  );
  const chart = h(
    'div',
    {class: 'chart'},
    h(
      'div',
      {class: 'row axis', 'aria-hidden': 'true'},
      h('div'),
      h('div', {class: 'track'}, labels),
    ),
    rows.map(({label, track}) =>
      h(
        'div',
        {class: track ? 'row' : 'row heading'},
        h('div', {class: 'label'}, label),
        h('div', {class: 'track'}, track),
      ),
    ),
    overlay,
  );
  const readout = h('p', {class: 'readout soft'}, hint);
  chart.addEventListener('pointerleave', () => (readout.textContent = hint));
  chart.addEventListener('pointerover', ({target}) => {
    readout.textContent = (target instanceof Element && target.ariaLabel) || hint;
  });
  listenForDrags(chart, overlay, period, onDrag, onClick);
  return [h('div', {class: 'chart-frame'}, chart), readout];
}
