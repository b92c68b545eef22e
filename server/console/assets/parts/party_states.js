import {ask} from '../api.js';

/** So many states are fetched together, since most of the cost is that of reaching the first. */
const batchSize = 10;

/** A party around each of its commits, fetched as the stepper comes near. */
export class PartyStates {
  /** @type {Map<number, Promise<import('../api.js').Answer<Step>>>} */
  #batches = new Map();
  #subject;
  #commits;
  #signal;

  /**
   * @param {import('./subject.js').Subject} subject
   * @param {Commit[]} commits
   * @param {AbortSignal} signal
   */
  constructor(subject, commits, signal) {
    this.#subject = subject;
    this.#commits = commits;
    this.#signal = signal;
  }

  /**
   * It also starts to fetch the batches on either side.
   *
   * @param {number} index
   */
  async at(index) {
    const number = Math.floor(index / batchSize);
    const answer = await this.#batch(number);
    for (const neighbour of [number + 1, number - 1]) {
      if (neighbour * batchSize in this.#commits) this.#batch(neighbour).catch(() => {});
    }
    return {
      answer,
      step: answer.lines.find(({position}) => position === this.#commits[index].position),
    };
  }

  /** @param {number} number */
  #batch(number) {
    const known = this.#batches.get(number);
    if (known) return known;
    const commits = this.#commits.slice(number * batchSize, (number + 1) * batchSize);
    const positions = `${commits[0].position}..${commits.at(-1)?.position}`;
    const {log, flags} = this.#subject;
    const batch = ask(log, 'history', {party: flags.party, positions, states: true}, this.#signal);
    this.#batches.set(number, batch);
    batch.catch(() => this.#batches.delete(number));
    return batch;
  }
}
