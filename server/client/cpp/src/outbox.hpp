#pragma once

#include "connection.hpp"

namespace partylog::client {

/// Sends lines one at a time, so that a retry cannot overtake or be overtaken.
class Outbox {
 public:
  struct Line {
    std::int64_t tag;
    /// A JSON object.
    std::string text;
    bool may_repeat;
    /// The party that the player believes to be in: 0 for none, and empty if they cannot know.
    std::optional<PartyId> meant_for;
    Client::Done done;
    /// From the next `step`, since the client knows the time only then.
    std::optional<Instant> deadline{};
    bool was_sent = false;
  };

  /// `connection` must outlive it.
  Outbox(Connection& connection, Duration timeout) : connection_(connection), timeout_(timeout) {}

  void add(Line line) {
    waiting_.push_back(std::move(line));
    connection_.hurry();
  }

  /// Its callback waits for `deliver`.
  void answer(Client::Done done, Answer answer) {
    if (done) answered_.emplace_back(std::move(done), std::move(answer));
  }

  /// Gives up what has waited too long, and sends the next line if it can.
  void step() {
    const Instant now = connection_.now;
    for (auto line = waiting_.rbegin(); line != waiting_.rend() && !line->deadline; ++line)
      line->deadline = after(now, timeout_);
    const bool is_closed = connection_.phase() == Connection::Phase::closed;
    // After a long pause between polls, the answer may be among the news.
    if (!is_closed && !send_at_ && !connection_.news.empty()) return;
    while (!waiting_.empty() && (is_closed || waiting_.front().deadline <= now))
      give_up(Reason::unavailable);
    if (waiting_.empty() || !is_online() || !send_at_ || now < *send_at_) return;
    Line& next = waiting_.front();
    next.was_sent = true;
    send_at_.reset();
    std::string text = next.text;
    if (next.meant_for)
      text.insert(text.size() - 1,
                  ",\"meant_for\":" + std::to_string(static_cast<std::int64_t>(*next.meant_for)));
    connection_.send(std::move(text));
  }

  void receive(Answer given) {
    constexpr Duration between_tries{250};
    // The tag is absent if the server could not read the line.
    if (send_at_ || given.tag.value_or(waiting_.front().tag) != waiting_.front().tag) return;
    const bool is_passing =
        given.reason == Reason::unavailable || given.reason == Reason::outcome_unknown;
    if (is_passing && waiting_.front().may_repeat) {
      send_at_ = connection_.now + between_tries;
      return;
    }
    if (given.moved_to) {
      for (Line& later : waiting_)
        later.meant_for = later.meant_for ? given.moved_to : std::nullopt;
    }
    settle(std::move(given));
  }

  void connection_lost() {
    if (!send_at_ && !waiting_.front().may_repeat) give_up(Reason::unavailable);
    while (connection_.is_unauthorized() && !waiting_.empty()) give_up(Reason::unauthorized);
    send_at_ = Instant::min();
  }

  /// Calls one callback. False if none waits.
  bool deliver() {
    if (answered_.empty()) return false;
    const auto [done, given] = std::move(answered_.front());
    answered_.pop_front();
    done(given);
    return true;
  }

 private:
  bool is_online() const { return connection_.phase() == Connection::Phase::online; }

  void give_up(Reason if_unsent) {
    settle({.reason = waiting_.front().was_sent ? Reason::outcome_unknown : if_unsent,
            .message = is_online() ? "The server did not answer in time." : connection_.failure()});
  }

  void settle(Answer given) {
    answer(std::move(waiting_.front().done), std::move(given));
    waiting_.pop_front();
    send_at_ = Instant::min();
  }

  Connection& connection_;
  Duration timeout_;
  std::deque<Line> waiting_;
  /// When the first is to be sent. Empty while it is in flight.
  std::optional<Instant> send_at_ = Instant::min();
  std::deque<std::pair<Client::Done, Answer>> answered_;
};

}  // namespace partylog::client
