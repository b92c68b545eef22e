#include "replay/past/commit_cache.hpp"

namespace partylog {

std::shared_ptr<const Commit> CommitCache::at(Position position) {
  const std::shared_ptr<const Block> block = block_with(position);
  if (!block) throw DamageError(position, "the commit is missing");
  return {block, &*std::ranges::lower_bound(*block, position, {}, &Commit::position)};
}

std::shared_ptr<const Commit> CommitCache::first_with(std::span<const Mention> mentions,
                                                      CommitRange within, Commits among) {
  std::optional<Position> first;
  for (const Mention& mention : mentions) {
    if (const auto earlier = first_with(mention, within, among)) first = earlier;
    if (first) within.last = *first - 1;
  }
  return first ? at(*first) : nullptr;
}

std::optional<Position> CommitCache::first_with(const Mention& mention, CommitRange within,
                                                Commits among) {
  if (within.empty()) return std::nullopt;
  constexpr std::size_t most_mentions = 10'000;
  constexpr std::size_t most_positions = 10'000;
  if (found_.size() > most_mentions) found_.clear();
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
  const std::shared_ptr<const Block> block = block_with(part.after + 1);
  if (!block) return;
  for (const Commit& commit : *block) {
    if (commit.position > part.after && (among == Commits::all || !commit.events.empty()) &&
        has_mention(commit, mention))
      found.positions.push_back(commit.position);
  }
  // Searching a commit takes about a tenth of the time of decoding it.
  work_ += std::ssize(*block) / 8;
  found.range.last = block->back().position;
}

std::shared_ptr<const CommitCache::Block> CommitCache::block_with(Position position) {
  const auto later = blocks_.lower_bound(position);
  if (later != blocks_.end() && later->second->front().position <= position) return later->second;

  if (position <= base_) throw Pruned{};
  constexpr std::size_t most_bytes = std::size_t{32} << 20U;
  if (bytes_ > most_bytes) {
    blocks_.clear();
    bytes_ = 0;
  }
  const std::int64_t size = index_.shape().block_commits;
  const Position last{(number(position) + size - 1) / size * size};
  const Position after = std::max(last - size, base_);
  if (!reader_) reader_.emplace(CommitReader::starting_after(log_, after));
  reader_->skip_to(after);
  Block block;
  block.reserve(static_cast<std::size_t>(size));
  try {
    for (Commit commit; reader_->head().position < last && reader_->advance();) {
      bytes_ += sizeof commit + reader_->decode_into(commit);
      block.push_back(std::exchange(commit, {}));
    }
  } catch (const DamageError& damage) {
    reader_.reset();
    if (damage.position() <= position) throw;
  }
  // Reaching a block takes about as long as decoding this many commits.
  constexpr std::int64_t seek = 256;
  work_ += std::ssize(block) + (std::exchange(read_, last) == after ? 0 : seek);
  const Position end = after + std::ssize(block);
  if (end < position) return nullptr;
  return blocks_[end] = std::make_shared<Block>(std::move(block));
}

}  // namespace partylog
