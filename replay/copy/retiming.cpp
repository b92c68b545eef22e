#include <fmt/format.h>

#include "log/describe/describe.hpp"
#include "log/store/store.hpp"
#include "replay/copy/rewriting.hpp"

namespace partylog {
namespace {

/// Moves what lies in the future back, so that the log ends now.
class Retimer {
 public:
  Retimer(Time now, Time end) : now_(now), lead_(end - now) {}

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

  Time now_;
  Duration lead_;
  Time previous_{};
  Duration shift_{};
};

}  // namespace

Copy retime(Log& log, const Location& destination, const Progress& progress) {
  log.catch_up();
  const Time now = log.now();
  const Time end = extent_of(log).last_at;
  if (end <= now) {
    throw InputError(fmt::format("the log ends at {}, which is not ahead of the clock, {}",
                                 to_string(end), to_string(now)));
  }
  Retimer retimer{now, end};
  const auto edit = [&](auto& value) { retimer.edit(value); };
  const Edits edits{
      .record = edit, .commit = edit, .base_time = [&](Time& at) { retimer.edit_time(at); }};
  return rewrite(log, destination, edits, OnDamage::fail, Keep::beginning, progress);
}

}  // namespace partylog
