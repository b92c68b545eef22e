#include "server/auth/login.hpp"

#include "engine/validation.hpp"
#include "log/requirements.hpp"
#include "log/text/text.hpp"

namespace partylog::server {

Login::Login(asio::io_context& loop, Client& client, const Config& config,
             const std::function<void()>& on_new_keys) {
  providers_.emplace_back(loop, client, config, config.login, on_new_keys);
  for (const ProviderConfig& next : config.providers) {
    for (const Provider& earlier : providers_) {
      require(earlier.config().name != next.name &&
                  earlier.config().tokens.issuer != next.tokens.issuer,
              "--provider {}: another login has the same name or issuer", next.name);
    }
    providers_.emplace_back(loop, client, config, next, on_new_keys);
  }
}

Task<Identity> Login::identify(std::string token) {
  return providers_.size() == 1 ? providers_.front().identify(std::move(token))
                                : identify_among_several(std::move(token));
}

Task<Identity> Login::identify_among_several(std::string token) {
  const std::size_t index = provider_of(token);
  Identity identity = co_await providers_[index].identify(std::move(token));
  identity.validity.provider = index;
  if (index > 0) {
    identity.player = providers_[index].config().name + ":" + identity.player.str();
    naming("The player's token is refused", [&] { validate_player("its id", identity.player); });
    co_return identity;
  }
  for (const Provider& other : providers_) {
    const std::string& name = other.config().name;
    require(
        name.empty() || !identity.player.str().starts_with(name + ":"),
        "The player's token is refused: only the provider {0} gives ids that begin with '{0}:'.",
        name);
  }
  co_return identity;
}

std::size_t Login::provider_of(std::string_view token) const try {
  const Jwt parts = Jwt::parse(trimmed(token));
  const json::value* issuer =
      parts.claims.is_object() ? parts.claims.get_object().if_contains("iss") : nullptr;
  for (std::size_t index = 1; issuer != nullptr && index < providers_.size(); ++index) {
    if (*issuer == json::value(providers_[index].config().tokens.issuer)) return index;
  }
  return 0;
} catch (const InputError&) {
  return 0;  // That one will say what is wrong with it.
}

std::string_view Login::obstacle() const {
  const auto works = [](const Provider& provider) { return provider.obstacle().empty(); };
  return std::ranges::any_of(providers_, works) ? "" : providers_.back().obstacle();
}

std::int64_t Login::failures() const {
  std::int64_t sum = 0;
  for (const Provider& provider : providers_) sum += provider.failures();
  return sum;
}

}  // namespace partylog::server
