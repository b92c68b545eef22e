#pragma once

#include <string>
#include <string_view>

#include "log/json/json.hpp"

namespace partylog::server {

/// A JSON Web Token, taken apart. Nothing in it can be trusted until its signature is checked.
struct Jwt {
  /// `text` must outlive the result. Throws an `InputError` if it is no JWT, or its header asks for
  /// something that is not supported.
  static Jwt parse(std::string_view text);

  std::string_view signed_part() const { return text.substr(0, text.rfind('.')); }
  /// In base64url.
  std::string_view signature() const { return text.substr(text.rfind('.') + 1); }

  /// Whether `secret` signed it with HS256. The comparison's timing reveals nothing.
  bool is_signed_with(const Secret& secret) const;

  std::string_view text;
  std::string algorithm{};
  /// Empty if the header names none.
  std::string key_id{};
  json::value claims{};
};

std::string sign_with_hs256(const json::object& claims, const Secret& secret);

}  // namespace partylog::server
