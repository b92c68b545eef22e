#include "projections/rewritten_log.hpp"

#include <ranges>

#include "projections/derived_writer.hpp"
#include "projections/erasure/eraser.hpp"

namespace partylog {
namespace {

constexpr std::string_view staged_prefix = "staged-";

Hash digest_at(Log& log, Position position) {
  Projection projection = nearest_to(log, {position});
  fold(projection, log, {position}, {}, std::launch::deferred);
  return digest_of(*projection.state);
}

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

void keep_replaced_requests(Log& log, Position last, const PersonalText& personal,
                            ErasedPlayers& erased, const Job& job) {
  const Time now = time_near(log, last);
  const Projection start = nearest_to(log, {.position = last, .retries_end = now});
  for (const Receipt& receipt : start.state->pruned_receipts) {
    if (receipt.until > now && personal.is_named_in_request_id(receipt))
      erased.add_request(receipt.actor, receipt.request_id, receipt.until);
  }
  for (CommitReader reader{log, start.head}; reader.head().position < last && reader.advance();) {
    const Commit& commit = reader.commit();
    job.reached(commit.position, last);
    if (commit.retry_until > now && personal.is_named_in_request_id(commit))
      erased.add_request(commit.request.actor, commit.request.request_id,
                         commit.retry_until.value());
  }
  erased.save(log);
}

std::unique_ptr<Rewrite> stage_erasure(Log& log, Position last, const PersonalText& personal,
                                       StoreNumber index, const MaintenancePlan& plan,
                                       const Job& job) {
  for (const std::string& name : staged_names(log)) log.derived().remove(name);
  Eraser eraser{personal};
  const Hash digest = digest_at(log, last);

  CommitReader reader{log, base_of(log).head};
  std::optional<Base> base;
  // Folding the rewritten commits shows that they are sound.
  Projection folded;
  if (reader.head() != Head{}) base = as_base(erased_base(beginning_of(log), eraser), &folded);
  std::unique_ptr<Rewrite> rewrite = log.rewrite(base);
  Head head = folded.head;
  DerivedWriter derived{log, folded, plan, commit_at(log, last).at, index, staged_prefix};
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
      derived.add(commit);
      advance(folded, commit, head);
    }
    if (head != frame.head()) throw StoreError("a rewritten frame would not read back");
    rewrite->add(written.frame());
  }
  derived.flush();
  if (digest_of(*folded.state) != digest)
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
