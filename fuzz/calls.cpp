#include "fuzz/calls.hpp"

#include <partylog/replay/verify.hpp>

#include "fuzz/targets.hpp"
#include "server/writer/dispatcher.hpp"

namespace partylog::fuzz {

std::shared_ptr<Log> answer_all(const std::vector<server::Call>& calls, Rules rules) {
  rules.require_connection = false;
  std::shared_ptr<Log> log = memory_log();
  Engine engine = Engine::open(log, {.rules = rules, .clock = [] { return Time{}; }});
  server::TicketHistory history{engine.state()};
  engine.watch([&](const Commit& commit) { history.observe(commit, engine.state()); });
  const server::SessionRegistry sessions{[](server::AddressedNotice&& /*notice*/) {}};
  server::Dispatcher dispatcher{engine, history, sessions, {.asks_policy = false, .matches = true}};
  for (server::Call call : calls) {
    if (call.service->parse != nullptr) call.service->parse(call);
    server::CallResult result;
    dispatcher.serve(call, result);
    server::Reply& reply = result.reply;
    reply.finish();
    const std::string text = reply.succeeded() ? reply.body : reply.message();
    promise(is_utf8(text) && !has_control_characters(text), "an answer is safe to print");
  }
  engine.close();
  promise(!verify(*log).damage, "the log is sound");
  return log;
}

}  // namespace partylog::fuzz
