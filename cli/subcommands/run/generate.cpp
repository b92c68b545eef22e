#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output/terminal.hpp"
#include "cli/subcommand.hpp"
#include "log/text/text.hpp"

namespace partylog::cli {
namespace {

using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string replaced(std::string_view given, Replacements replacements) {
  std::string text{given};
  for (const auto& [from, to] : replacements) boost::algorithm::replace_all(text, from, to);
  return text;
}

/// With `-o,--output` as `--output`.
std::vector<Parameter> options_of(const Subcommand& subcommand) {
  std::vector<Parameter> options;
  for (Parameter parameter : subcommand.parameters) {
    if (!parameter.name.starts_with('-')) continue;
    parameter.name.remove_prefix(parameter.name.find("--"));
    options.push_back(parameter);
  }
  return options;
}

// Where no word fits, each shell offers the names of files.

void say_bash() {
  say("_partylog() {\n  local words\n  case $COMP_CWORD:${COMP_WORDS[1]}:$2 in");
  std::vector<std::string_view> names;
  for (const Subcommand& subcommand : subcommands()) {
    std::vector<std::string_view> options{"--help"};
    std::ranges::transform(options_of(subcommand), std::back_inserter(options), &Parameter::name);
    say(fmt::format("    *:{}:-*) words='{}' ;;", subcommand.name, fmt::join(options, " ")));
    names.push_back(subcommand.name);
  }
  say(fmt::format("    1:*) words='{} --help --version' ;;", fmt::join(names, " ")));
  say("  esac\n  COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}\n"
      "complete -o default -F _partylog partylog");
}

void say_zsh() {
  const auto escaped = [](std::string_view text) {
    return replaced(text, {{"'", R"('\'')"}, {"[", R"(\[)"}, {"]", R"(\])"}, {":", R"(\:)"}});
  };
  say("#compdef partylog\nif ((CURRENT == 2)); then\n  local -a subcommands=(");
  for (const Subcommand& subcommand : subcommands())
    say(fmt::format("    '{}:{}'", subcommand.name, escaped(subcommand.summary)));
  say("  )\n  _describe subcommand subcommands\n  return\nfi\n"
      "shift words\n((CURRENT--))\ncase $words[1] in");
  for (const Subcommand& subcommand : subcommands()) {
    say(fmt::format("  {}) _arguments \\", subcommand.name));
    for (const Parameter& option : options_of(subcommand)) {
      say(fmt::format("    '{}{}{}[{}]{}' \\", option.need == Need::repeatable ? "*" : "",
                      option.name, option.is_flag() ? "" : "=", escaped(option.help),
                      option.is_flag() ? "" : fmt::format(":{}:_files", escaped(option.takes))));
    }
    say("    '*:file:_files' ;;");
  }
  say("esac");
}

void say_fish() {
  const auto escaped = [](std::string_view text) { return replaced(text, {{"'", R"(\')"}}); };
  for (const Subcommand& subcommand : subcommands()) {
    say(fmt::format("complete -c partylog -n __fish_use_subcommand -f -a {} -d '{}'",
                    subcommand.name, escaped(subcommand.summary)));
    for (const Parameter& option : options_of(subcommand)) {
      say(fmt::format("complete -c partylog -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'",
                      subcommand.name, option.name.substr(2), option.is_flag() ? "" : " -r",
                      escaped(option.help)));
    }
  }
}

void say_manual() {
  const auto roff = [](std::string_view text) {
    return R"(\&)" + replaced(text, {{"\\", R"(\e)"}, {"-", R"(\-)"}, {"'", R"(\(aq)"}});
  };
  say(fmt::format(R"(.TH PARTYLOG 1 "" "partylog {}"
.SH NAME
partylog \- run, replay and explain a log of parties
.SH SYNOPSIS
\fBpartylog\fR \fISUBCOMMAND\fR [\fIARGUMENT\fR...]
.SH DESCRIPTION
{}
.SH SUBCOMMANDS)",
                  release(), roff(program_summary)));
  for (const Subcommand& subcommand : subcommands()) {
    say(fmt::format(".SS {}\n{}.\n.PP\n.EX\n{}\n.EE", subcommand.name, roff(subcommand.summary),
                    roff(subcommand.example)));
    for (const Parameter& parameter : subcommand.parameters) {
      say(fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}", roff(parameter.name), roff(parameter.takes),
                      roff(parameter.help)));
    }
  }
  say(fmt::format(".SH EXIT STATUS\n{}\n.SH SEE ALSO\n/usr/share/doc/partylog/README.md",
                  roff(exit_statuses)));
}

Exit generate(const Arguments& arguments) {
  constexpr std::array<std::string_view, 4> forms{"bash", "zsh", "fish", "man"};
  constexpr std::array writers{say_bash, say_zsh, say_fish, say_manual};
  if (arguments.json()) throw InputError("none of these is JSON; leave out --json");
  writers.at(choose(arguments.text("FORM"), forms, "form"))();
  return Exit::fine;
}

}  // namespace

Subcommand generate_command() {
  return {"generate",
          "Print a shell's completions, or the manual page",
          {{"FORM", "", "bash, zsh, fish or man", Need::required}},
          "partylog generate bash > ~/.local/share/bash-completion/completions/partylog",
          generate};
}

}  // namespace partylog::cli
