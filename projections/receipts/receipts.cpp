#include "projections/receipts/receipts.hpp"

#include <absl/hash/hash.h>
#include <boost/endian/conversion.hpp>

#include <partylog/log/limits.hpp>

#include "log/codec/encoding.hpp"
#include "projections/state/describe.hpp"

namespace partylog {
namespace {

template <class T>
void mix(std::size_t& hash, const T& value) {
  if constexpr (Nullable<T>) {
    mix(hash, static_cast<bool>(value));
    if (value) mix(hash, *value);
  } else if constexpr (is_a<T, std::variant>) {
    mix(hash, value.index());
    std::visit([&](const auto& held) { mix(hash, held); }, value);
  } else if constexpr (is_a<T, std::vector> || is_a<T, std::map>) {
    mix(hash, value.size());
    for (const auto& element : value) mix(hash, element);
  } else if constexpr (is_a<T, std::pair>) {
    mix(hash, value.first);
    mix(hash, value.second);
  } else if constexpr (std::is_same_v<T, Join>) {
    static_assert(has_field_count<Join, 2>);
    mix(hash, value.code);
  } else if constexpr (Described<T>) {
    for_each_field(value, [&](auto /*name*/, const auto& field) { mix(hash, field); });
  } else if constexpr (is_a<T, Text>) {
    mix(hash, value.str());
  } else if constexpr (std::is_same_v<T, Duration>) {
    mix(hash, value.count());
  } else {
    hash = absl::HashOf(hash, value);
  }
}

/// Tells apart the same requests as `fingerprint`, given their actor and id. It is ten times as
/// quick, but differs from process to process.
std::uint32_t quick_fingerprint(const Request& request) {
  static_assert(has_field_count<Request, 7>);
  std::size_t hash = 0;
  mix(hash, request.command);
  mix(hash, request.party);
  mix(hash, request.expected_version);
  mix(hash, request.origin);
  return static_cast<std::uint32_t>(hash);
}

std::uint32_t shortened(const Hash& fingerprint) {
  return boost::endian::load_little_u32(fingerprint.data());
}

}  // namespace

Receipts::Receipts(const State& state) {
  std::vector<const Receipt*> held;
  state.format_1_receipts.for_each_live(state.time, [&](const auto& /*actor*/, const auto& own) {
    for (const Receipt& receipt : own) held.push_back(&receipt);
  });
  for (const Receipt& receipt : state.pruned_receipts) held.push_back(&receipt);
  std::ranges::sort(held, {}, &Receipt::until);
  for (const Receipt* receipt : held) {
    const Key key = key_of(receipt->actor, receipt->request_id);
    if (state.time < receipt->until && place_of(key, receipt->until - Duration{1}) == nullptr)
      add(key, shortened(receipt->fingerprint), *receipt, receipt->party.get());
  }
}

void Receipts::observe(const Commit& commit, const State& state) {
  // More than one, so that a backlog of expired items shrinks.
  sweep(state.time, 4);
  if (!commit.retry_until) return;
  const Request& request = commit.request;
  add(key_of(request.actor, request.request_id), quick_fingerprint(request),
      {.until = *commit.retry_until,
       .position = commit.position,
       .at = commit.at,
       .made = made_by(commit)},
      state.player(request.actor).party);
}

RequestIdUse Receipts::use_by(const Request& request, Time now) {
  if (const std::uint32_t* place = place_of(key_of(request.actor, request.request_id), now)) {
    const std::uint32_t first = item_at(*place).fingerprint;
    const bool is_same =
        first == quick_fingerprint(request) || first == shortened(fingerprint(request));
    return is_same ? RequestIdUse::retry : RequestIdUse::reuse;
  }
  if (!is_at_limit(request.actor)) return RequestIdUse::first;
  sweep(now, SIZE_MAX);
  return is_at_limit(request.actor) ? RequestIdUse::over_limit : RequestIdUse::first;
}

void Receipts::prefetch(const Request& request) const {
  if (request.request_id.empty()) return;
  const Key key = key_of(request.actor, request.request_id);
  places_.prefetch(key.hash);
  counts_.prefetch(key.actor_hash);
}

std::optional<Receipt> Receipts::find(const PlayerId& actor, std::string_view request_id,
                                      Time now) const {
  const std::uint32_t* place = place_of(key_of(actor, request_id), now);
  if (place == nullptr) return std::nullopt;
  const Chunk& chunk = chunk_at(*place);
  const Item& item = item_at(*place);
  Receipt receipt{
      .actor = actor, .request_id = std::string{request_id}, .until = chunk.until_of(item)};
  std::int64_t commits_later = 0;
  std::optional<Party> party;
  chunk.results.read(item.offset, commits_later, receipt.at, receipt.made, party);
  receipt.position = chunk.first_position + commits_later;
  if (party) receipt.party = std::make_shared<Party>(*std::move(party));
  return receipt;
}

std::size_t Receipts::size() const {
  std::size_t size = 0;
  for (const Chunk& chunk : chunks_) size += chunk.items.size();
  return size;
}

Receipts::Key Receipts::key_of(const PlayerId& actor, std::string_view request_id) {
  const std::uint64_t hash = absl::HashOf(actor.str(), request_id);
  return {static_cast<std::uint32_t>(hash), static_cast<std::uint32_t>(hash >> 32U),
          cached_hash(actor)};
}

const std::uint32_t* Receipts::place_of(Key key, Time now) const {
  return places_.find(key.hash, [&](std::uint32_t place) {
    return item_at(place).key == key && now < chunk_at(place).until_of(item_at(place));
  });
}

bool Receipts::is_at_limit(const PlayerId& actor) const {
  const std::uint32_t* count = counts_.find(cached_hash(actor), any_value);
  return count != nullptr &&
         *count >= (actor.empty() ? limits::requests_of_the_host : limits::requests_per_player);
}

void Receipts::add(Key key, std::uint32_t fingerprint, const Receipt& receipt, const Party* party) {
  const std::size_t index = chunk_for(receipt);
  Chunk& chunk = chunks_[index];
  places_.insert(key.hash, static_cast<std::uint32_t>(index * chunk_items + chunk.items.size()));
  if (std::uint32_t* count = counts_.find(key.actor_hash, any_value)) {
    ++*count;
  } else {
    counts_.insert(key.actor_hash, 1);
  }
  chunk.items.push_back({key, fingerprint,
                         static_cast<std::uint32_t>((receipt.until - chunk.first_until).count()),
                         static_cast<std::uint32_t>(chunk.results.end())});
  chunk.results.add(number(receipt.position) - number(chunk.first_position), receipt.at,
                    receipt.made, party);
}

std::size_t Receipts::chunk_for(const Receipt& receipt) {
  PackedValues room;
  if (last_chunk_) {
    Chunk& last = chunks_[*last_chunk_];
    if (last.items.size() < chunk_items && receipt.until >= last.until_of(last.items.back()) &&
        receipt.until - last.first_until <= Duration{UINT32_MAX})
      return *last_chunk_;
    last.items.shrink_to_fit();
    room = std::move(last.results);
    last.results = room.take();
  }
  if (vacant_chunks_.empty()) {
    vacant_chunks_.push_back(chunks_.size());
    chunks_.emplace_back();
  }
  const std::size_t index = vacant_chunks_.back();
  vacant_chunks_.pop_back();
  room.set_epoch(receipt.at);
  chunks_[index] = {
      .first_until = receipt.until, .first_position = receipt.position, .results = std::move(room)};
  chunks_[index].items.reserve(chunk_items);
  expiries_.emplace(receipt.until, index);
  return last_chunk_.emplace(index);
}

void Receipts::sweep(Time now, std::size_t most) {
  while (most > 0 && !expiries_.empty() && expiries_.top().first <= now) {
    const std::size_t index = expiries_.top().second;
    expiries_.pop();
    Chunk& chunk = chunks_[index];
    for (; chunk.expired < chunk.items.size(); ++chunk.expired, --most) {
      const Item& item = chunk.items[chunk.expired];
      if (most == 0 || now < chunk.until_of(item)) {
        expiries_.emplace(chunk.until_of(item), index);
        break;
      }
      places_.erase(item.key.hash, static_cast<std::uint32_t>(index * chunk_items + chunk.expired));
      if (--*counts_.find(item.key.actor_hash, any_value) == 0)
        counts_.erase(item.key.actor_hash, 0);
      if (const std::size_t ahead = chunk.expired + 16; ahead < chunk.items.size()) {
        places_.prefetch(chunk.items[ahead].key.hash);
        counts_.prefetch(chunk.items[ahead].key.actor_hash);
      }
    }
    if (chunk.expired < chunk.items.size()) continue;
    std::exchange(chunk, {});  // Assigning would keep its memory.
    vacant_chunks_.push_back(index);
    if (last_chunk_ == index) last_chunk_.reset();
  }
}

}  // namespace partylog
