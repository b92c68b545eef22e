#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include <partylog/client/types.hpp>

/// @file
/// One player's connection to `partylog serve`. It does no input or output, and throws nothing.
namespace partylog::client {

/// What the client needs of the game.
namespace action {

/// Get the player's token, and call `set_token`, or else `token_failed`.
struct GetToken {};
/// Open a WebSocket to the server, at this path. Then call `opened`, `received` and `closed`.
struct Open {
  std::string_view path;
};
/// As a text message.
struct Send {
  std::string text;
};
/// Close the socket, and report nothing more of it.
struct Close {};

}  // namespace action
using Action = std::variant<action::GetToken, action::Open, action::Send, action::Close>;

/// What another member said. Players write it, so escape it before you show it.
struct PartyMessage {
  std::string from{};
  PartyId party{};
  std::string json{};
  /// Empty unless the message is a text.
  std::string text{};
};

/// What any command can come with.
struct Context {
  /// By default the client makes one.
  std::string request_id{};
  /// Refuse the command unless the player is in this party.
  std::optional<PartyId> party{};
  std::optional<std::int64_t> expected_version{};
};

struct Options {
  /// How long a line is retried. Keep it below the log's `request_window`.
  Duration timeout = std::chrono::seconds{30};
  /// The time between heartbeats. Twice that in silence counts as a lost connection.
  Duration heartbeat = std::chrono::seconds{10};
  /// What `Client::kept_code` was in an earlier run of the game.
  std::string kept_code{};

  /// `is_online`, the party, the invites, the ticket or the match may have changed.
  std::function<void()> on_change{};
  std::function<void(const Push&)> on_push{};
  std::function<void(const PartyMessage&)> on_message{};
  /// Why the connection was lost or could not be made. The client tries again.
  std::function<void(std::string_view cause)> on_offline{};
};

/// Use it from one thread. Callbacks run only within `poll` and `close`. They may read the state
/// and send lines, but must not call those two or destroy the client.
class Client {
 public:
  using Done = std::function<void(const Answer&)>;
  using Instant = std::chrono::steady_clock::time_point;

  explicit Client(Options options = {});
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  // What the game tells it. `poll` then deals with it.
  void set_token(std::string_view token);
  void token_failed(std::string_view cause);
  void opened();
  /// A whole message.
  void received(std::string_view message);
  /// Also if the socket could not be opened. An empty `cause` gets the usual words.
  void closed(std::string_view cause = {});

  /// Call it each frame, and then carry out each `next_action`.
  void poll(Instant now);
  std::optional<Action> next_action();

  /// Commands run in the order of the calls, and each at most once. A refusal is an answer, and so
  /// is a timeout: `unavailable` if the command did not run, and `outcome_unknown` if it may have.
  void run(const Command& command, Done done = {}, const Context& context = {});
  void ask(const Query& query, Done done);
  /// Sends a text to the other members who are online. It is not retried.
  void say(std::string_view text, Done done = {});
  /// As `say`, for any JSON value.
  void say_json(std::string_view json, Done done = {});
  /// Gives the last join code that the player made if it still leads to their party, or else an
  /// empty text.
  void join_code(std::function<void(std::string_view code)> done);

  /// Ends the connection for good, and answers the lines that wait. One action may be left.
  void close();

  bool is_online() const;
  /// Empty until the first connection is made.
  const std::string& player() const;
  const std::optional<Party>& party() const;
  /// Those to the player, and those from them, oldest first.
  const std::vector<PendingInvite>& invites() const;
  const std::optional<Ticket>& ticket() const;
  /// The match that the player plays, or is asked to confirm.
  const std::optional<MatchView>& match() const;
  /// Holds the last join code that the player made. Store it as a secret, for `Options::kept_code`.
  const std::string& kept_code() const;

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace partylog::client
