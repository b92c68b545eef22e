#include <array>

#include <partylog/client/client.hpp>

#include "outbox.hpp"
#include "player_state.hpp"
#include "wire.hpp"

namespace partylog::client {
namespace {

using NewsKind = Connection::News::Kind;

void tell(const auto& listener, const auto&... what) {
  if (listener) listener(what...);
}

template <class T>
T read_as(const json::value& message) {
  T value{};
  read(&message, value);
  return value;
}

/// A line as it is being written.
struct Draft {
  json::object fields{};
  bool is_valid = true;

  template <class... Kinds>
  static Draft of(std::string_view verb, const std::variant<Kinds...>& request) {
    Draft draft;
    std::visit(
        [&]<class Kind>(const Kind& held) {
          draft.fields = std::move(written(held, draft.is_valid).get_object());
          draft.fields[verb] = Description<Kind>::word;
        },
        request);
    return draft;
  }
};

std::string text_of(CodeId id) { return std::to_string(static_cast<std::int64_t>(id)); }

}  // namespace

class Client::Core {
 public:
  explicit Core(Options given) : options(std::move(given)) {}

  Options options;
  Connection connection;
  PlayerState state;
  std::string player;

  std::string next_request_id() { return request_prefix_ + std::to_string(++requests_); }

  std::optional<PartyId> believed_party() const {
    if (!state.is_known) return std::nullopt;
    return state.party() ? state.party()->id : PartyId{};
  }

  void send(Draft draft, bool may_repeat, std::optional<PartyId> meant_for, Done done) {
    constexpr std::size_t longest = 65'000;
    draft.fields["tag"] = ++last_tag_;
    std::string text = json::serialize(draft.fields);
    // The server would close the socket for text that is not UTF-8.
    boost::system::error_code flaw;
    json::parse(text, flaw);
    if (draft.is_valid && !flaw && text.size() <= longest) {
      outbox_.add({last_tag_, std::move(text), may_repeat, meant_for, std::move(done)});
      return;
    }
    outbox_.answer(std::move(done),
                   {.reason = Reason::invalid,
                    .message = text.size() > longest ? "the line is longer than 65000 bytes"
                                                     : "the line has malformed JSON or UTF-8"});
  }

  void answer_soon(Done done) { outbox_.answer(std::move(done), {}); }

  void poll() {
    do {
      outbox_.step();
    } while (outbox_.deliver() || take_news() || keep_time());
  }

 private:
  bool keep_time() {
    const Connection::Due due = connection.keep_time(options.heartbeat);
    if (due == Connection::Due::silence) lose("The server does not answer.");
    if (due == Connection::Due::heartbeat) {
      // Outside a party a heartbeat would be refused, and logged.
      send({state.party() ? json::object{{"do", "heartbeat"}} : json::object{{"ask", "members"}}},
           false, {}, {});
    }
    return due != Connection::Due::nothing;
  }

  bool take_news() {
    if (connection.news.empty()) return false;
    const auto [kind, text] = std::move(connection.news.front());
    connection.news.pop_front();
    const std::string_view usual_cause = connection.phase() > Connection::Phase::opening
                                             ? "The connection has closed."
                                             : "The server cannot be reached.";
    switch (kind) {
      case NewsKind::token:
        connection.sign_in(json::serialize(json::object{{"token", text}}));
        break;
      case NewsKind::no_token:
        // If a renewal fails, the server asks again while the old token lasts.
        if (connection.phase() == Connection::Phase::getting_token) lose(text);
        break;
      case NewsKind::opened: connection.opened(); break;
      case NewsKind::message: receive(text); break;
      case NewsKind::closed: lose(text.empty() ? usual_cause : text); break;
    }
    return true;
  }

  void lose(std::string_view cause, bool is_rejection = false) {
    connection.lose(cause, is_rejection);
    outbox_.connection_lost();
    tell(options.on_offline, cause);
    tell(options.on_change);
  }

  void receive(std::string_view text) {
    connection.heard();
    json::monotonic_resource memory{room_.data(), room_.size()};
    boost::system::error_code flaw;
    json::parse_options depth;
    // Twice the server's limit on a line, which a push can hold.
    depth.max_depth = 64;
    const json::value message = json::parse(text, flaw, &memory, depth);
    const std::string_view type = text_in(field_of(&message, "type"));
    if (type.empty()) {
      lose("The server has sent what the client cannot read.");
    } else if (type == "change") {
      state.apply(read_as<Change>(message)) ? announce(state.sync(), true)
                                            : lose("The client is out of step with the server.");
    } else if (type == "answer") {
      receive(read_as<Answer>(message));
    } else if (type == "message") {
      hear(message);
    } else if (type == "welcome") {
      player = text_in(field_of(&message, "player"));
      connection.welcomed();
    } else if (type == "expiring") {
      connection.actions.emplace_back(action::GetToken{});
    } else if (type == "rejected") {
      lose(text_in(field_of(&message, "message")), true);
    } else {
      receive_push(type, message, std::type_identity<Push>{});
    }
  }

