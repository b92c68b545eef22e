#include "server/auth/provider.hpp"

#include <fmt/format.h>

#include "log/text/system_time.hpp"
#include "server/limits.hpp"
#include "server/net/addresses.hpp"
#include "server/net/files.hpp"

namespace partylog::server {

Provider::Provider(asio::io_context& loop, Client& client, const Config& config,
                   const ProviderConfig& own, std::function<void()> on_new_keys)
    : loop_(loop),
      client_(client),
      config_(config),
      own_(own),
      secrets_(own.name.empty() ? config.keys.token_secrets : std::vector<Secret>{}),
      on_new_keys_(std::move(on_new_keys)),
      is_wanted_(std::in_place, loop),
      refreshed_(std::make_shared<Latch>(loop)) {
  if (own_.key_set.empty()) return;
  naming(own.name.empty() ? "--jwks" : "--provider " + own.name, [&] {
    // A provider signs with the same keys for all its customers and their applications.
    if (own_.tokens.issuer.empty() || own_.tokens.audiences.empty())
      throw InputError(
          "give --issuer and --audience too, or any token that the provider signed for another "
          "purpose would log a player in");
    if (own_.key_set.find("://") != std::string::npos) {
      url_ = checked_url(own_.key_set);
    } else {
      install(file_start(own_.key_set, limits::key_set_bytes + 1));
    }
  });
  spawn(loop, keep_refreshing());
}

Task<Identity> Provider::identify(std::string token) {
  for (std::optional<bool> has_new_keys;;) {
    try {
      const std::shared_ptr<KeySet> current = own_.key_set.empty() ? nullptr : keys();
      co_return identity_in(token, secrets_, current.get(), own_.tokens, system_time());
    } catch (const InputError& error) {
      const bool lacks_key = dynamic_cast<const UnknownKey*>(&error) != nullptr;
      if (has_new_keys || !lacks_key) {
        throw InputError(fmt::format("The player's token is refused: {}{}.", error.what(),
                                     lacks_key && has_new_keys == false
                                         ? ", and the server cannot get newer keys now"
                                         : ""));
      }
    }
    has_new_keys = co_await asio::co_spawn(loop_, wait_for_keys(), asio::use_awaitable);
  }
}

Task<bool> Provider::wait_for_keys() {
  refresh();
  const std::shared_ptr<Latch> refreshed = refreshed_;
  co_await refreshed->wait();
  const bool has_worked = failure_.empty();
  co_return has_worked;
}

std::string_view Provider::obstacle() const {
  if (!own_.key_set.empty())
    return keys()->empty() ? "the server has no key of the identity provider" : "";
  return secrets_.empty() ? "the server has no token secret and no --jwks" : "";
}

Task<> Provider::keep_refreshing() {
  const std::string subject = own_.name.empty() ? "The key set" : "The key set of " + own_.name;
  for (;;) {
    const Steady::time_point began = Steady::now();
    Latch& is_wanted = is_wanted_.emplace(loop_, began + limits::key_set_life);
    const auto refreshed = std::exchange(refreshed_, std::make_shared<Latch>(loop_));
    try {
      install(co_await fetch());
      if (!std::exchange(failure_, {}).empty()) config_.report(subject + " can be read again.");
    } catch (const InputError& error) {
      ++failures_;
      if (std::exchange(failure_, error.what()) != error.what()) {
        config_.report(fmt::format("{} cannot be used ({}). {}", subject, failure_,
                                   keys()->empty() ? "Its tokens are refused until it can."
                                                   : "The last good one stays in use."));
      }
    }
    refreshed->open();
    // Anyone can send a token with an unknown key, and must not be able to flood the provider.
    co_await pause(loop_, began + limits::between_key_fetches - Steady::now());
    // Without keys the health check fails, so no token may come to ask for them.
    if (!keys()->empty()) co_await is_wanted.wait();
  }
}

Task<std::string> Provider::fetch() {
  if (url_.empty()) co_return file_start(own_.key_set, limits::key_set_bytes + 1);
  Client::Request get{.url = url_,
                      .timeout = limits::handshake_timeout,
                      .certificates = config_.tls.authorities,
                      .may_repeat = true};
  Client::Outcome outcome = co_await client_.send(std::move(get));
  co_return std::move(outcome).body();
}

void Provider::install(std::string text) {
  if (text != text_ || text.empty()) {
    auto next = std::make_shared<KeySet>(text);
    {
      const std::scoped_lock lock{mutex_};
      keys_.swap(next);
    }
    text_ = std::move(text);
    on_new_keys_();
  }
  if (keys()->empty()) {
    throw InputError(fmt::format("it has no signing key for {}; an RSA key needs {} bits",
                                 PublicKey::algorithms, limits::shortest_rsa_bits));
  }
}

}  // namespace partylog::server
