#include "server/auth/jwt.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "log/json/json_reader.hpp"
#include "server/auth/credentials.hpp"

namespace partylog::server {
namespace {

constexpr auto token_types =
    std::to_array<std::string_view>({"jwt", "application/jwt", "at+jwt", "application/at+jwt"});

json::value decoded_part(const std::string& part, std::string_view name) {
  std::string text;
  if (!absl::WebSafeBase64Unescape(part, &text))
    throw InputError(fmt::format("it is not a JWT: its {} is not in base64url", name));
  return naming(fmt::format("its {}", name), [&] { return parse_json(text, limits::json_depth); });
}

std::string hs256_signature(std::string_view content, const Secret& secret) {
  return absl::WebSafeBase64Escape(std::string{as_text(hmac_sha256(secret, content))});
}

}  // namespace

Jwt Jwt::parse(std::string_view text) {
  const std::vector<std::string> parts = absl::StrSplit(std::string{text}, absl::MaxSplits('.', 3));
  if (parts.size() != 3 || !is_utf8(text) || has_control_characters(text))
    throw InputError("it is not a JWT, which has three parts with dots between them");

  Jwt token{text};
  const json::value header = decoded_part(parts[0], "header");
  const TimeZone zone = TimeZone::local();
  naming("its header", [&] {
    JsonReader reader{header, zone};
    token.algorithm = reader.require<std::string>("alg");
    reader.take("kid", token.key_id);
    if (std::string type; reader.take("typ", type)) choose(type, token_types, "typ");
    for (const char* extension : {"crit", "zip"}) {
      if (header.get_object().contains(extension))
        throw InputError(fmt::format("'{}' is not supported", extension));
    }
  });
  token.claims = decoded_part(parts[1], "payload");
  return token;
}

bool Jwt::is_signed_with(const Secret& secret) const {
  return is_key(signature(), hs256_signature(signed_part(), secret));
}

std::string sign_with_hs256(const json::object& claims, const Secret& secret) {
  const std::string content =
      fmt::format("{}.{}", absl::WebSafeBase64Escape(R"({"alg":"HS256","typ":"JWT"})"),
                  absl::WebSafeBase64Escape(json_line(claims)));
  return fmt::format("{}.{}", content, hs256_signature(content, secret));
}

}  // namespace partylog::server
