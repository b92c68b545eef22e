#include "log/store/postgres/new_frames.hpp"

#include "log/store/postgres/lease.hpp"

namespace partylog::postgres {

NewFrames::NewFrames(Realm realm, std::string holder, const std::optional<Base>& base)
    : realm_(std::move(realm)), holder_(std::move(holder)) {
  discard();
  if (base) waiting_.push_back({Position{}, base->head.hash, base->bytes()});
}

NewFrames::~NewFrames() {
  try {
    discard();
  } catch (const std::exception&) {
    return;  // The next rewrite will discard them.
  }
}

void NewFrames::add(const Frame& frame) {
  // A commit's sync may have to wait for all of a transaction.
  constexpr std::size_t transaction_bytes = std::size_t{1} << 20;
  last_ = frame.head().position;
  waiting_.push_back({last_, frame.head().hash, frame.bytes()});
  waiting_bytes_ += waiting_.back().bytes.size();
  if (waiting_bytes_ >= transaction_bytes) store_waiting();
}

void NewFrames::publish() {
  store_waiting();
  run({{"DELETE FROM partylog_frames WHERE realm = $1 AND last_position <= $2",
        {realm_.id, number(last_)}},
       {"UPDATE partylog_frames SET realm = $1 WHERE realm = $2", {realm_.id, ~realm_.id}}});
}

void NewFrames::discard() { run({{"DELETE FROM partylog_frames WHERE realm = $1", {~realm_.id}}}); }

void NewFrames::store_waiting() {
  std::vector<Statement> steps;
  steps.reserve(waiting_.size());
  for (const auto& [last, hash, bytes] : waiting_) {
    steps.push_back(
        {"INSERT INTO partylog_frames (realm, last_position, hash, bytes) VALUES ($1, $2, $3, $4)",
         {~realm_.id, number(last), Bytes{as_text(hash)}, Bytes{bytes}}});
  }
  run(std::move(steps));
  waiting_.clear();
  waiting_bytes_ = 0;
}

void NewFrames::run(std::vector<Statement> steps) {
  // Lock this row last, since that holds up commits and the renewal of the lease.
  steps.push_back({"SELECT id FROM partylog_realms WHERE id = $1 AND holder = $2 FOR SHARE",
                   {realm_.id, holder_}});
  if (!realm_.database->run_together(steps)) throw LeaseTaken(fenced().cause);
}

}  // namespace partylog::postgres
