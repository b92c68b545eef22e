#include "projections/receipts/receipts.hpp"

#include <absl/hash/hash.h>
#include <boost/endian/conversion.hpp>

#include <partylog/log/limits.hpp>

#include "log/codec/encoding.hpp"
#include "log/codec/packing.hpp"
#include "projections/state/describe.hpp"

namespace partylog {
namespace {

constexpr std::size_t chunk_items = 512;
constexpr std::uint32_t fingerprints = 1U << 24U;

template <class Hasher, class T>
Hasher mix(Hasher hasher, const T& value) {
  if constexpr (Nullable<T>) {
    hasher = value ? mix(std::move(hasher), *value) : std::move(hasher);
    return Hasher::combine(std::move(hasher), static_cast<bool>(value));
  } else if constexpr (is_a<T, std::variant>) {
    std::visit([&](const auto& held) { hasher = mix(std::move(hasher), held); }, value);
    return Hasher::combine(std::move(hasher), value.index());
  } else if constexpr (is_a<T, std::vector>) {
    for (const auto& element : value) hasher = mix(std::move(hasher), element);
    return Hasher::combine(std::move(hasher), value.size());
  } else if constexpr (is_a<T, std::map> || std::is_same_v<T, std::string> || std::is_scalar_v<T>) {
    return Hasher::combine(std::move(hasher), value);
  } else if constexpr (std::is_same_v<T, Join>) {
    static_assert(has_field_count<Join, 2>);
    return mix(std::move(hasher), value.code);
  } else if constexpr (is_a<T, Text>) {
    return mix(std::move(hasher), value.str());
  } else if constexpr (std::is_same_v<T, Duration>) {
    return mix(std::move(hasher), value.count());
  } else {
    for_each_field(
        value, [&](auto /*name*/, const auto& field) { hasher = mix(std::move(hasher), field); });
    return hasher;
  }
}

/// What `fingerprint` covers, but for the actor and the id.
struct Compared {
  const Request& request;

