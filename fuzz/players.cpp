// What anyone may send to the native API.

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <partylog/replay/history.hpp>

#include "fuzz/calls.hpp"
#include "fuzz/targets.hpp"
#include "server/api/native/lines.hpp"
#include "server/auth/tokens.hpp"

namespace partylog::fuzz {

void native(std::string_view text) {
  std::vector<server::Call> calls;
  for (const auto line : absl::StrSplit(std::string{text}, '\n', absl::SkipEmpty{})) {
    calls.push_back({.service = &server::native::line_service,
                     .player = std::to_string(static_cast<unsigned char>(line[0]) % 3),
                     .body = std::string{line.substr(1)}});
  }
  const std::shared_ptr<Log> log = answer_all(calls, Rules::lobby());
  History history{*log, {}};
  while (const Commit* commit = history.next()) {
    promise(commit->at == Time{}, "a player cannot move the clock");
    const Request& request = commit->request;
    promise(request.actor.empty() || (request.client && request.actor.str().size() == 1),
            "a player's line runs as their client's");
  }
}

void token(std::string_view text) {
  static constexpr std::string_view public_keys = R"({"keys": [
      {"kty": "OKP", "crv": "Ed25519", "x": "LsFvTyfksAwKBSoM25JxbB5gRRLgaAwnxdgyhUBFyEk"},
      {"kty": "EC", "crv": "P-256", "x": "4DDSGwf_-mZce_K5nxE2GZfuLRmk6F8JHghPPEQIwCE",
       "y": "t8ydv-UrQ_AmKgkhUHkgxLc0VVlp48lk3j50bU39l4g"}]})";
  const std::vector<std::string> lines =
      absl::StrSplit(std::string{text}, absl::MaxSplits('\n', 2));
  std::vector<std::string> parts(lines.size());
  for (std::size_t at = 0; at < lines.size(); ++at)
    parts[at] = absl::WebSafeBase64Escape(lines[at]);
  server::KeySet keys{public_keys};
  for (const std::string& forged : {std::string{text}, fmt::to_string(fmt::join(parts, "."))}) {
    try {
      server::identity_in(forged, {Secret{"unknown to the sender"}}, &keys, {}, Time{});
      promise(false, "no token passes without a key");
    } catch (const InputError& error) {
      promise(is_utf8(error.what()) && !has_control_characters(error.what()),
              "a refusal is safe to print");
    }
  }
}

}  // namespace partylog::fuzz
