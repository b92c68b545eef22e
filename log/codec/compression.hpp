#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace partylog {

/// Makes zstd frames, and keeps its tables from one to the next.
class Compressor {
 public:
  enum class Checksum : std::uint8_t { without, with };

  explicit Compressor(Checksum checksum);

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

inline std::string compress(std::string_view bytes) {
  return Compressor{Compressor::Checksum::with}.compress(bytes);
}

/// The size of the zstd frame that `bytes` begin with; empty if they have no whole one.
std::optional<std::size_t> first_frame_size(std::string_view bytes);

inline std::string decompress(std::string_view bytes) { return Decompressor{}.decompress(bytes); }

}  // namespace partylog
