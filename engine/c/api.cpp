// `partylog.h` has the contracts. Each function reads its JSON, calls `Engine`, and writes JSON.

#include <cstdlib>
#include <mutex>

#include <partylog/engine/configuration.hpp>
#include <partylog/engine/engine.hpp>

#include "engine/c/boundary.hpp"
#include "engine/jsonl/interpreter.hpp"
#include "engine/jsonl/json.hpp"
#include "engine/validation.hpp"
#include "log/store/opening.hpp"

namespace partylog {

/// What the engine's callbacks have said. A C host takes none, so this waits until it polls.
// NOLINTNEXTLINE(misc-use-internal-linkage): `partylog_engine` has one, and is exported.
class Mailbox {
 public:
  /// `write(JsonWriter&)` writes the fields of the message.
  void post(const auto& write) {
    // Apart from the others at first, so that one which throws leaves nothing behind.
    JsonWriter message;
    message.object([&] { write(message); });
    if (size_ == 0) {
      messages_.clear();
      messages_.open_array();
    }
    messages_.raw(message.text());
    ++size_;
  }

  Engine::Answered answering(std::int64_t tag) {
    return [this, tag](const std::string& answer) {
      post([&](JsonWriter& out) {
        out.key("tag").value(tag);
        out.key("answer").raw(answer);
      });
    };
  }

  std::size_t size() const { return size_; }

  Reply take() {
    if (std::exchange(size_, 0) == 0) return {};
    messages_.close_array();
    Reply all{.text = messages_.text()};
    // So that one burst does not hold on to its memory forever.
    constexpr std::size_t most_kept = std::size_t{4} << 20U;
    if (messages_.text().size() > most_kept) messages_ = JsonWriter{};
    return all;
  }

 private:
  /// An open array, unless `size_` is zero.
  JsonWriter messages_;
  std::size_t size_ = 0;
};

namespace {

/// Has `take` read all the fields of the JSON object in the argument `name`.
void read_argument(std::string_view name, std::string_view text,
                   const std::function<void(JsonReader&)>& take) {
  naming(name, [&] {
    text = trimmed(without_byte_order_mark(text));
    const json::value value = parse_json(text.empty() ? "{}" : text, limits::json_depth);
    JsonReader reader{value};
    take(reader);
    reader.finish();
  });
}

std::optional<Rules> take_rules(JsonReader& reader) {
  std::string name = "lobby";
  std::optional<std::string> file;
  RuleChanges changes;
  const bool has_preset = reader.take("preset", name);
  if (reader.take("rules_file", file) && has_preset)
    throw InputError("give preset or rules_file, which can name a preset itself, but not both");
  reader.take("rules", changes);
  if (!has_preset && !file && changes.empty()) return std::nullopt;
  return with_changes(file ? read_rules(*file) : preset(name), changes);
}

Options take_options(JsonReader& reader) {
  Options options{.rules = take_rules(reader)};
  reader.take("resume", options.resume);
  // The engine's time never goes back, so with a fixed clock only the lines' own times advance it.
  if (Time start; reader.take("clock", start)) {
    check_not_far_ahead(start);
    options.clock = [start] { return start; };
  }
  if (std::int64_t most = 0; reader.take("max_backlog", most)) {
    if (most < 1) throw InputError("max_backlog: must be at least 1");
    options.max_backlog = static_cast<std::size_t>(most);
  }
  reader.take("max_clock_leap", options.max_clock_leap);
  reader.take("retention", options.retention);
  validate(options);
  return options;
}

std::string answer_query(const Engine& engine, std::string_view line) try {
  const HostLine read = read_host_line(line, engine, TimeZone::local());
  if (!read.query || read.at) throw InputError("give a query: a line with 'ask' and no 'at'");
  return read.query->answer(engine);
} catch (const InputError& error) {
  return invalid_line(error);
}

std::chrono::microseconds budget_of(std::int64_t microseconds) {
  return microseconds < 0 ? std::chrono::microseconds::max()
                          : std::chrono::microseconds{microseconds};
}

Reply done_or_again(bool is_done) { return {is_done ? PARTYLOG_OK : PARTYLOG_AGAIN}; }

}  // namespace
}  // namespace partylog

using namespace partylog;

struct partylog_engine {
  partylog_engine(std::string_view directory, std::string_view options)
      : core(open(directory, options)) {}

  Engine open(std::string_view directory, std::string_view text) {
    Options options;
    bool pushes = true;
    bool commits = false;
    read_argument("options", text, [&](JsonReader& reader) {
      options = take_options(reader);
      reader.take("pushes", pushes);
      reader.take("commits", commits);
    });
    max_backlog = options.max_backlog;
    options.on_error = [this](std::string_view message) {
      mailbox.post([&](JsonWriter& out) { out.key("warning").value(message); });
    };
    Engine engine = Engine::open(
        directory == ":memory:" ? memory_log() : open_log(directory, Access::write_or_create),
        std::move(options));
    if (pushes) {
      engine.on_push([this](const Push& push) {
        mailbox.post([&](JsonWriter& out) { write_push(out.key("push"), push, Detail::secrets); });
      });
    }
    if (commits) {
      engine.subscribe([this](const Commit& commit) {
        mailbox.post([&](JsonWriter& out) {
          out.key("commit").object([&] { write_commit_fields(out, commit); });
        });
      });
    }
    return engine;
  }

