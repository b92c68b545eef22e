#pragma once

#include <deque>

#include "server/auth/provider.hpp"

namespace partylog::server {

/// The game's own login and any further providers. A token's `iss` says which of them checks it.
/// Each call is as that of `Provider`.
class Login {
 public:
  Login(asio::io_context& loop, Client& client, const Config& config,
        const std::function<void()>& on_new_keys);

  /// The id begins with its provider's name. No token of the game's own login may imitate that.
  Task<Identity> identify(std::string token);

  bool is_withdrawn(const Validity& validity) const {
    return providers_.at(validity.provider).is_withdrawn(validity);
  }
  /// Empty if the players of any provider can log in.
  std::string_view obstacle() const;
  void refresh() { std::ranges::for_each(providers_, &Provider::refresh); }
  std::int64_t failures() const;

 private:
  std::size_t provider_of(std::string_view token) const;
  Task<Identity> identify_among_several(std::string token);

  /// The game's own is first.
  std::deque<Provider> providers_;
};

}  // namespace partylog::server