  void receive(Answer answer) {
    // The server leaves out what the pushes so far add up to.
    if (answer.at && !answer.repeated && !answer.party) answer.party = state.party();
    if (answer.code_id && !answer.code.empty())
      options.kept_code = text_of(*answer.code_id) + " " + answer.code;
    outbox_.receive(std::move(answer));
  }

  void hear(const json::value& message) const {
    PartyMessage heard{std::string{text_in(field_of(&message, "from"))}};
    read(field_of(&message, "party"), heard.party);
    const json::value* content = field_of(&message, "message");
    heard.json = content != nullptr ? json::serialize(*content) : "null";
    heard.text = text_in(content);
    tell(options.on_message, heard);
  }

  /// It passes over a kind that a later server adds.
  template <class... Kinds>
  void receive_push(std::string_view type, const json::value& message,
                    std::type_identity<std::variant<Kinds...>> /*all*/) {
    ((type == Description<Kinds>::word ? take(read_as<Kinds>(message)) : void()), ...);
  }

  void take(push::Sync sync) {
    state.apply(std::move(sync));
    announce(state.sync(), true);
  }

  void take(auto push) {
    const bool has_changed = state.note(push);
    announce(std::move(push), has_changed);
  }

  void announce(const Push& push, bool has_changed) const {
    if (has_changed) tell(options.on_change);
    tell(options.on_push, push);
  }

  Outbox outbox_{connection, options.timeout};
  /// A player's request ids must differ across their devices. They are no secret.
  std::string request_prefix_ =
      std::to_string(std::random_device{}()) + std::to_string(std::random_device{}()) + "-";
  std::int64_t requests_ = 0;
  std::int64_t last_tag_ = 0;
  /// Most messages are parsed without an allocation.
  std::array<unsigned char, 8192> room_{};
};

Client::Client(Options options) : core_(std::make_unique<Core>(std::move(options))) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

void Client::set_token(std::string_view token) { core_->connection.report(NewsKind::token, token); }
void Client::token_failed(std::string_view cause) {
  core_->connection.report(NewsKind::no_token, cause);
}
void Client::opened() { core_->connection.report(NewsKind::opened, {}); }
void Client::received(std::string_view message) {
  core_->connection.report(NewsKind::message, message);
}
void Client::closed(std::string_view cause) { core_->connection.report(NewsKind::closed, cause); }

void Client::poll(Instant now) {
  core_->connection.now = now;
  core_->poll();
}

std::optional<Action> Client::next_action() {
  std::deque<Action>& actions = core_->connection.actions;
  if (actions.empty()) return std::nullopt;
  Action next = std::move(actions.front());
  actions.pop_front();
  return next;
}

void Client::run(const Command& command, Done done, const Context& context) {
  Draft draft = Draft::of("do", command);
  draft.fields["request_id"] =
      context.request_id.empty() ? core_->next_request_id() : context.request_id;
  if (context.party) draft.fields.emplace("party", static_cast<std::int64_t>(*context.party));
  if (context.expected_version) draft.fields["expected_version"] = *context.expected_version;
  core_->send(std::move(draft), true, core_->believed_party(), std::move(done));
}

void Client::ask(const Query& query, Done done) {
  core_->send(Draft::of("ask", query), true, {}, std::move(done));
}

void Client::say(std::string_view text, Done done) {
  core_->send({json::object{{"say", text}}}, false, core_->believed_party(), std::move(done));
}

void Client::say_json(std::string_view json, Done done) {
  Draft draft{.is_valid = !json.empty()};
  draft.fields["say"] = written(JsonText{std::string{json}}, draft.is_valid);
  core_->send(std::move(draft), false, core_->believed_party(), std::move(done));
}

void Client::join_code(std::function<void(std::string_view code)> done) {
  Done check = [kept = kept_code(), done = std::move(done)](const Answer& answer) {
    const std::string start = answer.code_id ? text_of(*answer.code_id) + " " : "";
    done(answer.code_id && kept.starts_with(start) ? kept.substr(start.size()) : "");
  };
  kept_code().empty() ? core_->answer_soon(std::move(check)) : ask(query::Code{}, std::move(check));
}

void Client::close() {
  core_->connection.close();
  core_->poll();
  tell(core_->options.on_change);
}

bool Client::is_online() const { return core_->connection.phase() == Connection::Phase::online; }
const std::string& Client::player() const { return core_->player; }
const std::optional<Party>& Client::party() const { return core_->state.party(); }
const std::vector<PendingInvite>& Client::invites() const { return core_->state.invites; }
const std::optional<Ticket>& Client::ticket() const { return core_->state.ticket; }
const std::optional<MatchView>& Client::match() const { return core_->state.match; }
const std::string& Client::kept_code() const { return core_->options.kept_code; }

}  // namespace partylog::client
