#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include <partylog/log/errors.hpp>
#include <partylog/log/ids.hpp>

#include "log/codec/undecodable.hpp"

namespace partylog::codec {

// A message names the same few players again and again. From format 2 on, a commit spells out each
// of its first eight players once. It then refers to the Nth by a text of the one character U+000N,
// which no player id holds.
inline constexpr std::size_t most_references = 8;

inline bool is_reference(std::string_view text) {
  return text.size() == 1 && text[0] >= 1 && text[0] <= static_cast<char>(most_references);
}

class IdWriter {
 public:
  explicit IdWriter(bool refers) : refers_(refers) {}

  /// The stored text for `id`, which must outlive the writer. It ends with a zero.
  std::string_view text_for(const PlayerId& id) {
    static constexpr std::array<std::string_view, most_references> references{
        "\1", "\2", "\3", "\4", "\5", "\6", "\7", "\10"};
    if (!refers_ || id.empty()) return id;
    for (std::size_t index = 0; index < count_; ++index) {
      if (*ids_[index] == id) return references[index];
    }
    if (is_reference(id)) throw InputError("a player id holds a control character");
    if (count_ < most_references) ids_[count_++] = &id;
    return id;
  }

 private:
  bool refers_;
  std::array<const PlayerId*, most_references> ids_{};
  std::size_t count_ = 0;
};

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
