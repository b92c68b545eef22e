#pragma once

#include <algorithm>
#include <deque>
#include <random>

#include <partylog/client/client.hpp>

namespace partylog::client {

using Instant = Client::Instant;

/// A wait that is too long for the clock never ends.
inline Instant after(Instant now, Duration wait) {
  return wait > std::chrono::years{100} ? Instant::max() : now + wait;
}

/// A signed-in socket, which is opened again whenever it closes or falls silent.
class Connection {
 public:
  /// What the game has reported.
  struct News {
    enum class Kind : std::uint8_t { token, no_token, opened, message, closed };
    Kind kind;
    std::string text;
  };
  enum class Phase : std::uint8_t { waiting, getting_token, opening, signing_in, online, closed };

  std::deque<Action> actions;
  /// Only that of the present attempt.
  std::deque<News> news;
  Instant now{};

  Phase phase() const { return phase_; }
  /// Why it was last lost.
  const std::string& failure() const { return failure_; }
  /// The first rejection may only have been a stale token.
  bool is_unauthorized() const { return rejections_ > 1; }

  void report(News::Kind kind, std::string_view text) {
    // Until the game has taken the `Close`, it may still report the socket that was dropped.
    const bool is_stale = std::ranges::any_of(actions, [](const Action& action) {
      return std::holds_alternative<action::Close>(action);
    });
    if (!is_stale && phase_ != Phase::waiting && phase_ != Phase::closed)
      news.push_back({kind, std::string{text}});
  }

  void send(std::string text) { actions.emplace_back(action::Send{std::move(text)}); }

  /// `message` is the line that gives the token.
  void sign_in(std::string message) {
    if (phase_ == Phase::online) {
      send(std::move(message));
    } else if (phase_ == Phase::getting_token) {
      sign_in_ = std::move(message);
      phase_ = Phase::opening;
      actions.emplace_back(action::Open{"/v1/socket?changes=true"});
    }
  }

  void opened() {
    if (phase_ != Phase::opening) return;
    phase_ = Phase::signing_in;
    send(std::move(sign_in_));
  }

  void heard() { silent_beats_ = 0; }

  void welcomed() {
    phase_ = Phase::online;
    backoff_ = first_backoff;
    rejections_ = 0;
  }

  enum class Due : std::uint8_t { nothing, heartbeat, silence };
  Due keep_time(Duration heartbeat) {
    if (phase_ == Phase::closed || now < due_) return Due::nothing;
    due_ = after(now, heartbeat);
    if (phase_ == Phase::waiting) {
      phase_ = Phase::getting_token;
      silent_beats_ = 0;
      actions.emplace_back(action::GetToken{});
      return Due::nothing;
    }
    if (++silent_beats_ > 2) return Due::silence;
    return phase_ == Phase::online ? Due::heartbeat : Due::nothing;
  }

  /// A player who has been rejected may have logged in since.
  void hurry() {
    if (rejections_ > 0 && phase_ == Phase::waiting) due_ = std::min(due_, now + first_backoff);
  }

  void lose(std::string_view cause, bool is_rejection) {
    rejections_ = is_rejection ? rejections_ + 1 : 0;
    drop(cause, Phase::waiting);
    // At random, so that a restarted server does not get all its players at once.
    due_ = now + backoff_ * std::uniform_int_distribution{50, 100}(dice_) / 100;
    backoff_ = std::min(2 * backoff_, longest_backoff);
  }

  void close() { drop("The client is closed.", Phase::closed); }

 private:
  static constexpr Duration first_backoff{200};
  static constexpr Duration longest_backoff{10'000};

  void drop(std::string_view cause, Phase next) {
    failure_ = cause;
    news.clear();
    std::erase_if(actions, [](const Action& action) {
      return !std::holds_alternative<action::Close>(action);
    });
    if (phase_ > Phase::getting_token && phase_ != Phase::closed)
      actions.emplace_back(action::Close{});
    phase_ = next;
  }

  Phase phase_ = Phase::waiting;
  std::string failure_ = "The server cannot be reached.";
  std::string sign_in_;
  /// Of the next attempt, or else of this one's next heartbeat.
  Instant due_ = Instant::min();
  Duration backoff_ = first_backoff;
  int silent_beats_ = 0;
  int rejections_ = 0;
  std::minstd_rand dice_{std::random_device{}()};
};

}  // namespace partylog::client
