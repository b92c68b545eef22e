#pragma once

#include <array>
#include <string_view>

#include <partylog/log/time.hpp>

namespace partylog {

/// What `to_string` gives for a time, without allocating.
class TimeText {
 public:
  explicit TimeText(Time time);

  std::string_view view() const { return {text_.data(), size_}; }

 private:
  std::array<char, 32> text_{};
  std::size_t size_;
};

}  // namespace partylog
