// The header's time zone. The URL has the one on screen, and the browser remembers the last choice.

import {BadQuestion, about} from '../api.js';
import {fill, h} from '../dom.js';
import {amended, field, go} from '../route.js';
import {browserZone, setZone, spelled, zone} from '../time.js';
import {messageOf} from './panel.js';

const box = /** @type {HTMLInputElement} */ (document.querySelector('#zone'));
const notice = /** @type {HTMLElement} */ (document.querySelector('#zone-notice'));

/**
 * The zone's proper name, or null unless both the browser and the console know it.
 *
 * @param {string} typed
 */
async function known(typed) {
  try {
    const name = spelled(typed);
    await about(name);
    return name;
  } catch (error) {
    if (error instanceof RangeError || error instanceof BadQuestion) return null;
    throw error;
  }
}

/** @param {string} name */
const unknown = name => `“${name}” is not a known time zone, such as UTC or Asia/Seoul.`;

/** @param {string | null} problem */
function showZone(problem) {
  box.value = zone();
  notice.hidden = problem === null;
  fill(notice, problem && h('span', {role: 'alert'}, `${problem} Times are in ${zone()}.`));
}

/**
 * Takes the first known zone of the URL's, the last choice and the browser's, and puts it into the
 * URL.
 *
 * @param {AbortSignal} signal
 */
export async function adoptZone(signal) {
  const wanted = [field('tz'), localStorage.getItem('zone'), browserZone, 'UTC'];
  let problem = null;
  for (const typed of wanted.filter(name => name !== null)) {
    const name = typed === zone() ? typed : await known(typed);
    signal.throwIfAborted();
    if (name !== null) {
      setZone(name);
      break;
    }
    problem ??= unknown(typed);
  }
  showZone(problem);
  if (field('tz') !== zone()) history.replaceState(history.state, '', amended({}));
}

async function changeZone() {
  const typed = box.value.trim();
  // The header never names a zone that the times are not in.
  showZone(null);
  try {
    const name = await known(typed);
    if (name === null) return showZone(unknown(typed));
    localStorage.setItem('zone', name);
    if (name !== zone()) go(amended({tz: name}));
  } catch (error) {
    showZone(`Cannot change the zone (${messageOf(error)}).`);
  }
}

box.addEventListener('change', () => void changeZone());
box.addEventListener('focus', () => box.select());
box.list?.append(
  ...['UTC', ...Intl.supportedValuesOf('timeZone')].map(value => h('option', {value})),
);
