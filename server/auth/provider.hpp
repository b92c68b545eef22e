#pragma once

#include "server/auth/tokens.hpp"
#include "server/config.hpp"
#include "server/net/client.hpp"

namespace partylog::server {

/// Checks the tokens of one identity provider, and keeps its keys up to date. Any thread may call
/// all but `refresh` and `failures`.
class Provider {
 public:
  /// The references must outlive it, and it must live until `loop` has stopped. Throws an
  /// `InputError` if the key set is a file that cannot be used. A URL is fetched once `loop` runs.
  /// `on_new_keys` is called whenever the keys have changed.
  Provider(asio::io_context& loop, Client& client, const Config& config, const ProviderConfig& own,
           std::function<void()> on_new_keys);

  const ProviderConfig& config() const { return own_; }

  /// A token whose key is not known waits for the keys to be read again. Throws an `InputError`
  /// that says why the token is refused.
  Task<Identity> identify(std::string token);

  /// Whether the provider has taken back the key that signed a token.
  bool is_withdrawn(const Validity& validity) const {
    return validity.signer && !keys()->has(*validity.signer);
  }

  /// Why players cannot log in here; empty if they can.
  std::string_view obstacle() const;

  /// Has the keys read again soon.
  void refresh() { is_wanted_->open(); }

  std::int64_t failures() const { return failures_; }

 private:
  std::shared_ptr<KeySet> keys() const {
    const std::scoped_lock lock{mutex_};
    return keys_;
  }

  /// Has the keys read again, and says whether that worked.
  Task<bool> wait_for_keys();
  Task<> keep_refreshing();
  Task<std::string> fetch();
  /// Throws an `InputError` if `text` is no key set, and also after installing one without keys.
  void install(std::string text);

  asio::io_context& loop_;
  Client& client_;
  const Config& config_;
  const ProviderConfig& own_;
  std::vector<Secret> secrets_;
  std::function<void()> on_new_keys_;
  /// Empty unless the keys come from one.
  std::string url_;
  std::string text_;
  std::shared_ptr<KeySet> keys_ = std::make_shared<KeySet>();
  mutable std::mutex mutex_;  // For `keys_`.
  std::optional<Latch> is_wanted_;
  /// Opens at the end of the next refresh that has not yet begun.
  std::shared_ptr<Latch> refreshed_;
  std::int64_t failures_ = 0;
  /// Empty if the last refresh succeeded.
  std::string failure_;
};

}  // namespace partylog::server
