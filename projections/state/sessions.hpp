#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/ids.hpp>

namespace partylog {

/// A player's open sessions, oldest first, in one string.
class Sessions {
 public:
  bool empty() const { return text_.empty(); }
  std::size_t size() const { return static_cast<std::size_t>(std::ranges::count(text(), end)); }
  bool has(std::string_view session) const { return find(session) != std::string::npos; }
  std::string front() const { return text().substr(0, text().find(end)); }

  std::vector<std::string> all() const {
    std::vector<std::string> sessions;
    for (std::size_t at = 0; at < text().size(); at += sessions.back().size() + 1) {
      sessions.push_back(text().substr(at, text().find(end, at) - at));
    }
    return sessions;
  }

  /// Adds `session` as the newest, moving it if it is already open.
  void add(std::string_view session) {
    // Many games never name a session.
    static const detail::SharedString unnamed{std::string{end}};
    remove(session);
    text_ = empty() && session.empty()
                ? unnamed
                : detail::SharedString{std::string{text()}.append(session) + end};
  }

  void remove(std::string_view session) {
    if (const std::size_t at = find(session); at != std::string::npos)
      text_ = detail::SharedString{std::string{text()}.erase(at, session.size() + 1)};
  }

 private:
  /// Terminates each session. No session contains this byte, since it never occurs in UTF-8.
  static constexpr char end = '\xff';

  const std::string& text() const { return text_.str(); }

  std::size_t find(std::string_view session) const {
    for (std::size_t at = 0; at < text().size();) {
      const std::size_t size = text().find(end, at) - at;
      if (text().compare(at, size, session) == 0) return at;
      at += size + 1;
    }
    return std::string::npos;
  }

  detail::SharedString text_;
};

}  // namespace partylog
