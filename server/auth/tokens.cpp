#include "server/auth/tokens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/validation.hpp"
#include "log/json/json_reader.hpp"
#include "server/integers.hpp"
#include "server/limits.hpp"

namespace partylog::server {
namespace {

std::string algorithms_taken(const std::vector<Secret>& secrets, const KeySet* keys) {
  if (keys == nullptr) return secrets.empty() ? "no token" : "HS256";
  return fmt::format("{}{}", secrets.empty() ? "" : "HS256, ", PublicKey::algorithms);
}

/// The public key that signed `token`; empty if one of `secrets` did.
std::optional<KeyFingerprint> checked_signer(const Jwt& token, const std::vector<Secret>& secrets,
                                             KeySet* keys) {
  if (keys != nullptr && PublicKey::supports(token.algorithm)) return keys->verify(token);
  if (token.algorithm != "HS256" || secrets.empty()) {
    throw InputError(fmt::format("it is signed with {}, and this server takes {}",
                                 quoted_input(token.algorithm), algorithms_taken(secrets, keys)));
  }
  if (std::ranges::none_of(secrets, std::bind_front(&Jwt::is_signed_with, &token)))
    throw InputError("its HS256 signature is not from this server's secret");
  return std::nullopt;
}

/// A claim's seconds since 1970, which may be any number.
Time time_of_claim(double seconds) {
  // The system's clock ends soon after.
  constexpr double furthest = 9e9;
  const std::chrono::duration<double> since{std::clamp(seconds, -furthest, furthest)};
  return Time{std::chrono::floor<Duration>(since)};
}

Validity checked_times(JsonReader& claims, Time now) {
  const Time until = time_of_claim(claims.require<double>("exp")) + limits::clock_skew;
  if (until <= now) throw InputError("it has expired");
  if (double from = 0; claims.take("nbf", from) && now + limits::clock_skew < time_of_claim(from))
    throw InputError("it is not valid yet");

  double issued = 0;
  const bool has_age = claims.take("iat", issued);
  const Time since =
      has_age ? time_of_claim(issued) - limits::clock_skew : until - limits::token_life;
  const auto life = [] { return to_string(Duration{limits::token_life}); };
  if (since > now) {
    throw InputError(has_age ? "its 'iat' is in the future"
                             : "it has no 'iat', and so must expire in less than " + life());
  }
  if (since + limits::token_life <= now)
    throw InputError("it has expired, as all do after " + life());
  return {since, std::min<Time>(until, since + limits::token_life)};
}

/// The claim must be one of `wanted`, or a list that has one.
void check_claim(const json::object& claims, std::string_view name,
                 const std::vector<std::string>& wanted) {
  const json::value* given = claims.if_contains(name);
  if (given == nullptr) throw InputError(fmt::format("the field '{}' is missing", name));
  for (const std::string& text : wanted) {
    const json::value one(text);
    if (*given == one || (given->is_array() && std::ranges::count(given->get_array(), one) > 0))
      return;
  }
  // In full, since two long issuers may differ only at their ends. The token is signed by now.
  const std::string shown = given->is_string() ? given->get_string().c_str() : json_line(*given);
  throw InputError(printable(
      fmt::format("its '{}' is '{}', and not '{}'", name, shown, fmt::join(wanted, "' or '"))));
}

void check_audience(const json::object& claims, const std::vector<std::string>& audiences) {
  if (!audiences.empty()) {
    const bool names_only_its_client = !claims.contains("aud") && claims.contains("client_id");
    check_claim(claims, names_only_its_client ? "client_id" : "aud", audiences);
  } else if (const json::value* given = claims.if_contains("aud"); given && !given->is_null()) {
    throw InputError(
        fmt::format("its 'aud' is {}, and this server has no --audience", json_line(*given)));
  }
}

/// A name that the engine would refuse is left out, so that it cannot keep its player out.
std::string name_in(const json::object& claims, const std::string& claim) {
  const json::value* name = claim.empty() ? nullptr : claims.if_contains(claim);
  const bool fits =
      name != nullptr && name->is_string() && name->get_string().size() <= limits::name_bytes;
  return fits ? std::string{name->get_string()} : "";
}

}  // namespace

Identity identity_in(std::string_view token, const std::vector<Secret>& secrets, KeySet* keys,
                     const TokenRules& rules, Time now) {
  const Jwt parts = Jwt::parse(trimmed(token));
  const std::optional<KeyFingerprint> signer = checked_signer(parts, secrets, keys);

  JsonReader reader{parts.claims};
  const json::object& claims = parts.claims.get_object();
  Validity validity = checked_times(reader, now);
  validity.signer = signer;
  if (!rules.issuer.empty()) check_claim(claims, "iss", {rules.issuer});
  check_audience(claims, rules.audiences);
  auto player = reader.require<PlayerId>(rules.player_claim);
  validate_player(rules.player_claim, player);
  if (rules.integer_ids && !exact_integer(player))
    throw InputError(fmt::format("its '{}' is not a 64-bit integer", rules.player_claim));
  return {std::move(player), name_in(claims, rules.name_claim), validity};
}

std::string issue_token(const PlayerId& player, Time now, Time expires_at, const Secret& secret,
                        const TokenRules& rules) {
  const auto expiry = std::chrono::ceil<std::chrono::seconds>(expires_at).time_since_epoch();
  const auto issue = std::chrono::floor<std::chrono::seconds>(now).time_since_epoch();
  json::object claims{
      {rules.player_claim, player.str()}, {"iat", issue.count()}, {"exp", expiry.count()}};
  if (!rules.issuer.empty()) claims["iss"] = rules.issuer;
  if (!rules.audiences.empty()) claims["aud"] = rules.audiences.front();
  return sign_with_hs256(claims, secret);
}

}  // namespace partylog::server
