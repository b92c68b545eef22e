/** @file
 * partylog for any language: the lines of `partylog apply` (docs/cli.md) in, JSON out.
 *
 * Text is UTF-8 and ends with a zero. What you pass in stays yours, and is not used after the call.
 *
 * A function with a `text` parameter always sets `*text`: to its answer, to NULL if it has none, or
 * to a message if it returns a negative status. That string is yours, to be given to
 * `partylog_free`. Pass NULL for `text` to drop it.
 *
 * Any thread may call; calls on one engine take turns. Nothing calls back, and nothing throws.
 *
 * A program built against this header runs with every later release of the library. Later releases
 * add functions, options, negative statuses, kinds of message, and fields in the JSON.
 */
#ifndef PARTYLOG_PARTYLOG_H
#define PARTYLOG_PARTYLOG_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An open log and its writer, from `partylog_open`. */
typedef struct partylog_engine partylog_engine;

/** The statuses that the functions return. */
enum {
  /** Also for a refused command or an unreadable line, whose answer says `"ok":false`. */
  PARTYLOG_OK = 0,
  /** Not now; each function says why. */
  PARTYLOG_AGAIN = 1,
  /** Options, a sender or a request that cannot be understood. Nothing was changed. */
  PARTYLOG_INPUT_ERROR = -1,
  /** A NULL argument, such as a closed engine. Nothing was changed. */
  PARTYLOG_USAGE_ERROR = -2,
  /** The log cannot be opened or written. Lines that were not yet answered may or may not be
   * stored: close, open again, and retry them with their `request_id`. */
  PARTYLOG_STORE_ERROR = -3,
  /** Anything else, such as a lack of memory. Treat it as the one above. */
  PARTYLOG_OTHER_ERROR = -4
};

/** Becomes the writer of the log in `directory`, starting one if that is missing or empty;
 * ":memory:" is a log for tests. Sets `*engine`, to NULL on failure.
 *
 * `options` is NULL or a JSON object with any of:
 * - `"preset": "coop"` or `"rules_file": "rules.toml"`, and `"rules": {"max_size": 6}`. Without
 *   them, a new log gets "lobby" and an existing one keeps its own. Opening fails if they differ
 *   from an existing log's.
 * - `"resume": false`. Do not give everyone a fresh grace on opening an existing log.
 * - `"pushes": false`. Leave pushes out of `partylog_poll`.
 * - `"commits": true`. Put every commit from now on into it.
 * - `"clock": "2026-03-01T21:00:00Z"`. For tests: time starts there, and only a line's "at" moves
 *   it.
 * - `"max_backlog": 1000`. How much may be unanswered or unpolled before PARTYLOG_AGAIN.
 * - `"max_clock_leap": "365d"`. Refuse to open if the clock is further than this past the last
 *   commit. That is the default, and "never" accepts any leap.
 * - `"retention": "90d"`. Drop commits in the background once they are this old.
 */
int partylog_open(const char* directory, const char* options, partylog_engine** engine,
                  char** text);

/** Runs a line, waits for the disk, and gives its answer. Its pushes also come through
 * `partylog_poll`: send clients those, which are in the log's order and have the handoff tokens.
 * PARTYLOG_AGAIN, and nothing is run, if too much is waiting to be polled. */
int partylog_apply(partylog_engine* engine, const char* line, char** text);

/** Answers a line with "ask" at once. It does not wait for the disk and fires no timer, so it sees
 * a command as soon as that is decided, which may be before it is durable. */
int partylog_query(partylog_engine* engine, const char* line, char** text);

/** Takes a line without waiting for the disk. `partylog_poll` gives its answer, less "fired" and
 * "pushes", beside your `tag`. PARTYLOG_AGAIN, and nothing is taken, if the backlog is full; there
 * is always room for a disconnect. */
int partylog_submit(partylog_engine* engine, const char* line, int64_t tag, char** text);

/** As `partylog_submit`, for a `line` that came from a player's client and may say anything. It
 * runs as that player, under the rate limit, and cannot give "actor", "at" or "facts", be a command
 * of the host's, or ask about another player. Its answer is safe to send back to the client.
 *
 * `sender` is what you know yourself: {"actor": "bob"}, and perhaps "facts", and the "source" that
 * wrong join codes are counted for. */
int partylog_submit_client(partylog_engine* engine, const char* sender, const char* line,
                           int64_t tag, char** text);

/** Takes players out of the whole log, in the background. `request` is {"players": ["bob"]},
 * perhaps with an "origin". Once no file holds their data, `partylog_poll` gives a receipt as the
 * answer to `tag`. Its "unknown" has the places in "players", from 0, of the ids that the log did
 * not have. If the engine closes first, the next writer finishes the erasure. */
int partylog_erase(partylog_engine* engine, const char* request, int64_t tag, char** text);

/** Gives counters such as "accepted", "backlog" and "parties" as a JSON object. Does not wait. */
int partylog_stats(partylog_engine* engine, char** text);

/** Reads the log in `directory` as a subcommand does with `--json`, also while it is being
 * written. This can take seconds and holds up no engine, so call it from a thread of its own.
 *
 * `request` names one of show, rules, history, why, players, teammates, timeline, diff, stats,
 * report, replay, extract and verify, and gives its flags. "limit" is the most lines of a list or a
 * case to return. An argument without a flag has its name from `--help`, in lower case. The flags
 * that write, follow or name another log are refused.
 *
 *     {"read": "why", "player": "bob", "around": "21:40", "share": true}
 *
 * The answer has the "lines" that the subcommand prints, and as "notes" what it says beside them.
 * "ok" is false if it found damage or a difference, and "more" is true if the limit cut it short.
 * It then has a "cursor": add that to the same request for the next page.
 *
 *     {"ok": true, "more": false, "lines": [{...}], "notes": []}
 */
int partylog_read(const char* directory, const char* request, char** text);

/** Gives what has become durable as a JSON array, oldest first, or NULL if there is nothing. Does
 * not wait. Skip the messages that you do not know; these exist:
 * - `{"tag": 7, "answer": {...}}`
 * - `{"push": {"to": "bob", "type": "sync", ...}}`
 * - `{"commit": {...}}`
 * - `{"warning": "..."}`, if upkeep failed without harm to the log, or the clock looks wrong.
 */
int partylog_poll(partylog_engine* engine, char** text);

/** As `partylog_poll`, but stops after about `budget_us` microseconds, and leaves the rest for the
 * next call. A negative budget has no limit. */
int partylog_poll_for(partylog_engine* engine, int64_t budget_us, char** text);

/** Fires the timers that are due, for about `budget_us` microseconds at most; a negative budget has
 * no limit. Call it every frame. PARTYLOG_AGAIN if the budget ran out first. */
int partylog_tick(partylog_engine* engine, int64_t budget_us, char** text);

/** 1 if both are in one party; else 0, also for a NULL argument. It neither waits for the disk nor
 * allocates, and sees a command as soon as that is decided. */
int partylog_same_party(partylog_engine* engine, const char* player, const char* other);

/** Stores what was submitted and gives the last messages, as `partylog_poll` does. Whatever it
 * returns, it frees the engine and sets `*engine` to NULL; if that is NULL already, it does
 * nothing. No other call on the engine may be running, and no copy of the pointer may be used
 * again. If the log has failed it gives only that error, so poll first. */
int partylog_close(partylog_engine** engine, char** text);

/** Frees a `text` that another function gave. NULL is fine. */
void partylog_free(char* text);

/** The release of the library, such as "0.3.0". Not to be freed. */
const char* partylog_release(void);

#ifdef __cplusplus
}
#endif

#endif
