#pragma once

#include "engine/decide/decide.hpp"

namespace partylog {

/// Answers from the facts recorded in a commit. It guesses the answer to a question that was not
/// asked at the time.
class RecordedOracle final : public Oracle {
 public:
  /// `facts` must outlive the oracle.
  explicit RecordedOracle(const Facts& facts) : facts_(facts) {}

  /// Whether it has had to make up an answer that could change an outcome.
  bool has_guessed() const { return has_guessed_; }

  Duration throttled() override { return answer(facts_.throttled); }
  bool forbidden() override { return answer(facts_.forbidden); }
  bool veto(const PlayerId& /*from*/, const PlayerId& /*to*/) override {
    return answer(facts_.veto);
  }
  bool friends(const PlayerId& /*from*/, const PlayerId& /*to*/) override {
    return answer(facts_.friends);
  }
  Attitude attitude(const PlayerId& /*from*/, const PlayerId& /*to*/) override {
    return answer(facts_.attitude);
  }
  std::string code_hash() override { return facts_.code_hash; }
  Secret seed() override { return facts_.seed; }

 private:
  template <class Answer>
  Answer answer(const std::optional<Answer>& fact) {
    has_guessed_ = has_guessed_ || !fact;
    return fact.value_or(Answer{});
  }

  const Facts& facts_;
  bool has_guessed_ = false;
};

}  // namespace partylog
