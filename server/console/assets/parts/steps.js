import {ask} from '../api.js';

/** So many states are fetched together, since most of the cost is that of reaching the first. */
const batchSize = 10;

/** A party's commits and its states, fetched as the stepper comes near them. */
export class Steps {
  /** @type {Commit[]} */
  commits = [];
  /** @type {Map<number, Promise<import('../api.js').Answer<Step>>>} */
  #batches = new Map();
  /** @type {Promise<void> | null} */
  #loading = null;
  #subject;
  #signal;

  /**
   * @param {import('./subject.js').Subject} subject
   * @param {import('../api.js').Answer<Commit>} firstPage
   * @param {AbortSignal} signal
   */
  constructor(subject, firstPage, signal) {
    this.#subject = subject;
    this.#signal = signal;
    this.lastPage = firstPage;
    this.commits.push(...firstPage.lines);
  }

  /**
   * The index of the first commit that passes `test`, or else of the last.
   *
   * @param {(commit: Commit, index: number) => boolean} test
   */
  async find(test) {
    while (!this.commits.some(test) && this.lastPage.next) {
      this.#loading ??= this.lastPage
        .next()
        .then(page => {
          this.lastPage = page;
          this.commits.push(...page.lines);
        })
        .finally(() => (this.#loading = null));
      await this.#loading;
    }
    const index = this.commits.findIndex(test);
    return index < 0 ? this.commits.length - 1 : index;
  }

  /**
   * It also starts to fetch the batches on either side.
   *
   * @param {number} index
   */
  async stateAt(index) {
    const number = Math.floor(index / batchSize);
    const answer = await this.#batch(number);
    for (const neighbour of [number + 1, number - 1]) {
      if (neighbour * batchSize in this.commits) this.#batch(neighbour).catch(() => {});
    }
    return {
      answer,
      step: answer.lines.find(({position}) => position === this.commits[index].position),
    };
  }

  /** @param {number} number */
  #batch(number) {
    const known = this.#batches.get(number);
    if (known) return known;
    const commits = this.commits.slice(number * batchSize, (number + 1) * batchSize);
    const positions = `${commits[0].position}..${commits.at(-1)?.position}`;
    const {log, flags} = this.#subject;
    const batch = ask(log, 'history', {party: flags.party, positions, states: true}, this.#signal);
    this.#batches.set(number, batch);
    batch.catch(() => this.#batches.delete(number));
    return batch;
  }
}