  std::mutex mutex;
  Mailbox mailbox;
  std::size_t max_backlog = 0;
  Engine core;
};

namespace {

/// As `reply`, under the engine's lock.
int reply_from(partylog_engine* engine, char** text, const auto& call) noexcept {
  return reply(text, [&] {
    if (engine == nullptr) throw UsageError("the engine is closed, or was never opened");
    const std::scoped_lock lock{engine->mutex};
    return call();
  });
}

}  // namespace

int partylog_open(const char* directory, const char* options, partylog_engine** engine,
                  char** text) {
  return reply(text, [&] {
    *given(engine, "engine") = nullptr;
    *engine = new partylog_engine{given(directory, "directory"), options ? options : ""};
    return Reply{};
  });
}

int partylog_apply(partylog_engine* engine, const char* line, char** text) {
  return reply_from(engine, text, [&] {
    given(line, "line");
    if (engine->mailbox.size() >= engine->max_backlog) return Reply{PARTYLOG_AGAIN};
    return Reply{.text = engine->core.apply_line(line)};
  });
}

int partylog_submit(partylog_engine* engine, const char* line, int64_t tag, char** text) {
  return reply_from(engine, text, [&] {
    return done_or_again(
        engine->core.submit_line(given(line, "line"), engine->mailbox.answering(tag)));
  });
}

int partylog_submit_client(partylog_engine* engine, const char* sender, const char* line,
                           int64_t tag, char** text) {
  return reply_from(engine, text, [&] {
    ClientSender from;
    read_argument("sender", given(sender, "sender"), [&](JsonReader& reader) {
      from.actor = reader.require<PlayerId>("actor");
      validate_player("actor", from.actor);
      from.facts = take_facts(reader);
      reader.take("source", from.source);
    });
    return done_or_again(
        engine->core.submit_client(from, given(line, "line"), engine->mailbox.answering(tag)));
  });
}

int partylog_erase(partylog_engine* engine, const char* request, int64_t tag, char** text) {
  return reply_from(engine, text, [&] {
    std::vector<PlayerId> players;
    std::string origin;
    read_argument("request", given(request, "request"), [&](JsonReader& reader) {
      players = reader.require<std::vector<PlayerId>>("players");
      reader.take("origin", origin);
    });
    const auto give = [answer = engine->mailbox.answering(tag)](const ErasureReceipt& receipt) {
      json::object object = receipt_json(receipt);
      object.insert({{"ok", true}, {"finished_at", as_json(receipt.finished_at)}});
      answer(json_line(object));
    };
    engine->core.erase(std::move(players), give, std::move(origin));
    return Reply{};
  });
}

int partylog_stats(partylog_engine* engine, char** text) {
  return reply_from(engine, text,
                    [&] { return Reply{.text = json_line(as_json(engine->core.stats()))}; });
}

int partylog_query(partylog_engine* engine, const char* line, char** text) {
  return reply_from(engine, text,
                    [&] { return Reply{.text = answer_query(engine->core, given(line, "line"))}; });
}

int partylog_poll(partylog_engine* engine, char** text) {
  return partylog_poll_for(engine, -1, text);
}

int partylog_poll_for(partylog_engine* engine, int64_t budget_us, char** text) {
  return reply_from(engine, text, [&] {
    try {
      engine->core.poll_for(budget_of(budget_us));
    } catch (const StoreError&) {
      // Return what became durable before the failure first. The next call throws it again.
      if (engine->mailbox.size() == 0) throw;
    }
    return engine->mailbox.take();
  });
}

int partylog_tick(partylog_engine* engine, int64_t budget_us, char** text) {
  return reply_from(engine, text,
                    [&] { return done_or_again(engine->core.tick(budget_of(budget_us))); });
}

int partylog_same_party(partylog_engine* engine, const char* player, const char* other) {
  if (engine == nullptr || player == nullptr || other == nullptr) return 0;
  const std::scoped_lock lock{engine->mutex};
  return engine->core.same_party(player, other) ? 1 : 0;
}

int partylog_close(partylog_engine** engine, char** text) {
  return reply(text, [&] {
    const std::unique_ptr<partylog_engine> open{std::exchange(*given(engine, "engine"), nullptr)};
    if (!open) return Reply{};
    open->core.close();
    return open->mailbox.take();
  });
}

void partylog_free(char* text) { std::free(text); }

// The view is of a string literal, which ends with a zero.
const char* partylog_release() { return partylog::release().data(); }
