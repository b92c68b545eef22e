#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace partylog {

/// Makes zstd frames, and keeps its tables from one to the next.
class Compressor {
 public:
  enum class Repeats : std::uint8_t {
    /// As in a frame's shapes.
    close_by,
    /// As in a snapshot, where a player's id recurs anywhere and is otherwise random.
    far_apart,
  };

  explicit Compressor(Repeats repeats);

  std::string compress(std::string_view bytes);

 private:
  std::shared_ptr<ZSTD_CCtx_s> context_;
};

/// Setting one up takes as long as expanding a small frame.
class Decompressor {
 public:
  /// Throws `Undecodable`.
  std::string decompress(std::string_view bytes);

 private:
  std::shared_ptr<ZSTD_DCtx_s> context_;
};

/// For a large input. The result has a checksum.
inline std::string compress(std::string_view bytes) {
  return Compressor{Compressor::Repeats::far_apart}.compress(bytes);
}

inline std::string decompress(std::string_view bytes) { return Decompressor{}.decompress(bytes); }

}  // namespace partylog
