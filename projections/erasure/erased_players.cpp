#include "projections/erasure/erased_players.hpp"

#include <boost/endian/conversion.hpp>

#include <partylog/log/limits.hpp>

#include "log/codec/compression.hpp"
#include "log/store/store.hpp"

namespace partylog {
namespace {

// It holds the key, and then each mark with its time, compressed for the sake of the checksum.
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
      const auto at = take_front<StoredTime>(rest);
      erased.keep(mark, Time{Duration{boost::endian::load_little_s64(at.data())}});
    }
    return erased;
  } catch (const Undecodable&) {
    return std::nullopt;
  }
}

void ErasedPlayers::save(Log& log) const {
  // Without a mark it is stored all the same, so that its loss shows.
  std::string bytes{as_text(erased_at_.empty() ? Hash{} : key_)};
  for (const auto& [mark, at] : erased_at_) {
    StoredTime time{};
    boost::endian::store_little_s64(time.data(), at.time_since_epoch().count());
    bytes.append(as_text(mark)).append(as_text(time));
  }
  log.derived().put(erased_players_file, compress(bytes));
}

std::optional<Time> ErasedPlayers::erased_at(std::string_view player) const {
  if (erased_at_.empty()) return std::nullopt;
  auto found = erased_at_.find(mark_of(player));
  if (found == erased_at_.end()) found = erased_at_.find(anyone);
  return found == erased_at_.end() ? std::nullopt : std::optional{found->second};
}

void ErasedPlayers::add(const std::vector<PlayerId>& players, Time at) {
  if (key_ == Hash{} || erased_at_.empty()) random_bytes(key_);
  for (const PlayerId& player : players) keep(mark_of(player), at);
}

void ErasedPlayers::drop_expired(Time now) {
  next_expiry_.reset();
  for (const auto& [mark, at] : std::exchange(erased_at_, {})) {
    if (now < at + limits::token_life) keep(mark, at);
  }
}

ErasedPlayers::Mark ErasedPlayers::mark_of(std::string_view player) const {
  const Hash hash = sha256({as_text(key_), player});
  std::string_view bytes = as_text(hash);
  return take_front<Mark>(bytes);
}

void ErasedPlayers::keep(const Mark& mark, Time at) {
  erased_at_[mark] = at;
  next_expiry_ = std::min(next_expiry_.value_or(Time::max()), at + limits::token_life);
}

}  // namespace partylog
