#include "log/store/postgres/postgres_log.hpp"

#include "log/store/postgres/new_frames.hpp"
#include "log/store/postgres/upkeep.hpp"

namespace partylog::postgres {
namespace {

class FrameRows final : public FrameCursor {
 public:
  FrameRows(Realm realm, Position from) : realm_(std::move(realm)), from_(from) {}

  std::optional<std::string_view> next() override {
    if (read_ == page_.size()) fetch_page();
    if (page_.empty()) return std::nullopt;
    const Row& row = page_[read_++];
    from_ = Position{integer_at(row, 0)} + 1;
    return text_at(row, 1);
  }

 private:
  /// Fetches the next page. Pages start small and grow, since a reader wants either one frame or
  /// all.
  void fetch_page() {
    constexpr std::int64_t most_frames = 256;
    page_ =
        realm_.database->run({"SELECT last_position, bytes FROM partylog_frames WHERE realm = $1 "
                              "AND last_position >= $2 "
                              "ORDER BY last_position LIMIT $3",
                              {realm_.id, number(from_), page_frames_}});
    read_ = 0;
    page_frames_ = std::min(page_frames_ * 4, most_frames);
  }

  Realm realm_;
  Position from_;
  std::vector<Row> page_;
  std::size_t read_ = 0;
  std::int64_t page_frames_ = 1;
};

}  // namespace

PostgresLog::PostgresLog(Realm realm, Access access, const LeaseHolder& holder)
    : realm_(std::move(realm)), derived_(realm_, [this] { check_not_deposed(); }) {
  if (access == Access::create) realm_.require_vacant();
  if (access != Access::read) lease_.emplace(realm_, holder);
}

Generation PostgresLog::claim(Generation at_least) {
  const auto rows =
      realm_.database->run({"UPDATE partylog_realms SET generation = greatest(generation + 1, $3) "
                            "WHERE id = $1 AND holder = $2 RETURNING generation",
                            {realm_.id, holder(), number(at_least)}});
  if (rows.empty()) throw LeaseTaken(fenced().cause);
  return Generation{integer_at(rows[0], 0)};
}

AppendResult PostgresLog::append(const Head& expected, const Frame& frame) {
  AppendResult result = keep_trying(expected, frame);
  if (result.outcome == Appended::committed && listener_) listener_(frame);
  return result;
}

AppendResult PostgresLog::keep_trying(const Head& expected, const Frame& frame) {
  constexpr std::chrono::milliseconds between_tries{20};
  AppendResult failure{Appended::fenced,
                       "this writer's lease has lapsed, or another has taken over the log"};
  // Retry for at most one lease period. Renewals can succeed while appends fail, and then another
  // node should get to try.
  const auto began = std::chrono::steady_clock::now();
  while (holds_lease() && std::chrono::steady_clock::now() < began + lease_->period()) {
    try {
      if (try_append(expected, frame)) return {Appended::committed};
      // Nothing was appended, but an earlier attempt may have succeeded with only its reply lost.
      const bool was_stored = failure.outcome == Appended::unknown && confirm(frame);
      return was_stored ? AppendResult{Appended::committed} : failure;
    } catch (const Outage& outage) {
      failure = {Appended::unknown, outage.what()};
    } catch (const StoreError& error) {
      return {Appended::unknown, error.what()};
    }
    std::this_thread::sleep_for(between_tries);
  }
  return failure;
}

// The append is one statement, so that a paused writer holds no lock.
bool PostgresLog::try_append(const Head& expected, const Frame& frame) {
  const Head& head = frame.head();
  const std::string bytes = frame.bytes();
  return !realm_.database
              ->run({"WITH moved AS ("
                     "  UPDATE partylog_realms SET log_id = $6, head_position = $7, head_hash = $8"
                     "  WHERE id = $1 AND holder = $2 AND lease_until > now() AND generation = $3"
                     "    AND head_position = $4 AND head_hash = $5 RETURNING id) "
                     "INSERT INTO partylog_frames (realm, last_position, hash, bytes) "
                     "SELECT id, $7, $8, $9 FROM moved RETURNING realm",
                     {realm_.id, holder(), number(frame.generation()), number(expected.position),
                      Bytes{as_text(expected.hash)}, Bytes{as_text(head.log)},
                      number(head.position), Bytes{as_text(head.hash)}, Bytes{bytes}}})
              .empty();
}

// This is a write, not a query, because the earlier attempt can be visible before it has reached
// the replica. Once the replica has this write, it has that one too.
bool PostgresLog::confirm(const Frame& frame) {
  return !realm_.database
              ->run({"UPDATE partylog_realms SET generation = generation "
                     "WHERE id = $1 AND holder = $2 AND generation = $3 "
                     "AND head_position = $4 AND head_hash = $5 RETURNING id",
                     {realm_.id, holder(), number(frame.generation()),
                      number(frame.head().position), Bytes{as_text(frame.head().hash)}}})
              .empty();
}

Time PostgresLog::now() const {
  const auto rows =
      realm_.database->run({"SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::BIGINT"});
  return Time{Duration{integer_at(rows.at(0), 0)}};
}

void PostgresLog::prune(const Base& base) {
  const std::int64_t cut = number(base.head.position);
  const Bytes hash{as_text(base.head.hash)};
  const std::string base_bytes = base.bytes();
  std::vector<Statement> steps{
      {"DELETE FROM partylog_frames WHERE realm = $1 AND last_position <= $2", {realm_.id, cut}},
      // An interrupted rewrite may have left copies of them.
      {"DELETE FROM partylog_frames WHERE realm = $1", {~realm_.id}},
      {"INSERT INTO partylog_frames (realm, last_position, hash, bytes) VALUES ($1, 0, $2, $3)",
       {realm_.id, hash, Bytes{base_bytes}}}};
  std::string rest;
  if (const auto frames = read(base.head.position + 1); const auto bytes = frames->next()) {
    Frame straddling = Frame::parse(*bytes);
    straddling.drop_through(base.head.position);
    rest = straddling.bytes();
    steps.push_back(
        {"UPDATE partylog_frames SET bytes = $3 WHERE realm = $1 AND last_position = $2",
         {realm_.id, number(straddling.head().position), Bytes{rest}}});
  }
  // Update this row last, since its lock blocks the renewal of the lease.
  steps.push_back(
      {"UPDATE partylog_realms SET log_id = $3, head_position = greatest(head_position, $4), "
       "head_hash = CASE WHEN head_position < $4 THEN $5 ELSE head_hash END "
       "WHERE id = $1 AND holder = $2 RETURNING id",
       {realm_.id, holder(), Bytes{as_text(base.head.log)}, cut, hash}});
  if (!realm_.database->run_together(steps)) throw LeaseTaken(fenced().cause);
}

std::unique_ptr<Rewrite> PostgresLog::rewrite(const std::optional<Base>& base) {
  return std::make_unique<NewFrames>(realm_, std::string{holder()}, base);
}

void PostgresLog::purge(Position /*last*/, const std::stop_token& stop) {
  check_not_deposed();
  scrub_deleted_rows(*realm_.database, stop);
}

Position PostgresLog::durable_end() {
  if (known_head().position != replicated_.load()) replicated_ = replicated_end(realm_);
  return replicated_;
}

std::unique_ptr<FrameCursor> PostgresLog::read(Position from) const {
  return std::make_unique<FrameRows>(realm_, std::max(from, Position{1}));
}

std::optional<Base> PostgresLog::base() const {
  const auto rows = realm_.database->run(
      {"SELECT bytes FROM partylog_frames WHERE realm = $1 AND last_position = 0", {realm_.id}},
      default_timeout);
  return rows.empty() ? std::nullopt : std::optional{Base::parse(text_at(rows[0], 0))};
}

// What a deposed writer has collected may be from before an erasure by the next.
void PostgresLog::check_not_deposed() const {
  if (lease_ && !lease_->is_held()) throw LeaseTaken(fenced().cause);
}

std::string_view PostgresLog::holder() const {
  if (!lease_) throw UsageError("a log that was opened for reading cannot be written to");
  return lease_->holder();
}

}  // namespace partylog::postgres
