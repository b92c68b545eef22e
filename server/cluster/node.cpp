#include "server/cluster/node.hpp"

#include <fmt/format.h>

#include "server/sessions/session_names.hpp"

namespace partylog::server {

Node::Node(asio::io_context& loop, const Config& config)
    : loop_(loop),
      config_(config),
      id_(new_node_id()),
      client_(loop),
      policy_(config.policy_url.empty() ? nullptr : std::make_unique<Policy>(client_, config)) {}

Node::~Node() {
  if (owner_) owner_->abandon();
}

std::string Node::new_session() { return session_name(id_, ++sessions_opened_); }

Task<Reply> Node::call(Call call) {
  if (is_owner()) {
    if (call.service == Service::connect) nodes_with_sessions_.emplace(node_of(call.key));
    co_return co_await owner_->serve(std::move(call));
  }
  if (forwarder_) co_return co_await forwarder_->forward(std::move(call));
  co_return unavailable("the log has no owner");
}

std::optional<EngineStats> Node::stats() const {
  return is_owner() ? std::optional{owner_->stats()} : std::nullopt;
}

void Node::close() {
  is_closed_ = true;
  if (owner_) owner_->close();
}

void Node::own(const std::shared_ptr<Log>& log) {
  const auto fail = [this](const StoreError& error) {
    end_with(loop_, std::make_exception_ptr(error));
  };
  owner_ = LocalWriter::start(
      log, Replica{*log}, {loop_, config_, sessions_, policy_.get(), [] { return true; }, fail});
  owner_->run({.command = Resume{}});
}

void Node::stand_by(Replica replica) { replica_ = std::move(replica); }

void Node::follow(std::span<const ChainedCommit> commits) {
  Replica& replica = replica_.value();
  for (const auto& [commit, head] : commits) {
    replica.advance(commit, head);
    for (PendingPush& pending :
         sessions_.pushes_for({commit, *replica.projection.state, replica.history}))
      std::move(pending).deliver();
  }
}

void Node::forward_to(const std::string& node, std::string_view address) {
  if (forwards_to(node)) return;
  forwarder_.reset();
  if (node.empty() || node == id_) return;
  forwarder_.emplace(client_, config_, node, address);
  spawn(loop_, reach(node));
}

Task<> Node::reach(std::string node) {
  constexpr Duration between_tries{50};
  // An owner that has just come or gone is no cause for complaint.
  Steady::time_point complains_at = Steady::now() + config_.lease;
  while (forwards_to(node)) {
    const Call ping{.service = Service::ping};
    const Reply reply = co_await forwarder_->forward(ping);
    if (!forwards_to(node)) break;
    if (reply.succeeded()) {
      reached_ = node;
      break;
    }
    if (Steady::now() >= complains_at) {
      complains_at = Steady::time_point::max();
      config_.report(fmt::format("This node cannot serve. {}", reply.message()));
    }
    co_await pause(loop_, between_tries);
  }
}

void Node::take_over(const std::shared_ptr<Log>& log, std::function<bool()> is_entitled,
                     const NodeLeases& leases) {
  const auto report = [this](const StoreError& error) {
    config_.report(fmt::format("This node has stopped writing the log: {}.", error.what()));
  };
  Replica replica = std::exchange(replica_, std::nullopt).value();
  told_ = replica.projection.head.position;
  forwarder_.reset();
  if (is_closed_) return;

  NodeLeases known;
  bool has_survivors = false;
  nodes_with_sessions_.clear();
  for (const auto& [node, disconnects] : disconnects_by_node(*replica.projection.state)) {
    nodes_with_sessions_.insert(node);
    known[node] = leases.contains(node) ? leases.at(node) : LeaseStatus::lapsed;
    has_survivors = has_survivors || node == id_ || known[node] == LeaseStatus::steady;
  }
  owner_ = LocalWriter::start(
      log, std::move(replica),
      {loop_, config_, sessions_, policy_.get(), std::move(is_entitled), report});
  // With nobody left online it is a restart like any other, which evicts nobody.
  if (!has_survivors) owner_->run({.command = Resume{}});
  owner_->run({.command = TakeOver{id_}});
  end_lapsed_sessions(known);
  config_.report(fmt::format("This node, {}, has taken over the log.", id_));
}

void Node::end_lapsed_sessions(const NodeLeases& leases) {
  for (const auto& [node, status] : leases) {
    if (status != LeaseStatus::lapsed || node == id_ || !is_owner() ||
        nodes_with_sessions_.erase(node) == 0)
      continue;
    std::vector<Request> disconnects = std::move(disconnects_by_node(owner_->state())[node]);
    for (Request& disconnect : disconnects) owner_->run(std::move(disconnect));
  }
}

bool Node::step_down_if_ousted() {
  if (is_owner()) return false;
  if (const auto owner = std::exchange(owner_, nullptr)) {
    owner->close();
    told_ = owner->told();
  }
  return true;
}

}  // namespace partylog::server
