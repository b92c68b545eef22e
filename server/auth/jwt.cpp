#include "server/auth/jwt.hpp"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "log/json/json_reader.hpp"
#include "server/auth/credentials.hpp"

namespace partylog::server {
namespace {

constexpr auto token_types =
    std::to_array<std::string_view>({"jwt", "application/jwt", "at+jwt", "application/at+jwt"});

json::value decoded_part(std::string_view part, std::string_view name) {
  std::string text;
  if (!absl::WebSafeBase64Unescape(std::string{part}, &text))
    throw InputError(fmt::format("it is not a JWT: {} is not in base64url", name));
  return naming(name, [&] { return parse_json(text, limits::json_depth); });
}

std::string hs256_signature(std::string_view content, const Secret& secret) {
  const Hash mac = hmac_sha256(secret, content);
  return absl::WebSafeBase64Escape(std::string{as_text(mac)});
}

struct Header {
  std::string text;
  std::string algorithm{};
  std::string key_id{};
};

Header header_in(std::string_view text) {
  Header read{std::string{text}};
  const json::value header = decoded_part(text, "its header");
  naming("its header", [&] {
    JsonReader reader{header};
    read.algorithm = reader.require<std::string>("alg");
    reader.take("kid", read.key_id);
    if (std::string type; reader.take("typ", type)) choose(type, token_types, "typ");
    for (const char* extension : {"crit", "zip"}) {
      if (header.get_object().contains(extension))
        throw InputError(fmt::format("'{}' is not supported", extension));
    }
  });
  return read;
}

}  // namespace

Jwt Jwt::parse(std::string_view text) {
  if (std::ranges::count(text, '.') != 2 || !is_utf8(text) || has_control_characters(text))
    throw InputError("it is not a JWT, which has three parts with dots between them");
  const std::size_t first = text.find('.');
  // All the tokens of one signing key have the same header.
  thread_local std::optional<Header> last;
  if (!last || last->text != text.substr(0, first)) last = header_in(text.substr(0, first));
  return {text, last->algorithm, last->key_id,
          decoded_part(text.substr(first + 1, text.rfind('.') - first - 1), "its payload")};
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
