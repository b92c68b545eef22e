#include "engine/bindings/generate/model.hpp"

#include <boost/preprocessor/stringize.hpp>

#include <partylog/engine/engine.hpp>

#include "engine/jsonl/client_line.hpp"
#include "engine/jsonl/json.hpp"
#include "engine/push/describe.hpp"
#include "engine/validation.hpp"
#include "projections/state/describe.hpp"

namespace partylog {

PARTYLOG_DESCRIBE_ALL(MatchView, id, queue, state, region, teams, data, ends_at, confirmed,
                      has_confirmed, token)
PARTYLOG_DESCRIBE(QueueStatus, name, waiting)
PARTYLOG_DESCRIBE(PartySearch, tags, ranges, seats, open, friends, order, limit, after, after_seats)

}  // namespace partylog

namespace partylog::bindings {
namespace {

namespace mp = boost::mp11;

template <class T>
constexpr std::string_view listed_name{};
#define PARTYLOG_NAME(unused, prefix, Type) \
  template <>                               \
  constexpr std::string_view listed_name<Type> = BOOST_PP_STRINGIZE(Type);
#define PARTYLOG_LIST(List, ...)         \
  using List = mp::mp_list<__VA_ARGS__>; \
  BOOST_PP_SEQ_FOR_EACH(PARTYLOG_NAME, , BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))

// A type that is missing from these lists fails to compile where a field has it.
using SyncCause = push::Cause;
PARTYLOG_LIST(Ids, PartyId, InviteId, CodeId, EntryId, TicketId, Position)
PARTYLOG_LIST(Choices, Reason, Attitude, Mode, PartyAccess, PartyState, TicketState, InviteEnd,
              QueueEnd, RequestEnd, ReadyCheckEnd, SyncCause, MatchState, MatchEnd, PartyOrder)
using Values = mp::mp_list<Settings, Properties, TagRange>;
using ReadByAll =
    mp::mp_list<Member, Party, PendingInvite, Ticket, Listing, MatchView, QueueStatus>;
using ReadByHost = mp::mp_list<TicketHolder, Entry, EngineStats, Suspension>;

template <class T>
Type type_of() {
  using enum Type::Kind;
  if constexpr (Nullable<T>) {
    // JSON leaves out an empty map.
    return is_a<Held<T>, std::map> ? type_of<Held<T>>() : Type{optional, {}, {type_of<Held<T>>()}};
  } else if constexpr (std::is_same_v<T, bool>) {
    return {boolean};
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, Version>) {
    return {std::is_same_v<T, int> ? integer : wide_integer};
  } else if constexpr (std::is_same_v<T, double>) {
    return {Type::Kind::number};
  } else if constexpr (is_one_of<T, Time, Duration>) {
    return {std::is_same_v<T, Time> ? Type::Kind::time : duration};
  } else if constexpr (std::is_same_v<T, std::string> || is_a<T, Text>) {
    return {std::is_same_v<T, JsonText> ? Type::Kind::json_text : text};
  } else if constexpr (is_one_of<T, Suggestion, JoinRequest>) {
    return {text};  // Only their player.
  } else if constexpr (is_a<T, std::vector>) {
    return {list, {}, {type_of<typename T::value_type>()}};
  } else if constexpr (is_a<T, std::map>) {
    return {map, {}, {type_of<typename T::mapped_type>()}};
  } else if constexpr (Described<T>) {
    static_assert(mp::mp_contains<mp::mp_append<Values, ReadByAll, ReadByHost>, T>::value);
    return {object, type_name(std::type_identity<T>{})};
  } else {
    static_assert(!listed_name<T>.empty());
    return {mp::mp_contains<Ids, T>::value ? id : choice, listed_name<T>};
  }
}

template <class T>
Field field(std::string_view name) {
  return {name, type_of<T>()};
}

template <class T>
Field maybe(std::string_view name) {
  return field<std::optional<T>>(name);
}

Field milliseconds(std::string_view name, std::string_view key) {
  return {name, {Type::Kind::optional, {}, {{Type::Kind::milliseconds}}}, key};
}

using Players = std::vector<PlayerId>;

/// The fields that JSON has beyond a type's description, or in another form.
std::vector<Field> own_fields_of(std::string_view type) {
  static const std::map<std::string_view, std::vector<Field>> all{
      {"Party",
       {field<Players>("requests_with_party"),
        {"ready_check_ends_at", type_of<Deadline>(), "ready_check", "ends_at"}}},
      {"MatchView", {field<bool>("backfilling")}},
      {"QueueStatus", {milliseconds("median_wait", "median_wait_ms")}},
      {"TicketHolder", {maybe<Properties>("properties")}},
      {"Sync", {maybe<Party>("party"), field<bool>("reset")}},
      {"InviteSync", {maybe<PendingInvite>("invite")}},
      {"TicketSync", {maybe<Ticket>("ticket")}},
      {"MatchSync", {maybe<MatchView>("match")}},
      {"Invited",
       {field<PendingInvite>("invite"), field<std::string>("from_name"),
        milliseconds("time_left", "time_left_ms")}},
      {"InviteEnded", {field<PendingInvite>("invite")}},
      {"ReadyCheckEnded", {field<Players>("waiting_for")}}};
  const auto found = all.find(type);
  return found != all.end() ? found->second : std::vector<Field>{};
}

template <class T>
Class class_of() {
  constexpr std::array left_out{"joined_at", "roster_version", "presence_sequence",
                                "ready_check_ends_at"};
  Class made{type_name(std::type_identity<T>{})};
  const T usual{};
  for_each_field(usual, [&]<class Value>(std::string_view name, const Value& value) {
    if (std::ranges::count(left_out, name) > 0) return;
    made.fields.push_back(field<Value>(name));
    if constexpr (is_one_of<Value, bool, int>) {
      if (value != Value{}) made.fields.back().initial = fmt::to_string(value);
    }
  });
  std::ranges::copy(own_fields_of(made.name), std::back_inserter(made.fields));
  return made;
}

template <class List>
void add_classes(std::vector<Class>& classes) {
  mp::mp_for_each<List>([&]<class T>(const T& /*value*/) { classes.push_back(class_of<T>()); });
}

Model model_with(bool (*has_command)(const Command&)) {
  Model model;
  mp::mp_for_each<Ids>([&]<class Id>(Id /*id*/) { model.ids.push_back(listed_name<Id>); });
  mp::mp_for_each<Choices>([&]<class Enum>(Enum /*value*/) {
    model.choices.push_back(
        {listed_name<Enum>, {enum_names<Enum>.begin(), enum_names<Enum>.end()}});
  });
  add_classes<Values>(model.values);
  add_classes<ReadByAll>(model.only_read);
  add_classes<decltype(Push::content)>(model.pushes);
  mp::mp_for_each<Command>([&]<class Kind>(const Kind& command) {
    if constexpr (sender_for<Kind> != Sender::engine) {
      if (has_command(command))
        model.commands.emplace_back(class_of<Kind>()).has_actor = needs_actor(command);
    }
  });
  return model;
}

Class answer_to_a_line() {
  return {"Answer",
          {field<bool>("ok"), maybe<Reason>("reason"), field<std::string>("message"),
           milliseconds("retry_after", "retry_after_ms"), field<bool>("repeated"),
           maybe<Position>("position"), maybe<Time>("at"), maybe<Party>("party"),
           maybe<PartyId>("moved_to"), maybe<InviteId>("invite"), field<std::string>("code"),
           maybe<CodeId>("code_id"), maybe<EntryId>("entry"), maybe<TicketId>("ticket"),
           field<Players>("members"), field<bool>("same"), field<std::vector<Listing>>("parties"),
           field<std::vector<QueueStatus>>("queues"), maybe<std::int64_t>("tag")}};
}

}  // namespace

Model model_of_the_engine() {
  Model model = model_with([](const Command& /*any*/) { return true; });
  add_classes<ReadByHost>(model.only_read);
  return model;
}

Model model_of_a_client() {
  Model model = model_with(is_for_clients);
  for (Class& command : model.commands)
    std::erase_if(command.fields, [](const Field& each) { return each.name == "source"; });
  std::vector<std::string_view>& reasons = model.choices.front().words;
  reasons.insert(reasons.end(), {"unauthorized", "unavailable", "outcome_unknown", "internal"});
  model.only_read.push_back(answer_to_a_line());
  model.only_read.push_back(
      {"Change",
       {field<Party>("party"), field<Version>("since"), field<Players>("left"),
        maybe<Players>("offline"), field<Position>("position")}});
  // A client's own state stands in for the other queries.
  model.queries = {{"Find", class_of<PartySearch>().fields},
                   {"View", {field<PartyId>("party")}},
                   {"SameParty", {field<PlayerId>("other")}},
                   {"PartyOf"},
                   {"Members"},
                   {"Queues"},
                   {"Code"}};
  return model;
}

}  // namespace partylog::bindings
