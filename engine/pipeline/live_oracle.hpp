#pragma once

#include <optional>
#include <string>

#include <partylog/engine/options.hpp>
#include <partylog/projections/view.hpp>

#include "engine/decide/decide.hpp"
#include "engine/pipeline/callback_guard.hpp"
#include "engine/transient/client_limits.hpp"
#include "projections/receipts/receipts.hpp"

namespace partylog {

/// Asks the `veto` hook both ways. Null if there is none. Both arguments must outlive it.
std::shared_ptr<const View::Blocks> blocks_of(const Hooks& hooks, CallbackGuard& guard);

/// Answers from the facts that came with a request, else from the host's hooks, else by default.
class LiveOracle final : public Oracle {
 public:
  /// The references must outlive the oracle.
  LiveOracle(const State& state, Receipts& receipts, const Options& options, CallbackGuard& guard,
             ClientLimits& limits)
      : state_(state), receipts_(receipts), options_(options), guard_(guard), limits_(limits) {}

  /// Sets the request that the following questions are about. `request` and `given` must stay alive
  /// until those are answered.
  void begin_request(const Request& request, const Facts& given, Time now);

  /// That of the request. Null unless its id was asked about.
  const Receipts::Key* key() const { return key_ ? &*key_ : nullptr; }

  /// Returns the plain code behind the last `code_hash`, and forgets it.
  std::string take_code() { return std::exchange(code_, {}); }

  /// Adds the facts that say why it answered as it did.
  void explain(Decision& decision) const;

  /// Differs for each commit, even if the host's random source repeats itself.
  Hash random() const;

  /// The log's key. If it has none yet, this is the one that its next commit has to store.
  const Secret& hash_key();
  /// Draws the id and the key of a new log.
  LogId begin_log();

  Duration throttled() override;
  bool forbidden() override;
  RequestIdUse request_id_use() override {
    return receipts_.use_by(*request_, key_.emplace(*request_), now_);
  }
  bool veto(const PlayerId& from, const PlayerId& to) override;
  bool veto_any(const std::vector<PlayerPair>& pairs) override;
  bool friends(const PlayerId& from, const PlayerId& to) override;
  Attitude attitude(const PlayerId& from, const PlayerId& to) override;
  std::optional<std::vector<Profile>> profiles(const std::vector<PlayerId>& players) override;
  std::optional<PartyId> open_party(const TextMap& tags) override;
  std::string code_hash() override;
  Secret seed() override;

 private:
  /// Empty if the hook throws, or the profile is not valid.
  std::optional<Profile> profile_of(const PlayerId& player);
  /// Notes that a hook which could have refused for `reason` has failed, and says whether it does.
  bool blocks_unanswered(Reason reason);

  const State& state_;
  Receipts& receipts_;
  const Options& options_;
  CallbackGuard& guard_;
  ClientLimits& limits_;

  const Request* request_ = nullptr;
  const Facts* given_ = nullptr;
  Time now_{};
  std::optional<Receipts::Key> key_;
  std::string code_;
  Secret new_hash_key_;
  /// The refusal that would rest on a default, because the game gave no answer.
  std::optional<Reason> unanswered_;
  bool has_failed_open_ = false;
  std::optional<ClientLimit> exceeded_;
};

}  // namespace partylog
