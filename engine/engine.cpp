#include <partylog/engine/engine.hpp>

#include "engine/jsonl/client_line.hpp"
#include "engine/jsonl/interpreter.hpp"
#include "engine/jsonl/json.hpp"
#include "engine/pipeline/pipeline.hpp"
#include "engine/results.hpp"
#include "engine/validation.hpp"
#include "log/store/opening.hpp"

namespace partylog {
namespace {

template <class... Kinds>
constexpr bool lists_the_hosts_commands(std::type_identity<std::variant<Kinds...>> /*command*/) {
  return (... && (HostCommand<Kinds> ==
                  (sender_for<Kinds> == Sender::host || sender_for<Kinds> == Sender::admin)));
}
static_assert(lists_the_hosts_commands(std::type_identity<Command>{}),
              "HostCommand must list the commands that the host or an operator sends");

/// Has `make` write an answer just after `request` is decided, and gives it to `done` once that is
/// durable.
bool submit_for_answer(Pipeline& pipeline, Request request, const Facts& facts,
                       std::optional<Time> at, auto make, Engine::Answered done) {
  const auto answer = std::make_shared<std::optional<std::string>>();
  return pipeline.submit(
      std::move(request),
      [answer, done = std::move(done)](const Result& result) {
        // A request that had to wait may have become invalid.
        if (done) done(*answer ? std::move(**answer) : to_json(result));
      },
      facts, {.at = at, .decided = [answer, make = std::move(make)](const Result& result) {
                *answer = make(result);
              }});
}

/// The answer takes its turn among the others.
bool submit_invalid(Pipeline& pipeline, const InputError& error, Engine::Answered done) {
  return submit_for_answer(
      pipeline, {.command = Tick{}}, {}, pipeline.machine().now(),
      [answer = invalid_line(error)](const Result& /*tick*/) { return answer; }, std::move(done));
}

std::string answer_client(Pipeline& pipeline, const ClientLine& line, const PlayerId& player,
                          const Result& result) {
  const View view = pipeline.view();
  if (!line.is_query()) return line.answer(view, result);
  ClientLimits& limits = pipeline.machine().client_limits();
  const Duration wait = limits.wait_for_answer(player, result.at);
  if (wait > Duration::zero()) return json_line(outcome_json(Refusal{Reason::rate_limited, wait}));
  std::string answer = line.answer(view);
  limits.count_answer(player, 1, answer.size(), result.at);
  return answer;
}

}  // namespace

Engine::Engine(std::unique_ptr<Pipeline> pipeline)
    : View(pipeline->view()), pipeline_(std::move(pipeline)) {}

Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

Engine Engine::open(const Location& location, Options options) {
  validate(options);  // Before a directory is created.
  return open(open_log(location, Access::write_or_create), std::move(options));
}

Engine Engine::open(std::shared_ptr<Log> log, Options options) {
  return open(std::move(log), std::move(options), MaintenancePlan{});
}

Engine Engine::open(std::shared_ptr<Log> log, Options options, const MaintenancePlan& plan,
                    Projection* folded) {
  if (!log) throw UsageError("the log is null");
  return Engine{std::make_unique<Pipeline>(std::move(log), std::move(options), plan, folded)};
}

Pipeline& Engine::pipeline() const {
  if (!pipeline_) throw UsageError("the engine is closed");
  return *pipeline_;
}

Result Engine::execute(Request request, const Facts& facts) {
  pipeline().require_host("execute");
  // Shared, since the callback outlives this call if the write fails.
  const auto result = std::make_shared<Result>();
  const auto keep = [result](const Result& delivered) { *result = delivered; };
  pipeline().submit(std::move(request), keep, facts, {.ignores_backlog = true});
  flush();
  return std::move(*result);
}

Result Engine::execute(PlayerId actor, Command command) {
  return execute(Request{std::move(actor), std::move(command)});
}

bool Engine::submit(Request request, Done done, const Facts& facts) {
  return pipeline().submit(std::move(request), std::move(done), facts);
}

bool Engine::submit(PlayerId actor, Command command, Done done) {
  return submit(Request{std::move(actor), std::move(command)}, std::move(done));
}

std::size_t Engine::submit_batch(std::span<Request> requests, const Done& done) {
  return pipeline().submit_batch(requests, done);
}

Result Engine::decide(Request request, const Facts& facts, std::optional<Time> at) {
  pipeline().require_host("decide");
  pipeline().drain();  // A request that waits may change the rules, and so what is valid.
  try {
    validate(request, state());
  } catch (const InputError& error) {
    return invalid_request(error, now());
  }
  return pipeline().decide(std::move(request), facts, at ? storable(*at) : clock());
}

void Engine::prefetch(std::span<const Request* const> requests) { pipeline().prefetch(requests); }

void Engine::when_durable(std::function<void()> done) {
  if (done) pipeline().when_durable([done = std::move(done)](const Result& /*none*/) { done(); });
}

std::optional<Result> Engine::first_result(const PlayerId& actor,
                                           std::string_view request_id) const {
  return first_result_in(pipeline().machine().receipts(), actor, request_id, now());
}

std::string Engine::apply_line(std::string_view line) {
  pipeline().require_host("apply_line");
  pipeline().drain();  // Or the answer would list the pushes of the requests that wait.
  const Answer answer = Interpreter{*this, {TimeZone::local()}}.answer({1, line});
  flush();
  return object_text([&](JsonWriter& out) { write_answer_fields(out, answer); });
}

bool Engine::submit_line(std::string_view line, Answered done) {
  HostLine read;
  try {
    read = read_host_line(line, *this, TimeZone::local());
  } catch (const InputError& error) {
    return submit_invalid(pipeline(), error, std::move(done));
  }
  if (!read.query) {
    auto answer = [done = std::move(done)](const Result& result) {
      if (done) done(to_json(result));
    };
    return pipeline().submit(std::move(read.request), std::move(answer), read.facts,
                             {.at = read.at});
  }
  const auto answer = [query = *std::move(read.query), view = View{*this}](const Result& /*tick*/) {
    return query.answer(view);
  };
  return submit_for_answer(pipeline(), std::move(read.request), {}, read.at, answer,
                           std::move(done));
}

bool Engine::submit_client(const ClientSender& sender, std::string_view line, Answered done) {
  std::optional<ClientLine> read;
  try {
    validate(read.emplace(object_in_line(line), sender.actor, sender.source).request(), state());
  } catch (const InputError& error) {
    return submit_invalid(pipeline(), error, std::move(done));
  }
  read->set_blocked(sender.facts.blocked);
  Request request = read->request();
  return submit_for_answer(
      pipeline(), std::move(request), sender.facts, {},
      std::bind_front(answer_client, std::ref(pipeline()), *std::move(read), sender.actor),
      std::move(done));
}

std::size_t Engine::poll() { return pipeline().poll(Budget::unlimited()); }

std::size_t Engine::poll_for(std::chrono::microseconds budget) {
  return pipeline().poll(Budget::of(budget));
}

void Engine::flush() { pipeline().flush(); }

bool Engine::tick(std::chrono::microseconds budget) { return pipeline().tick(Budget::of(budget)); }

Time Engine::clock() const { return pipeline().clock(); }

Time Engine::now() const { return pipeline().machine().now(); }

Deadline Engine::next_deadline() const { return pipeline().next_deadline(); }

Deadline Engine::heartbeat_due(std::string_view member) const {
  return pipeline().machine().heartbeats().due(member, rules(), now());
}

void Engine::vouch_for(const PlayerId& player) {
  pipeline().require_host("vouch_for");
  pipeline().machine().heartbeats().vouch_for(player);
}

void Engine::stop_vouching(const PlayerId& player, Time last_beat) {
  pipeline().require_host("stop_vouching");
  pipeline().machine().heartbeats().stop_vouching(player, std::min(last_beat, now()), rules());
}

void Engine::on_push(std::function<void(const Push&)> receiver) {
  pipeline().deliveries().on_push(std::move(receiver));
}

Subscription Engine::subscribe(Subscriber subscriber) {
  return subscribe({cursor().log, cursor().position}, std::move(subscriber));
}

Subscription Engine::subscribe(const Cursor& seen, Subscriber subscriber) {
  return pipeline().deliveries().subscribe(seen, std::move(subscriber));
}

Subscription Engine::watch(Subscriber watcher) {
  return pipeline().watchers().add({.position = cursor().position}, std::move(watcher));
}

void Engine::unsubscribe(Subscription subscription) {
  if (!pipeline_) return;
  pipeline_->deliveries().unsubscribe(subscription);
  pipeline_->watchers().remove(subscription);
}

Pruning Engine::prune(Time before) { return pipeline().prune(before); }

void Engine::prune(Time before,
                   std::function<void(const Pruning&, const std::exception_ptr&)> done) {
  pipeline().prune(before, std::move(done));
}

void Engine::erase(std::vector<PlayerId> players, std::function<void(const ErasureReceipt&)> done,
                   std::string origin) {
  pipeline().erase(std::move(players), std::move(done), std::move(origin));
}

ErasureReceipt Engine::erase_and_wait(std::vector<PlayerId> players, std::string origin,
                                      const Progress& progress) {
  pipeline().require_host("erase_and_wait");
  // Shared, since the callback outlives this call if the erasure fails.
  const auto receipt = std::make_shared<ErasureReceipt>();
  erase(
      std::move(players), [receipt](const ErasureReceipt& given) { *receipt = given; },
      std::move(origin));
  settle(progress);
  return std::move(*receipt);
}

std::optional<ErasureOutcome> Engine::erasure_outcome(Position request) const {
  return pipeline().erasures().outcome_of(request);
}

std::optional<Time> Engine::erased_at(const PlayerId& player) const {
  return pipeline().erasures().erased_at(player);
}

void Engine::run_job(std::function<void(Log&)> work,
                     std::function<void(const std::exception_ptr&)> done) {
  pipeline().run_job(std::move(work), std::move(done));
}

JobStatus Engine::job_status() const { return pipeline().job_status(); }

void Engine::settle(const Progress& progress) { pipeline().settle(progress); }

EngineStats Engine::stats() const { return pipeline().stats(); }

Histogram Engine::write_times() const { return pipeline().write_times(); }

void Engine::record_takeover(std::string node) {
  pipeline().require_host("record_takeover");
  validate_player("node", node);
  pipeline().decide({.command = TakeOver{std::move(node)}}, {}, clock());
}

void Engine::close(const Progress& progress) {
  if (!pipeline_) return;
  pipeline_->require_outside("close");
  try {
    pipeline_->close(progress);
  } catch (...) {
    pipeline_.reset();
    throw;
  }
  pipeline_.reset();
}

void Engine::abandon() {
  if (!pipeline_) return;
  pipeline_->require_outside("abandon");
  std::exchange(pipeline_, nullptr)->abandon();
}

}  // namespace partylog
