#include "projections/snapshot/compression.hpp"

#include <memory>

#include <zstd.h>

#include "log/codec/undecodable.hpp"

namespace partylog {

std::string compress(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx};
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  // A player's id recurs anywhere in a snapshot, and is otherwise random. So look far back, and
  // only for long matches. zstd lowers these for a small input.
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, 26);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_hashLog, 21);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, 7);
  std::string out(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), out.data(), out.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw Error(ZSTD_getErrorName(size));
  out.resize(size);
  return out;
}

std::string decompress(std::string_view bytes) {
  // This is far above any real compression ratio. It keeps a damaged size from forcing a large
  // allocation.
  constexpr std::size_t best_ratio = 4096;
  const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > bytes.size() * best_ratio) throw Undecodable("not compressed data");
  std::string out(size, '\0');
  const std::size_t result = ZSTD_decompress(out.data(), out.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(result) != 0) throw Undecodable(ZSTD_getErrorName(result));
  return out;
}

}  // namespace partylog