  template <class Hasher>
  friend Hasher AbslHashValue(Hasher hasher,
                              const Compared& compared) {  // NOLINT(readability-identifier-naming)
    static_assert(has_field_count<Request, 7>);
    const Request& request = compared.request;
    return Hasher::combine(mix(std::move(hasher), request.command), request.party,
                           request.expected_version, request.origin);
  }
};

/// It is ten times as quick as `fingerprint`, but differs from process to process.
std::uint32_t quick_fingerprint(const Request& request) {
  return static_cast<std::uint32_t>(absl::HashOf(Compared{request}) % fingerprints);
}

std::uint32_t shortened(const Hash& fingerprint) {
  return boost::endian::load_little_u24(fingerprint.data());
}

/// For a receipt whose fingerprint an erasure has taken. A base of format 2 lacks the command too.
std::uint32_t fingerprint_of_kind(std::optional<std::size_t> command) {
  return static_cast<std::uint32_t>(absl::HashOf(command) % fingerprints);
}

// An attempt is stored as one varint, and then one for each of its numbers that has a bit set in
// that: its party, the ids that it made, and its position unless that is the next. The rest of the
// first varint is the time that has passed. `last` keeps the latest of each number.

constexpr unsigned attempt_bits = boost::mp11::mp_size<Fields<Made>>::value + 2;

/// Calls `visit` with each optional number of `attempt`, and the same one of `last`.
void for_each_number(auto& attempt, FirstAttempt& last, const auto& visit) {
  visit(attempt.party, last.party);
  boost::mp11::mp_for_each<Fields<Made>>(
      [&](auto field) { visit(attempt.made.*field.pointer, last.made.*field.pointer); });
}

void put_attempt(const FirstAttempt& attempt, FirstAttempt& last, ColumnWriter& out) {
  std::array<std::uint64_t, attempt_bits> steps{};
  std::size_t count = 0;
  auto header =
      static_cast<std::uint64_t>((attempt.at - std::exchange(last.at, attempt.at)).count());
  const auto put = [&]<class Id>(bool is_stored, Id id, Id before) {
    header = 2 * header + (is_stored ? 1 : 0);
    if (!is_stored) return;
    steps[count++] =
        packing::zigzag(static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(before));
  };
  for_each_number(attempt, last, [&]<class Id>(std::optional<Id> id, std::optional<Id>& before) {
    put(id.has_value(), id.value_or(Id{}), before.value_or(Id{}));
    if (id) before = id;
  });
  put(attempt.position != last.position + 1, attempt.position, last.position);
  last.position = attempt.position;
  out.put(packing::zigzag(header));
  for (const std::uint64_t step : std::span{steps}.first(count)) out.put(step);
}

FirstAttempt take_attempt(ColumnReader& in, FirstAttempt& last) {
  const auto after = [&]<class Id>(Id before) {
    return static_cast<Id>(static_cast<std::uint64_t>(before) + packing::unzigzag(in.number()));
  };
  const std::int64_t header = after(std::int64_t{});
  FirstAttempt attempt{.at = last.at += Duration{header >> attempt_bits}};
  unsigned bit = attempt_bits;
  for_each_number(attempt, last, [&]<class Id>(std::optional<Id>& id, std::optional<Id>& before) {
    if ((header >> --bit & 1) != 0) id = before = after(before.value_or(Id{}));
  });
  attempt.position = last.position = (header & 1) != 0 ? after(last.position) : last.position + 1;
  return attempt;
}

}  // namespace

Receipts::Key::Key(const PlayerId& actor, std::string_view request_id)
    : hash(absl::HashOf(actor.str(), request_id)), actor(cached_hash(actor)) {}

Receipts::Receipts(std::shared_ptr<State> state) : state_(*state), parties_(std::move(state)) {
  std::vector<const Receipt*> held;
  state_.format_1_receipts.for_each_live(state_.time, [&](const auto& /*actor*/, const auto& own) {
    for (const Receipt& receipt : own) held.push_back(&receipt);
  });
  for (const Receipt& receipt : state_.pruned_receipts) held.push_back(&receipt);
  std::ranges::sort(held, {}, &Receipt::position);
  const std::vector<std::optional<PastParties::Place>> parties = parties_.remember(held);
  for (auto party = parties.begin(); const Receipt* receipt : held) {
    const FirstAttempt attempt{receipt->position, receipt->at, receipt->made, *party++};
    const Key key{receipt->actor, receipt->request_id};
    if (receipt->until <= state_.time || find(key, receipt->until - Duration{1})) continue;
    add(key,
        receipt->fingerprint == Hash{} ? fingerprint_of_kind(receipt->command)
                                       : shortened(receipt->fingerprint),
        attempt, receipt->until);
  }
}

void Receipts::observe(const Commit& commit, const Key* key) {
  // Faster than they fill, so that a backlog of expired items shrinks.
  if (number(commit.position) % std::int64_t{chunk_items / 4} == 0) sweep(commit.at, 2);
  parties_.end_commit();
  if (!commit.retry_until) return;
  const Request& request = commit.request;
  FirstAttempt attempt{commit.position, commit.at, made_by(commit)};
  if (const PartyRecord* party = state_.player(request.actor).party)
    attempt.party = parties_.remember(*party);
  add(key != nullptr ? *key : Key{request}, quick_fingerprint(request), attempt,
      *commit.retry_until);
}

RequestIdUse Receipts::use_by(const Request& request, const Key& key, Time now) {
  if (const std::optional<Found> found = find(key, now)) {
    const std::uint32_t first = found->fingerprint;
    const bool is_same =
        first == quick_fingerprint(request) || first == shortened(fingerprint(request)) ||
        first == fingerprint_of_kind(request.command.index()) || first == fingerprint_of_kind({});
    return is_same ? RequestIdUse::retry : RequestIdUse::reuse;
  }
  if (!is_at_limit(request.actor)) return RequestIdUse::first;
  sweep(now, SIZE_MAX);
  return is_at_limit(request.actor) ? RequestIdUse::over_limit : RequestIdUse::first;
}

void Receipts::prefetch(const Key& key) const {
  places_.prefetch(key.hash);
  counts_.prefetch(key.actor);
}

std::optional<FirstAttempt> Receipts::find(const PlayerId& actor, std::string_view request_id,
                                           Time now) const {
  const std::optional<Found> found = find({actor, request_id}, now);
  return found ? std::optional{found->attempt} : std::nullopt;
}

std::size_t Receipts::size() const {
  std::size_t size = 0;
  for (const auto& [number, chunk] : chunks_) size += chunk.items.size();
  return size;
}

std::optional<Receipts::Found> Receipts::find(const Key& key, Time now) const {
  std::optional<Found> found;
  places_.find(key.hash, [&](std::uint32_t place) {
    const auto chunk = chunks_.find(place);
    if (chunk == chunks_.end()) return false;
    ColumnReader attempts{chunk->second.attempts.bytes()};
    for (FirstAttempt last; const Item& item : chunk->second.items) {
      const FirstAttempt attempt = take_attempt(attempts, last);
      if (item.fits(key) && now < attempt.at + chunk->second.window) {
        found = {item.fingerprint, attempt};
        return true;
      }
    }
    return false;
  });
  return found;
}

bool Receipts::is_at_limit(const PlayerId& actor) const {
  const std::uint32_t* count = counts_.find(cached_hash(actor), any_value);
  return count != nullptr &&
         *count >= (actor.empty() ? limits::requests_of_the_host : limits::requests_per_player);
}

void Receipts::add(const Key& key, std::uint32_t fingerprint, const FirstAttempt& attempt,
                   Time until) {
  Chunk& chunk = chunk_for(key, attempt.at, until);
  prefetch_for_appends(chunk.items, chunk.attempts.bytes());
  chunk.items.push_back({key.actor, key.high_bits(), fingerprint});
  last_bits_[key.high_bits() % last_bits_.size()] = true;
  put_attempt(attempt, last_attempt_, chunk.attempts);
  places_.insert(key.hash, last_chunk_, [&](std::uint32_t place) {
    // Unless the window has changed, the chunks are freed in order.
    return last_chunk_ - place < chunks_.size() || chunks_.contains(place);
  });
  if (std::uint32_t* count = counts_.find(key.actor, any_value)) {
    ++*count;
  } else {
    counts_.insert(key.actor, 1);
  }
}

bool Receipts::has_lookalike(const Chunk& last, const Key& key) const {
  return last_bits_[key.high_bits() % last_bits_.size()] &&
         std::ranges::any_of(last.items, [&](const Item& item) { return item.fits(key); });
}

Receipts::Chunk& Receipts::chunk_for(const Key& key, Time at, Time until) {
  if (const auto last = chunks_.find(last_chunk_); last != chunks_.end()) {
    Chunk& chunk = last->second;
    if (chunk.items.size() < chunk_items && at >= last_attempt_.at && until - at == chunk.window &&
        !has_lookalike(chunk, key))
      return chunk;
    chunk.items.shrink_to_fit();
    chunk.attempts.shrink_to_fit();
  }
  last_chunk_ = (last_chunk_ + 1) % UINT32_MAX;
  last_attempt_ = {};
  last_bits_.reset();
  expiries_.emplace(until, last_chunk_);
  Chunk& chunk = chunks_[last_chunk_] = {.window = until - at};
  chunk.items.reserve(chunk_items);
  return chunk;
}

void Receipts::sweep(Time now, std::size_t most) {
  for (; most > 0 && !expiries_.empty() && expiries_.top().first <= now; --most) {
    const std::uint32_t place = expiries_.top().second;
    expiries_.pop();
    Chunk& chunk = chunks_.at(place);
    ColumnReader attempts{chunk.attempts.bytes()};
    FirstAttempt last;
    for (std::size_t index = 0; index < chunk.items.size(); ++index) {
      if (const Time until = take_attempt(attempts, last).at + chunk.window; now < until) {
        expiries_.emplace(until, place);
        break;
      }
      if (index < chunk.expired) continue;
      const std::uint32_t actor = chunk.items[chunk.expired++].actor;
      if (--*counts_.find(actor, any_value) == 0) counts_.erase(actor, 0);
    }
    if (chunk.expired == chunk.items.size()) chunks_.erase(place);
  }
}

}  // namespace partylog
