#include <fmt/format.h>

#include "log/describe/describe.hpp"
#include "log/store/opening.hpp"
#include "projections/maintenance.hpp"
#include "projections/snapshot/records.hpp"
#include "replay/copy/new_log.hpp"
#include "replay/past/rebuilding.hpp"

namespace partylog {
namespace {

/// Moves what lies in the future back, so that the log ends now.
class Retimer {
 public:
  /// It moves nothing.
  Retimer() = default;
  Retimer(Time now, Time end) : now_(now), lead_(end - now) {}

  Duration lead() const { return lead_; }

  /// A commit and its deadlines move by the same amount, but never to before the previous commit.
  void edit_time(Time& at) {
    shift_ = at <= now_ ? Duration::zero() : std::min(lead_, at - previous_);
    previous_ = at -= shift_;
  }

  void edit(Commit& commit) {
    Time at = commit.at;
    edit_time(at);
    shift(commit);
  }

  void edit(Record& record) const {
    shift(record);
    auto* receipt = std::get_if<Receipt>(&record.content);
    if (receipt == nullptr || !receipt->party) return;
    Party party = *receipt->party;
    shift(party);
    receipt->party = std::make_shared<Party>(std::move(party));
  }

 private:
  void shift(auto& value) const {
    for_each_of<Time>(value, [&](Time& time) {
      if (time > now_) time -= shift_;
    });
  }

  Time now_ = Time::max();
  Duration lead_{};
  Time previous_{};
  Duration shift_{};
};

Base rewritten_base(const Projection& original, const LogId& id, Retimer& retimer) {
  if (original.head == Head{}) return {};
  SnapshotHeader header =
      header_of(*original.state, {id, original.head.position, sha256({as_text(id)})});
  retimer.edit_time(header.time);
  header.parent = original.head.log;
  header.retries_end.reset();
  const Projection base = blank_projection(header);
  for_each_record(*original.state, [&](Record record) {
    retimer.edit(record);
    restore(*base.state, std::move(record));
  });
  return as_base(base);
}

/// A snapshot holds no receipts, so they come from the commits before it, unless those are damaged.
Projection with_receipts(Log& log, Projection snapshot, Time now) {
  if (snapshot.state->retries_end <= now) return snapshot;
  try {
    return fold_for_base(log, {snapshot.head.position}, now);
  } catch (const DamageError&) {
    return snapshot;
  }
}

/// Writes `log` again from `start`, under a new id that names it as the parent. `sound` is the
/// state up to which it has been folded, since only a fold shows whether a commit is valid.
Copy rewrite(Log& log, NewLog copy, Start start, const View& sound, Retimer retimer,
             const Progress& progress) {
  const Cursor end = sound.cursor();
  LogId id{};
  random_bytes(id);
  const Projection beginning =
      with_receipts(log, starting_point(log, start, {end.position}), sound.time());
  if (beginning.head.position > end.position) throw Pruned{};
  copy.begin_with(rewritten_base(beginning, id, retimer));
  copy.remember_erased_of(log, retimer.lead());
  const ProgressReporter reporter{log, progress};
  for (CommitReader reader{log, beginning.head};
       reader.head().position < end.position && reader.advance();) {
    Commit commit = reader.commit();
    reporter.reached(commit.position);
    for_each_of<Started>(commit, [&](Started& started) { started = {id, end.log}; });
    retimer.edit(commit);
    copy.add(commit);
  }
  // A log must have at least one commit.
  if (beginning.head.position == end.position) {
    copy.add({.at = sound.time(),
              .generation = beginning.state->generation,
              .request = {.command = Tick{}},
              .format = format_version});
  }
  return std::move(copy).publish(progress);
}

}  // namespace

Salvaged salvage(Log& log, const Location& destination, Keep keep, const Progress& progress) {
  NewLog copy{stage(destination)};
  const Start start = keep == Keep::latest ? Start::latest_snapshot : Start::beginning;
  const auto [sound, damage] = rebuild(log, {}, start, progress);
  if (damage && sound.cursor().position == Position{}) throw DamageError(*damage);
  Copy made = rewrite(log, std::move(copy), start, sound, {}, progress);
  if (damage) return CutShort<Copy>{*damage, std::move(made)};
  return made;
}

Copy retime(Log& log, const Location& destination, const Progress& progress) {
  log.catch_up();
  const Time now = log.now();
  const Time end = extent_of(log).last_at;
  if (end <= now) {
    throw InputError(fmt::format("the log ends at {}, which is not ahead of the clock, {}",
                                 to_string(end), to_string(now)));
  }
  NewLog copy{stage(destination)};
  const auto [sound, damage] = rebuild(log, {}, Start::beginning, progress);
  if (damage) throw DamageError(*damage);
  return rewrite(log, std::move(copy), Start::beginning, sound, {now, end}, progress);
}

}  // namespace partylog
