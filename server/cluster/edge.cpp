#include "server/cluster/edge.hpp"

#include "engine/results.hpp"
#include "log/text/system_time.hpp"
#include "server/writer/dispatcher.hpp"

namespace partylog::server {

class Edge::Context final : public ReadContext {
 public:
  Context(const Edge& edge, const View& seen)
      : ReadContext(seen, edge.state_.replica()->history), edge_(edge) {}

  /// Whether it was asked for a heartbeat that it has not heard.
  mutable bool has_guessed = false;

  Time now() const override { return now_; }

  Deadline heartbeat_due(const PlayerId& member) const override {
    if (state.rules.heartbeat_timeout == never) return std::nullopt;
    const Deadline last = edge_.heartbeats_.last_beat(member);
    has_guessed = has_guessed || !last;
    return (last ? *last + edge_.owner_ahead_ : now_) + state.rules.heartbeat_timeout;
  }

  std::optional<Result> first_result(const PlayerId& actor,
                                     std::string_view request_id) const override {
    return first_result_in(*edge_.state_.replica()->projection.receipts, actor, request_id, now_);
  }

 private:
  const Edge& edge_;
  Time now_ = std::max(edge_.now(), state.time);
};

Edge::Edge(asio::io_context& loop, const Config& config, SessionRegistry& sessions, Client& client,
           StandbyState& state)
    : loop_(loop), config_(config), sessions_(sessions), client_(client), state_(state) {
  spawn(loop, keep_time());
}

void Edge::link_to(const std::string& owner, std::string_view address) {
  if (link_ && link_->owner() == owner) return;
  if (link_) std::exchange(link_, nullptr)->retire();
  heartbeats_ = {};
  if (owner.empty() || owner == sessions_.node()) return;
  link_ = OwnerLink::start(loop_, client_, config_, {owner, sessions_.node(), {}}, address,
                           {std::bind_front(&Edge::take, this), [this] { heartbeats_ = {}; }});
}

void Edge::submit(CallHandle call) {
  const Call& sent = call->call;
  const bool only_reads = sent.service->only_reads != nullptr && sent.service->only_reads(sent);
  if (!only_reads || !can_serve()) {
    forward(std::move(call));
    return;
  }
  if (sent.via == Call::Via::socket) {
    read(std::move(call));
    return;
  }
  if (!knows_token_of(sent)) {
    forward(std::move(call));
    return;
  }
  reads_.push_back(std::move(call));
  if (!std::exchange(is_asking_, true)) asio::post(loop_, [this] { ask_for_position(); });
}

Task<> Edge::keep_time() {
  constexpr std::chrono::milliseconds between_checks{20};
  for (;;) {
    co_await pause(loop_, between_checks);
    state_.release(steady_time());
    if (state_.replica() == nullptr) continue;
    const Duration timeout = state_.replica()->projection.state->rules.heartbeat_timeout;
    const Time time = steady_time();
    // Early, so that the owner's timer runs out on time. A later heartbeat is forwarded.
    const Time since = timeout == never ? time : time - timeout + 2 * between_checks;
    heartbeats_.take_silent(since, [&](const PlayerId& player, Time last) {
      link_->call({.service = &silence_service,
                   .player = player,
                   .body = std::to_string((time - last).count()),
                   .via = Call::Via::edge},
                  [](const CallResult& /*result*/) {});
    });
  }
}

void Edge::take(LinkMessage& message) {
  if (const auto* frame = std::get_if<DurableFrame>(&message)) state_.follow_frame(frame->bytes);
  if (auto* said = std::get_if<PartyMessage>(&message)) {
    const SharedBytes text = shared_bytes(std::move(said->text));
    for (const PlayerId& player : said->to) sessions_.relay_here(player, text);
  }
}

void Edge::ask_owner(const Call& call, OwnerLink::Done then) {
  if (!link_) {
    then({unavailable("the log has no owner")});
    return;
  }
  link_->call(call, [this, then = std::move(then)](CallResult result) mutable {
    const Time time = steady_time();
    if (result.at == Time{}) {
      then(std::move(result));
      return;
    }
    owner_ahead_ = result.at - time;
    const Position position = result.position;
    state_.when_at(position, time + config_.lease,
                   [then = std::move(then), result = std::move(result)](bool is_reached) mutable {
                     then(is_reached ? std::move(result) : CallResult{outcome_unknown()});
                   });
  });
}

void Edge::forward(CallHandle call) {
  const Call& sent = call->call;
  ask_owner(sent, [this, call = std::move(call)](CallResult result) mutable {
    note_token_of(call->call, result);
    call->result = std::move(result);
    answer(std::move(call));
  });
}

void Edge::ask_for_position() {
  ask_owner({.service = &ping_service},
            [this, reads = std::exchange(reads_, {})](const CallResult& result) mutable {
              for (CallHandle& call : reads) {
                if (!result.reply.succeeded()) {
                  answer(std::move(call), result.reply);
                } else {
                  knows_token_of(call->call) ? read(std::move(call)) : forward(std::move(call));
                }
              }
              is_asking_ = !reads_.empty();
              if (is_asking_) ask_for_position();
            });
}

void Edge::read(CallHandle call) {
  bool is_answered = true;
  try {
    is_answered = can_serve() && state_.replica() != nullptr && answer_here(*call);
  } catch (const std::exception& error) {
    call->result = {failed_request(error, config_.report)};
  }
  is_answered ? answer(std::move(call)) : forward(std::move(call));
}

bool Edge::answer_here(PendingCall& pending) {
  const View view{state_.replica()->projection.state};
  const Context context{*this, view};
  const State& state = context.state;
  if (view.suspension_of(pending.call.player) != nullptr) return false;
  Plan plan = pending.call.service->plan(pending.call, context);
  if (const auto* search = std::get_if<SearchPlan>(&plan);
      search != nullptr && config_.policy_url.empty())
    plan = search->answer({});
  Reply& reply = pending.result.reply;
  if (auto* ready = std::get_if<Reply>(&plan); ready != nullptr && !context.has_guessed) {
    reply = std::move(*ready);
  } else if (const auto* command = std::get_if<CommandPlan>(&plan)) {
    const Request& request = command->request;
    if (!std::holds_alternative<Heartbeat>(request.command) || !changes_nothing(request, context))
      return false;
    if (state.rules.heartbeat_timeout != never && !take_heartbeat(request.actor)) return false;
    Result result{.at = context.now(),
                  .party = std::make_shared<Party>(*state.player(request.actor).party)};
    reply = command->accepted(result);
  } else {
    return false;
  }
  pending.result.client_rate = state.rules.client_rate;
  return true;
}

bool Edge::take_heartbeat(const PlayerId& player) {
  if (heartbeats_.beat(player, steady_time())) return true;
  link_->call({.service = &vouch_service, .player = player, .via = Call::Via::edge},
              [](const CallResult& /*result*/) {});
  return false;
}

bool Edge::knows_token_of(const Call& call) const {
  if (state_.replica() == nullptr || tokens_after_ != state_.last_erasure() ||
      !state_.replica()->projection.state->erasures.empty())
    return false;
  const auto found = tokens_.find(call.player);
  return found != tokens_.end() && call.token_since >= found->second;
}

void Edge::note_token_of(const Call& call, const CallResult& result) {
  if (call.via != Call::Via::http || !call.token_since || call.service->only_reads == nullptr ||
      !call.service->only_reads(call) || result.position < state_.last_erasure() ||
      result.at == Time{} || result.reply.status == Status::unauthorized)
    return;
  if (std::exchange(tokens_after_, state_.last_erasure()) != state_.last_erasure() ||
      tokens_.size() == limits::edge_tokens)
    tokens_.clear();
  tokens_[call.player] = *call.token_since;
}

Time Edge::now() const { return steady_time() + owner_ahead_; }

}  // namespace partylog::server
