#pragma once

#include "log/store/commit_reader.hpp"

namespace partylog::test {

inline Frame frame_after(const Head& head, Generation generation,
                         const std::vector<Commit>& commits) {
  FrameBuilder builder;
  for (const Commit& commit : commits) builder.add(commit);
  return builder.finish(head, generation);
}

/// A frame for a store, which does not care what its commits mean: one for each character.
inline Frame frame_saying(std::string_view text, const Head& head, Generation generation) {
  std::vector<Commit> commits;
  for (const char letter : text) commits.push_back({.request = {.origin = {letter}}});
  return frame_after(head, generation, commits);
}

inline std::string said_after(const Head& head, Log& log) {
  std::string text;
  for (CommitReader reader{log, head}; reader.advance();) text += reader.commit().request.origin;
  return text;
}

}  // namespace partylog::test
