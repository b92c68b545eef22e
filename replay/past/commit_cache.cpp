#include "replay/past/commit_cache.hpp"

namespace partylog {
namespace {

std::size_t hash_within_kind(const PlayerId& player) { return std::hash<PlayerId>{}(player); }
std::size_t hash_within_kind(const NameOf& use) { return hash_within_kind(use.player); }
std::size_t hash_within_kind(const CodeHash& code) { return std::hash<std::string>{}(code.hash); }
std::size_t hash_within_kind(const CodeSource& from) {
  return std::hash<std::string>{}(from.source);
}
std::size_t hash_within_kind(const MatchName& match) { return std::hash<std::string>{}(match.id); }
std::size_t hash_within_kind(Counter auto id) { return static_cast<std::size_t>(number(id)); }
std::size_t hash_within_kind(HostChange /*change*/) { return 0; }
std::size_t hash_within_kind(ErasureStep /*step*/) { return 0; }
std::size_t hash_within_kind(OpenSearch /*search*/) { return 0; }

/// Far cheaper than its `Term`, and only for this process.
template <class Kind>
std::uint32_t quick_hash(const Kind& mention) {
  return static_cast<std::uint32_t>(hash_within_kind(mention) * std::variant_size_v<Mention> +
                                    boost::mp11::mp_find<Mention, Kind>::value);
}

std::uint32_t quick_hash(const Mention& mention) {
  return std::visit([](const auto& held) { return quick_hash(held); }, mention);
}

}  // namespace

std::shared_ptr<const Commit> CommitCache::at(Position position) {
  if (const auto kept = commits_.find(position); kept != commits_.end()) return kept->second;
  CommitReader& reader = reader_after(position - 1);
  if (!reader.advance()) throw DamageError(position, "the commit is missing");
  return keep(decoded_, reader.decode_into(decoded_));
}

CommitCache::Stamp CommitCache::stamp_at(Position position) {
  const Outline* outline = outline_with(position);
  if (outline == nullptr) throw DamageError(position, "the commit is missing");
  return outline->stamps[static_cast<std::size_t>(number(position) - number(outline->after) - 1)];
}

std::shared_ptr<const Commit> CommitCache::first_with(std::span<const Mention> mentions,
                                                      CommitRange within, Commits among) {
  constexpr std::size_t most_mentions = 10'000;
  if (found_.size() > most_mentions) {
    found_.clear();
    wanted_.clear();
  }
  for (const Mention& mention : mentions) wanted_.insert(quick_hash(mention));
  Position first{};
  std::exception_ptr damage;
  for (const Mention& mention : mentions) {
    try {
      first = first_with(mention, within, among).value_or(first);
      if (first != Position{}) within.last = first - 1;
    } catch (const DamageError& error) {
      // Another mention may have a commit that comes before the damage.
      damage = std::current_exception();
      within.last = std::min(within.last, error.position() - 1);
      first = {};
    }
  }
  if (first != Position{}) return at(first);
  if (damage) std::rethrow_exception(damage);
  return nullptr;
}

void CommitCache::for_each_with(
    const Mention& mention, CommitRange within, Commits among,
    const std::function<bool(const std::shared_ptr<const Commit>&)>& visit) {
  while (const auto commit = first_with(std::span{&mention, 1}, within, among)) {
    if (!visit(commit)) return;
    within.after = commit->position;
  }
}

void CommitCache::forget() {
  reader_.reset();
  outlines_.clear();
  commits_.clear();
  found_.clear();
}

std::optional<Position> CommitCache::first_with(const Mention& mention, CommitRange within,
                                                Commits among) {
  if (within.empty()) return std::nullopt;
  constexpr std::size_t most_positions = 10'000;
  Found& found = found_[{mention, among}];
  if (within.after < found.range.after || within.after > found.range.last ||
      found.positions.size() > most_positions)
    found = {{within.after, within.after}};
  for (;;) {
    const auto next = std::ranges::upper_bound(found.positions, within.after);
    if (next != found.positions.end())
      return *next <= within.last ? std::optional{*next} : std::nullopt;
    const Position searched = found.range.last;
    if (searched < within.last) extend(found, mention, within.last, among);
    if (found.range.last == searched) return std::nullopt;
  }
}

void CommitCache::extend(Found& found, const Mention& mention, Position last, Commits among) {
  const CommitRange part = index_.first_with(mention, {found.range.last, last}, among);
  if (part.empty()) {
    found.range.last = last;
    return;
  }
  found.range.last = part.after;
  const Outline* outline = outline_with(part.after + 1);
  if (outline == nullptr) return;
  const std::uint32_t hash = quick_hash(mention);
  for (const auto& [named, place, has_events] : outline->named) {
    if (named != hash || (!has_events && among == Commits::with_events)) continue;
    const Position position = outline->after + place + 1;
    if (position <= found.range.last) continue;
    if (has_mention(*at(position), mention)) found.positions.push_back(position);
    found.range.last = position;
  }
  ++work_;
  found.range.last = outline->last();
}

const CommitCache::Outline* CommitCache::outline_with(Position position) {
  const auto later = outlines_.lower_bound(position);
  if (later != outlines_.end() && later->second.after < position) return &later->second;
  if (position <= base_) throw Pruned{};
  constexpr std::size_t most_outlines = 8192;
  if (outlines_.size() > most_outlines) outlines_.clear();

  const std::int64_t size = index_.shape().block_commits;
  const Position last{(number(position) + size - 1) / size * size};
  Outline outline{std::max(last - size, base_)};
  outline.stamps.reserve(static_cast<std::size_t>(size));
  outline.named.reserve(static_cast<std::size_t>(4 * size));
  try {
    for (CommitReader& reader = reader_after(outline.after);
         outline.last() < last && reader.advance(); ++work_) {
      const std::size_t bytes = reader.decode_into(decoded_);
      if (!outline.stamps.empty() && (decoded_.at < outline.stamps.back().at ||
                                      decoded_.generation < outline.stamps.back().generation))
        throw DamageError(decoded_.position, "the commit is out of order");
      bool is_wanted = false;
      const auto note = [&](const auto& mention) {
        outline.named.push_back({quick_hash(mention),
                                 static_cast<std::uint16_t>(outline.stamps.size()),
                                 !decoded_.events.empty()});
        is_wanted = is_wanted || wanted_.contains(outline.named.back().hash);
      };
      for_each_of<PlayerId, PartyId>(decoded_, note);
      for_each_other_mention(decoded_, note);
      outline.stamps.push_back({decoded_.at, decoded_.generation, decoded_.format});
      if (is_wanted) keep(decoded_, bytes);
    }
  } catch (const DamageError&) {
    reader_.reset();
    if (outline.last() < position) throw;
  }
  const Position end = outline.last();
  return end < position ? nullptr : &(outlines_[end] = std::move(outline));
}

CommitReader& CommitCache::reader_after(Position position) {
  // Reaching a commit takes about as long as decoding this many.
  constexpr std::int64_t seek = 256;
  if (!reader_ || reader_->head().position != position) work_ += seek;
  if (!reader_) reader_.emplace(CommitReader::starting_after(log_, position));
  reader_->skip_to(position);
  return *reader_;
}

std::shared_ptr<const Commit> CommitCache::keep(const Commit& commit, std::size_t bytes) {
  constexpr std::size_t most_bytes = std::size_t{16} << 20U;
  if (commit_bytes_ > most_bytes) {
    commits_.clear();
    commit_bytes_ = 0;
  }
  commit_bytes_ += sizeof commit + bytes;
  return commits_[commit.position] = std::make_shared<Commit>(commit);
}

}  // namespace partylog
