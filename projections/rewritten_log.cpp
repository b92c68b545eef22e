#include "projections/rewritten_log.hpp"

#include <ranges>

#include "projections/erasure/eraser.hpp"
#include "projections/index/index_writer.hpp"

namespace partylog {
namespace {

constexpr std::string_view staged_prefix = "staged-";

Hash digest_at(Log& log, Position position) {
  Projection projection = nearest_to(log, {position});
  fold(projection, log, {position}, {}, std::launch::deferred);
  return digest_of(*projection.state);
}

/// Folds the rewritten commits, which shows that they are sound, and makes their derived data.
class NewProjections {
 public:
  NewProjections(Log& log, Projection base, StoreNumber index, const MaintenancePlan& plan,
                 Time now)
      : log_(log),
        plan_(plan),
        now_(now),
        projection_(std::move(base)),
        index_(log, plan.index, index, projection_.head),
        segment_(plan.index, projection_.head.position),
        last_snapshot_(projection_.head.position) {}

  const State& state() const { return *projection_.state; }

  void add(const Commit& commit, const Head& head) {
    advance(projection_, commit, head);
    segment_.add(commit);
    if (segment_.is_complete())
      index_.add(std::exchange(segment_, {plan_.index, head.position}), head);
    if (head.position < last_snapshot_ + plan_.distance_at(state(), commit.at, now_)) return;
    save_snapshot(log_, projection_, staged_prefix);
    last_snapshot_ = head.position;
  }

 private:
  Log& log_;
  const MaintenancePlan& plan_;
  Time now_;
  Projection projection_;
  IndexWriter index_;
  SegmentBuilder segment_;
  Position last_snapshot_;
};

Projection erased_base(const Projection& original, Eraser& eraser) {
  // The old hash would confirm a guess at what was erased.
  Head head = original.head;
  random_bytes(head.hash);
  Projection base = blank_projection(header_of(*original.state, head));
  for_each_record(*original.state, [&](Record record) {
    eraser.edit(record);
    restore(*base.state, std::move(record));
  });
  return base;
}

std::vector<std::string> staged_names(Log& log) {
  std::vector<std::string> names = log.derived().names();
  std::erase_if(names, [](const std::string& name) { return !name.starts_with(staged_prefix); });
  return names;
}

}  // namespace

std::optional<Forget> unapplied_forget(Log& log, Position position) {
  if (position <= base_of(log).head.position) return std::nullopt;
  const Commit commit = commit_at(log, position);
  const auto* forget = std::get_if<Forget>(&commit.request.command);
  if (forget == nullptr) throw DamageError(position, "an erasure has lost its plan");
  return forget->key.empty() ? std::nullopt : std::optional{*forget};
}

std::optional<std::vector<PlayerId>> pseudonyms_in_request(Log& log, Position position) {
  if (position <= base_of(log).head.position) return std::nullopt;
  const Commit commit = commit_at(log, position);
  const auto* request = std::get_if<Erase>(&commit.request.command);
  return request != nullptr ? std::optional{request->players} : std::nullopt;
}

std::unique_ptr<Rewrite> stage_erasure(Log& log, Position last, const PersonalText& personal,
                                       StoreNumber index, const MaintenancePlan& plan,
                                       const Job& job) {
  for (const std::string& name : staged_names(log)) log.derived().remove(name);
  Eraser eraser{personal};
  const Hash digest = digest_at(log, last);

  CommitReader reader{log, base_of(log).head};
  std::optional<Base> base;
  Projection beginning;
  if (reader.head() != Head{}) base = as_base(erased_base(beginning_of(log), eraser), &beginning);
  std::unique_ptr<Rewrite> rewrite = log.rewrite(base);
  Head head = beginning.head;
  NewProjections projections{log, std::move(beginning), index, plan, commit_at(log, last).at};
  FrameBuilder builder;
  for (Commit commit; head.position < last;) {
    if (!reader.advance()) throw DamageError(reader.head().position + 1, "the commit is missing");
    reader.decode_into(commit);
    job.reached(commit.position, last);
    eraser.edit(commit);
    builder.add(commit);
    if (commit.position < std::min(last, reader.frame().head().position)) continue;

    Frame frame = builder.finish(head, reader.frame().generation());
    // This hash covers the key, which is now gone. So it confirms no guess either.
    if (commit.position == last) frame.seal(reader.head().hash);
    // What is checked must be what a reader will get.
    FrameReader written{Frame::parse(frame.bytes())};
    for (const Hash& hash : written.frame().hashes_after(head)) {
      head = {frame.head().log, head.position + 1, hash};
      written.read(head.position, commit);
      projections.add(commit, head);
    }
    if (head != frame.head()) throw StoreError("a rewritten frame would not read back");
    rewrite->add(written.frame());
  }
  if (digest_of(projections.state()) != digest)
    throw StoreError("the rewritten log would not lead to the same state, so it was discarded");

  if (Frame rest = reader.frame(); rest.head().position > last) {
    rest.drop_through(last);
    rewrite->add(rest);
  }
  return rewrite;
}

void settle_staged_data(Log& log) {
  // The newest matter most, if this is interrupted.
  const std::vector<std::string> names = staged_names(log);
  const Position base = base_of(log).head.position;
  for (const std::string& name : std::views::reverse(names)) {
    const std::string own_name = name.substr(staged_prefix.size());
    if (const auto file = snapshot_named(own_name); file && file->position > base)
      log.derived().put(own_name, log.derived().get(name));
    log.derived().remove(name);
  }
  const std::vector<StoreNumber> stores = log.derived().stores();
  for (const StoreNumber unused : stores | std::views::drop(1)) log.derived().remove_store(unused);
}

}  // namespace partylog
