#include "server/auth/credentials.hpp"

#include <cstdlib>

#include <fmt/format.h>
#include <jwt.h>

#include "engine/validation.hpp"
#include "log/json/json_reader.hpp"
#include "log/text/system_time.hpp"

namespace partylog::server {
namespace {

using Token = std::unique_ptr<jwt_t, decltype(&jwt_free)>;
using TokenText = std::unique_ptr<char, decltype(&std::free)>;

/// Decodes a token. Null unless `secret` signed it with HS256, the only accepted algorithm.
Token verified(std::string_view text, const Secret& secret) {
  const auto key = as_bytes(secret);
  jwt_t* decoded = nullptr;
  jwt_decode(&decoded, std::string{text}.c_str(), key.data(), static_cast<int>(key.size()));
  Token token{decoded, jwt_free};
  if (token && (jwt_get_alg(decoded) != JWT_ALG_HS256 || text.find('\0') != std::string::npos))
    token.reset();
  return token;
}

}  // namespace

bool is_key(std::string_view given, const Secret& key) {
  return !key.empty() && sha256({trimmed(given)}) == sha256({key});
}

bool has_bearer_key(std::string_view authorization, const Secret& key) {
  constexpr std::string_view scheme = "bearer ";
  return lower_case(authorization.substr(0, scheme.size())) == scheme &&
         is_key(authorization.substr(scheme.size()), key);
}

void require_key(std::string_view authorization, const Secret& key, std::string_view name) {
  if (!has_bearer_key(authorization, key))
    throw InputError(
        fmt::format("The header 'Authorization: Bearer KEY' must give the {} key.", name));
}

PlayerId require_player(std::string_view authorization, std::string_view token, const Keys& keys) {
  require_key(authorization, keys.api, "API");
  if (token.empty()) throw InputError("The header X-Session-Token must give the player's token.");
  try {
    return player_of_token(token, keys.token, system_time());
  } catch (const InputError& error) {
    throw InputError(fmt::format("The player's token is refused: {}.", error.what()));
  }
}

std::string issue_token(const PlayerId& player, Time expires_at, const Secret& secret) {
  const auto expiry = std::chrono::ceil<std::chrono::seconds>(expires_at).time_since_epoch();
  const std::string claims = json_line({{"sub", player.str()}, {"exp", expiry.count()}});
  const auto key = as_bytes(secret);
  jwt_t* made = nullptr;
  jwt_new(&made);
  const Token token{made, jwt_free};
  const bool is_ready =
      token && jwt_add_grants_json(made, claims.c_str()) == 0 &&
      jwt_set_alg(made, JWT_ALG_HS256, key.data(), static_cast<int>(key.size())) == 0;
  const TokenText text{is_ready ? jwt_encode_str(made) : nullptr, std::free};
  if (!text) throw Error("cannot sign the token");
  return text.get();
}

PlayerId player_of_token(std::string_view token, const Secret& secret, Time now) {
  const Token sound = verified(trimmed(token), secret);
  if (!sound) throw InputError("it is not a JWT signed with HS256 and this server's secret");
  const TokenText text{jwt_get_grants_json(sound.get(), nullptr), std::free};
  const json::value claims = parse_json(text ? text.get() : "", limits::json_depth);

  const TimeZone zone = TimeZone::local();
  JsonReader reader{claims, zone};
  const double seconds = std::chrono::duration<double>{now.time_since_epoch()}.count();
  if (reader.require<double>("exp") <= seconds) throw InputError("it has expired");
  if (double not_before = 0; reader.take("nbf", not_before) && seconds < not_before)
    throw InputError("it is not valid yet");
  auto player = reader.require<PlayerId>("sub");
  validate_player("sub", player);
  return player;
}

}  // namespace partylog::server
