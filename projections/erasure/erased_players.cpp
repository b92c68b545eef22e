#include "projections/erasure/erased_players.hpp"

#include <boost/endian/conversion.hpp>

#include <partylog/log/limits.hpp>

#include "log/codec/compression.hpp"
#include "log/store/store.hpp"

namespace partylog {
namespace {

// It holds the key, and then each mark with its two times, compressed for the sake of the checksum.
constexpr const char* erased_players_file = "erased-players";
using StoredTime = std::array<std::uint8_t, sizeof(std::int64_t)>;

template <class Bytes>
Bytes take_front(std::string_view& rest) {
  Bytes bytes{};
  if (rest.size() < bytes.size()) throw Undecodable("cut short");
  std::ranges::copy(as_bytes(rest).first(bytes.size()), bytes.begin());
  rest.remove_prefix(bytes.size());
  return bytes;
}

Time take_time(std::string_view& rest) {
  return Time{Duration{boost::endian::load_little_s64(take_front<StoredTime>(rest).data())}};
}

void append_time(std::string& bytes, Time time) {
  StoredTime stored{};
  boost::endian::store_little_s64(stored.data(), time.time_since_epoch().count());
  bytes.append(as_text(stored));
}

}  // namespace

std::optional<ErasedPlayers> ErasedPlayers::of(Log& log) {
  const std::string stored = log.derived().get(erased_players_file);
  if (stored.empty()) return std::nullopt;
  try {
    const std::string bytes = decompress(stored);
    std::string_view rest = bytes;
    ErasedPlayers erased;
    erased.key_ = take_front<Hash>(rest);
    while (!rest.empty()) {
      const auto mark = take_front<Mark>(rest);
      const Time at = take_time(rest);
      erased.keep(mark, {at, take_time(rest)});
    }
    return erased;
  } catch (const Undecodable&) {
    return std::nullopt;
  }
}

void ErasedPlayers::save(Log& log) const {
  // Without a mark it is stored all the same, so that its loss shows.
  std::string bytes{as_text(marks_.empty() ? Hash{} : key_)};
  for (const auto& [mark, life] : marks_) {
    bytes.append(as_text(mark));
    append_time(bytes, life.erased_at);
    append_time(bytes, life.until);
  }
  log.derived().put(erased_players_file, compress(bytes));
}

std::optional<Time> ErasedPlayers::erased_at(std::string_view player) const {
  if (marks_.empty()) return std::nullopt;
  auto found = marks_.find(mark_of(player));
  if (found == marks_.end()) found = marks_.find(anyone);
  return found == marks_.end() ? std::nullopt : std::optional{found->second.erased_at};
}

bool ErasedPlayers::has_request(const Request& request, Time now) const {
  if (request.request_id.empty()) return false;
  const auto found = marks_.find(mark_of(request.actor.str(), request.request_id));
  return found != marks_.end() && now < found->second.until;
}

void ErasedPlayers::add(const std::vector<PlayerId>& players, Time now) {
  if (key_ == Hash{} || marks_.empty()) random_bytes(key_);
  const Life life = erased_now(now);
  for (const PlayerId& player : players) keep(mark_of(player), life);
}

void ErasedPlayers::add_request(const PlayerId& actor, std::string_view request_id, Time until) {
  keep(mark_of(actor.str(), request_id), {not_a_player, until});
}

void ErasedPlayers::drop_expired(Time now) {
  for (const auto& [mark, life] : take_marks()) {
    if (now < life.until) keep(mark, life);
  }
}

void ErasedPlayers::move_back(Duration lead) {
  for (const auto& [mark, life] : take_marks())
    keep(mark, {life.erased_at, std::max(life.until - lead, life.erased_at + limits::token_life)});
}

/// A token's life is by the system's clock, but the writer's drops the mark. Either may be ahead.
ErasedPlayers::Life ErasedPlayers::erased_now(Time now) {
  const Time at = system_time();
  return {at, std::max(at, now) + limits::token_life};
}

ErasedPlayers::Mark ErasedPlayers::mark_of(std::string_view player,
                                           std::string_view request_id) const {
  // No player id holds a line break.
  const Hash hash = sha256({as_text(key_), player, "\n", request_id});
  std::string_view bytes = as_text(hash);
  return take_front<Mark>(bytes);
}

ErasedPlayers::Marks ErasedPlayers::take_marks() {
  next_expiry_.reset();
  retries_end_ = Time::min();
  return std::exchange(marks_, {});
}

void ErasedPlayers::keep(const Mark& mark, const Life& life) {
  marks_[mark] = life;
  next_expiry_ = std::min(next_expiry_.value_or(Time::max()), life.until);
  if (life.erased_at == not_a_player) retries_end_ = std::max(retries_end_, life.until);
}

}  // namespace partylog
