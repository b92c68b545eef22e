#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include <partylog/log/ids.hpp>

#include "log/codec/undecodable.hpp"

namespace partylog::codec {

// A commit that format 2 stored spells out each of its first eight players once. It then refers to
// the Nth by a text of the one character U+000N, which no player id holds.
inline constexpr std::size_t most_references = 8;

inline bool is_reference(std::string_view text) {
  return text.size() == 1 && text[0] >= 1 && text[0] <= static_cast<char>(most_references);
}

/// In any format, the equal ids among a message's first share their text.
class IdReader {
 public:
  /// `format` must outlive the reader, and have its value before the first id is read.
  explicit IdReader(const int& format) : format_(format) {}

  PlayerId id_for(std::string_view text) {
    if (text.empty()) return {};
    if (format_ > 1 && is_reference(text)) {
      const auto index = static_cast<std::size_t>(text[0] - 1);
      if (index >= count_) throw Undecodable("a reference to no player");
      return ids_[index];
    }
    for (std::size_t index = 0; index < count_; ++index) {
      if (ids_[index].str() == text) return ids_[index];
    }
    if (count_ == most_references) return PlayerId{text};
    return ids_[count_++] = text;
  }

 private:
  const int& format_;
  std::array<PlayerId, most_references> ids_;
  std::size_t count_ = 0;
};

}  // namespace partylog::codec
