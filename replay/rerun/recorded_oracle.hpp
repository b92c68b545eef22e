#pragma once

#include "engine/decide/decide.hpp"

namespace partylog {

/// Answers from the facts recorded in a commit. To a question that was not asked at the time, it
/// guesses the answer that lets the command through.
class RecordedOracle final : public Oracle {
 public:
  /// `commit` must outlive the oracle.
  explicit RecordedOracle(const Commit& commit)
      : facts_(commit.facts), refusal_(commit.refusal), format_(commit.format) {}

  /// Whether it has had to make up an answer that could change an outcome.
  bool has_guessed() const { return has_guessed_; }

  Duration throttled() override { return answer(facts_.throttled); }
  bool forbidden() override { return answer(facts_.forbidden); }
  RequestIdUse request_id_use() override {
    if (refusal_ == Refusal{Reason::request_id_reused}) return RequestIdUse::reuse;
    if (refusal_ == Refusal{Reason::too_many_request_ids}) return RequestIdUse::over_limit;
    return RequestIdUse::first;
  }
  bool veto(const PlayerId& /*from*/, const PlayerId& /*to*/) override {
    return answer(facts_.veto);
  }
  bool veto_any(const std::vector<PlayerPair>& /*pairs*/) override { return answer(facts_.veto); }
  bool friends(const PlayerId& /*from*/, const PlayerId& /*to*/) override {
    return answer(facts_.friends, true);
  }
  Attitude attitude(const PlayerId& /*from*/, const PlayerId& /*to*/) override {
    return answer(facts_.attitude, Attitude::friendly);
  }
  std::optional<std::vector<Profile>> profiles(const std::vector<PlayerId>& players) override {
    const bool was_asked =
        !refusal_ || !facts_.profiles.empty() || refusal_->reason == Reason::no_profile;
    has_guessed_ = has_guessed_ || !was_asked;
    if (refusal_ == Refusal{Reason::no_profile} && facts_.unanswered) return std::nullopt;
    std::vector<Profile> theirs = facts_.profiles;
    std::erase_if(theirs, [&](const Profile& profile) {
      return std::ranges::count(players, profile.player) == 0;
    });
    return theirs;
  }
  std::optional<PartyId> open_party(const TextMap& /*tags*/) override {
    has_guessed_ = has_guessed_ || refusal_;
    return facts_.found;
  }
  int ping(const int& measured) override { return facts_.ping.value_or(measured); }
  std::string code_hash() override { return facts_.code_hash; }
  Secret seed() override { return facts_.seed; }
  int format() const override { return format_; }

 private:
  template <class Answer>
  Answer answer(const std::optional<Answer>& fact, Answer guess = {}) {
    has_guessed_ = has_guessed_ || !fact;
    return fact.value_or(guess);
  }

  const RecordedFacts& facts_;
  std::optional<Refusal> refusal_;
  int format_;
  bool has_guessed_ = false;
};

}  // namespace partylog
