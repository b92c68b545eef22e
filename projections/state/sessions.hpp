#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace partylog {

/// A player's open sessions, oldest first. They share one string, so that the usual case of one
/// short session needs no allocation.
class Sessions {
 public:
  bool empty() const { return text_.empty(); }
  std::size_t size() const { return static_cast<std::size_t>(std::ranges::count(text_, end)); }
  bool has(std::string_view session) const { return find(session) != std::string::npos; }
  std::string front() const { return text_.substr(0, text_.find(end)); }

  std::vector<std::string> all() const {
    std::vector<std::string> sessions;
    for (std::size_t at = 0; at < text_.size(); at += sessions.back().size() + 1) {
      sessions.push_back(text_.substr(at, text_.find(end, at) - at));
    }
    return sessions;
  }

  /// Adds `session` as the newest, moving it if it is already open.
  void add(std::string_view session) {
    remove(session);
    text_.append(session).push_back(end);
  }

  void remove(std::string_view session) {
    if (const std::size_t at = find(session); at != std::string::npos)
      text_.erase(at, session.size() + 1);
  }

 private:
  /// Terminates each session. No session contains this byte, since it never occurs in UTF-8.
  static constexpr char end = '\xff';

  std::size_t find(std::string_view session) const {
    for (std::size_t at = 0; at < text_.size();) {
      const std::size_t size = text_.find(end, at) - at;
      if (text_.compare(at, size, session) == 0) return at;
      at += size + 1;
    }
    return std::string::npos;
  }

  std::string text_;
};

}  // namespace partylog
