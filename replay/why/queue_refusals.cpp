#include <fmt/ranges.h>

#include "engine/decide/queue_terms.hpp"
#include "replay/why/feature_refusals.hpp"

namespace partylog {
namespace {

std::string queue_asked_for(const ExplanationContext& context, const PartyRecord* party) {
  const auto settings = settings_meant(context.commit.request.command, party);
  return settings ? settings->queue : "";
}

std::string no_such_queue(const std::string& name, const Rules& rules) {
  std::vector<std::string> names;
  names.reserve(rules.queues.size());
  for (const auto& queue : rules.queues) names.push_back(queue.first);
  return fmt::format("They named {}, and the rules had {}",
                     name.empty() ? "no queue" : "the queue " + name,
                     names.empty() ? "none" : listed(names));
}

std::string missing_profile(const ExplanationContext& context, const std::vector<Member>& members,
                            const QueueRules& queue) {
  const std::vector<Profile>& given = context.commit.facts.profiles;
  std::vector<Member> lacking = members;
  std::erase_if(lacking, [&](const Member& member) {
    const auto profile = std::ranges::find(given, member.id, &Profile::player);
    return suffices(profile != given.end() ? &*profile : nullptr, queue);
  });
  std::vector<std::string> needs = queue.same;
  if (queue.rating_gap) needs.insert(needs.begin(), "a rating");
  return fmt::format("The queue needs {}, and the game did not give that for {}", listed(needs),
                     context.say.list(lacking, &Member::id));
}

}  // namespace

std::string explain_queue_terms(const ExplanationContext& context, const Target& refused) {
  const std::string name = queue_asked_for(context, refused.own);
  const QueueRules* queue = queue_named(context.rules, name);
  if (queue == nullptr) return no_such_queue(name, context.rules);
  const std::vector<Member> members =
      refused.own != nullptr ? refused.own->members : std::vector<Member>{{refused.actor}};
  const Reason reason = context.commit.refusal.value_or(Refusal{}).reason;
  if (reason == Reason::party_size) {
    return fmt::format(
        "They were {}, and {} takes parties of {}", counted(std::ssize(members), "player"), name,
        queue->party_sizes.empty() ? fmt::format("at most {}", queue->team_size)
                                   : fmt::to_string(fmt::join(queue->party_sizes, ", ")));
  }
  if (reason == Reason::attributes_differ)
    return fmt::format("The members' profiles did not all agree in {}", listed(queue->same));
  if (reason == Reason::no_profile) return missing_profile(context, members, *queue);
  const int ping = context.commit.facts.ping.value_or(-1);
  return ping < 0 ? "There was no region to which every player had given a ping, such as ping_eu"
                  : fmt::format(
                        "The worst ping to their best region was {} ms, and {} never allows more "
                        "than {}",
                        ping, name, allowance_after(never, *queue).ping);
}

}  // namespace partylog
