#pragma once

// The types that are stored as a number or as text.

#include <cstdint>
#include <string>

#include <partylog/log/ids.hpp>
#include <partylog/log/time.hpp>

#include "log/codec/undecodable.hpp"
#include "log/describe/reflect.hpp"

namespace partylog {

template <class T>
concept Number = Counter<T> || std::is_same_v<T, int> || std::is_same_v<T, std::int64_t> ||
                 std::is_same_v<T, Time> || std::is_same_v<T, Duration>;

template <class T>
concept Textual = std::is_same_v<T, std::string> || is_a<T, Text>;

template <Number T>
std::int64_t to_number(T value) {
  if constexpr (std::is_same_v<T, Time>) {
    return value.time_since_epoch().count();
  } else if constexpr (std::is_same_v<T, Duration>) {
    return value.count();
  } else {
    return static_cast<std::int64_t>(value);
  }
}

/// Rejects a number so large that arithmetic on it could overflow. The engine never writes one.
template <Number T>
T from_number(std::int64_t number) {
  constexpr std::int64_t most = std::is_same_v<T, int> ? 1'000'000'000 : 500'000'000'000'000;
  constexpr bool is_bounded =
      std::is_same_v<T, int> || std::is_same_v<T, Time> || std::is_same_v<T, Duration>;
  const bool is_never = std::is_same_v<T, Duration> && number == never.count();
  if (is_bounded && !is_never && (number < -most || number > most))
    throw Undecodable("a number out of range");
  if constexpr (std::is_same_v<T, Time>) {
    return Time{Duration{number}};
  } else {
    return static_cast<T>(number);
  }
}

}  // namespace partylog
