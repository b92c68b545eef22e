#include "server/cluster/cluster.hpp"

#include <future>

#include <fmt/format.h>

#include "log/store/postgres/renewal.hpp"
#include "log/store/read_ahead.hpp"

namespace partylog::server {
namespace {

/// The polling interval, and so how late a standby that has no link may see a commit.
constexpr Duration between_steps{20};
/// The most commits that the loop folds before it serves its sockets again.
constexpr std::size_t batch_commits = 256;

class LoopEnded : public std::exception {};

constexpr std::string_view failover_advice = "its own failover needs synchronous replication";

StoreError lost_commits(Position end, Position seen) {
  return StoreError{fmt::format("the database has lost the commits from {} to {}; {}",
                                number(end + 1), number(seen), failover_advice)};
}

}  // namespace

Cluster::Cluster(asio::io_context& loop, Node& node, const Config& config, const Location& location,
                 std::string address, std::function<void()> on_joined)
    : loop_(loop),
      node_(node),
      config_(config),
      on_joined_(std::move(on_joined)),
      self_{node.id(), std::move(address), config.lease},
      realm_(postgres::Realm::at(location, Access::write, config.lease)),
      reader_(realm_, Access::read),
      membership_(realm_, self_),
      progress_(membership_.durable_end()) {
  if (std::get<Position>(progress_) == Position{})
    throw StoreError(
        fmt::format("{} was never fully started; run 'partylog init' again", to_string(location)));
  // Wait before trusting the leases. Nodes that have just died still look alive, and their players
  // would get no fresh grace.
  const auto looks_alive = [&](const auto& other) {
    return other.first != self_.node && other.second == LeaseStatus::steady;
  };
  if (membership_.status().is_vacant && std::ranges::any_of(membership_.leases(), looks_alive))
    leases_trusted_from_ = Steady::now() + config.lease / 2;
  thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
}

void Cluster::run(const std::stop_token& stop) {
  stop_ = stop;
  bool is_away = false;
  for (auto last_step = Steady::now(); !stop.stop_requested() && !is_leaving_;
       postgres::sleep_for(between_steps, stop)) {
    const auto now = Steady::now();
    // What slows this node's steps or its renewals may have kept the others from renewing too.
    const bool was_slow = now - std::exchange(last_step, now) > config_.lease / 2;
    if (is_away || was_slow || !membership_.is_on_time())
      leases_trusted_from_ = now + config_.lease / 2;
    try {
      step();
      if (std::exchange(is_away, false)) config_.report("The database is back.");
      if (on_joined_) on_loop(std::exchange(on_joined_, nullptr));
    } catch (const Outage& outage) {
      if (!std::exchange(is_away, true))
        config_.report(fmt::format("The database is away. {}", outage.what()));
      asio::post(loop_, [&node = node_] { node.edge().link_to({}, {}); });
      last_step = Steady::now();
    } catch (const LoopEnded&) {
      break;
    } catch (const std::exception&) {
      end_with(loop_, std::current_exception());
      return;
    }
  }
  if (is_leaving_) announce_leaving();
  writer_.reset();
}

void Cluster::announce_leaving() {
  try {
    membership_.leave();
  } catch (const StoreError& error) {
    config_.report(fmt::format("The other nodes were not notified of this stop: {}", error.what()));
  }
}

void Cluster::step() {
  if (writer_) step_as_owner();
  if (writer_ || is_leaving_) return;
  const postgres::RealmStatus status = membership_.status();
  try {
    on_loop([&] { node_.edge().link_to(status.node, status.address); });
    if (const auto* last_pushed = std::get_if<Position>(&progress_)) rebuild(*last_pushed);
    if (needs_the_database(status.end)) follow(membership_.durable_end());
    if (status.is_vacant && Steady::now() >= leases_trusted_from_) take_over();
  } catch (const Overtaken&) {
    // The owner has pruned or rewritten commits that this node had yet to read.
    if (!writer_ && std::holds_alternative<Head>(progress_))
      on_loop([&] { progress_ = node_.standby().take().projection.head.position; });
  }
}

bool Cluster::needs_the_database(Position end) {
  Head& head = std::get<Head>(progress_);
  // This is from before `end` was read, while the link may have brought later commits since.
  const bool has_shrunk = end < head.position;
  const Position last_end = std::exchange(last_end_, end);
  bool is_fed = false;
  on_loop([&] {
    head = node_.standby().replica()->projection.head;
    is_fed = node_.edge().can_serve() && !node_.standby().has_gap();
  });
  // A link gets one step to bring what the database has.
  return has_shrunk || head.position < (is_fed ? std::min(last_end, end) : end);
}

void Cluster::step_as_owner() {
  bool is_ousted = false;
  Position last_pushed{};
  on_loop([&] {
    is_ousted = node_.step_down_if_ousted();
    last_pushed = node_.last_pushed();
  });
  if (is_ousted) {
    progress_ = last_pushed;
    writer_.reset();
    return;
  }
  // A pooler may have sent the `status` query to a lagging replica. Confirm with `durable_end`,
  // which writes and so cannot go to a replica.
  if (membership_.status().end < last_pushed) {
    if (const Position end = membership_.durable_end(); end < last_pushed)
      throw lost_commits(end, last_pushed);
  }
  const Steady::time_point asked = Steady::now();
  const NodeLeases leases = membership_.leases();
  if (asked >= leases_trusted_from_ && Steady::now() - asked < config_.lease / 2)
    on_loop([&] { node_.end_lapsed_sessions(leases); });
  postgres::sleep_for(config_.lease / 20, stop_);
}

// Rebuilds the state from the log, since an owner that lost its lease may have folded in commits
// that were never stored.
void Cluster::rebuild(Position last_pushed) {
  Replica replica{reader_, {std::max(last_pushed, base_of(reader_).head.position)}};
  const Head head = replica.projection.head;
  if (head.position < last_pushed) throw lost_commits(head.position, last_pushed);
  on_loop([&] { node_.standby().set(std::move(replica), last_pushed); });
  progress_ = head;
}

void Cluster::follow(Position end) {
  Head& head = std::get<Head>(progress_);
  if (end < head.position) throw lost_commits(end, head.position);
  try {
    feed_standby(head, end);
  } catch (const DamageError&) {
    if (contains_head(reader_, head)) throw;
    throw StoreError{
        fmt::format("the database has lost the commits up to {}, and has others in their place; {}",
                    number(head.position), failover_advice)};
  }
}

void Cluster::feed_standby(Head& head, Position end) {
  for (ReadAhead reader{reader_, head, end, std::launch::deferred}; head.position < end;) {
    const std::span<const ChainedCommit> batch = reader.next(batch_commits);
    if (batch.empty()) throw DamageError(head.position + 1, "the commit is missing");
    on_loop([&] { node_.standby().follow(batch); });
    head = batch.back().head;
  }
}

void Cluster::take_over() {
  try {
    auto writer = std::make_shared<postgres::PostgresLog>(realm_, Access::write, self_);
    // No other node can write now, so this end is final.
    follow(writer->known_head().position);
    const NodeLeases leases = membership_.leases();
    writer->on_appended(std::bind_front(&Node::announce, &node_));
    writer_ = std::move(writer);
    on_loop([&] {
      node_.take_over(writer_, [log = writer_.get()] { return log->holds_lease(); }, leases);
    });
  } catch (const postgres::LeaseTaken&) {
    return;  // Another node was quicker.
  }
}

void Cluster::on_loop(const std::function<void()>& work) {
  std::packaged_task<void()> task{[&work] { work(); }};
  std::future<void> done = task.get_future();
  asio::post(loop_, [task = std::move(task)]() mutable { task(); });
  // The thread is stopped only after the loop has ended, so the task cannot run after this returns.
  while (done.wait_for(between_steps) != std::future_status::ready) {
    if (stop_.stop_requested()) throw LoopEnded{};
  }
  done.get();
}

}  // namespace partylog::server
