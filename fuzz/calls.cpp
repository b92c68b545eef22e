#include "fuzz/calls.hpp"

#include <partylog/replay/verify.hpp>

#include "fuzz/targets.hpp"
#include "server/writer/dispatcher.hpp"

namespace partylog::fuzz {

std::shared_ptr<Log> answer_all(const std::vector<server::Call>& calls, Rules rules) {
  rules.require_connection = false;
  std::shared_ptr<Log> log = memory_log();
  Pipeline pipeline{log, {.rules = rules, .clock = [] { return Time{}; }}};
  server::TicketHistory history{*pipeline.state()};
  pipeline.on_fold([&](const Commit& commit) { history.observe(commit, *pipeline.state()); });
  const server::SessionRegistry sessions;
  server::Dispatcher dispatcher{
      pipeline, history, sessions, {.asks_policy = false, .matches = true}};
  for (const server::Call& call : calls) {
    const auto reply = std::get<server::Reply>(dispatcher.serve(call));
    const std::string text = reply.succeeded() ? reply.body : reply.message();
    promise(is_utf8(text) && !has_control_characters(text), "an answer is safe to print");
  }
  pipeline.close();
  promise(!verify(*log).damage, "the log is sound");
  return log;
}

}  // namespace partylog::fuzz
