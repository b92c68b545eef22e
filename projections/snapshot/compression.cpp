#include "projections/snapshot/compression.hpp"

#include <algorithm>
#include <memory>
#include <utility>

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
  // The stated size may be damaged. So past a usual ratio, the output grows only as it is filled.
  constexpr std::size_t usual_ratio = 32;
  const auto stated = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (stated >= ZSTD_CONTENTSIZE_ERROR) throw Undecodable("not compressed data");
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx};
  std::string text;
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  ZSTD_outBuffer out{};
  for (std::size_t left = 1; left != 0;) {
    text.resize(std::min<std::size_t>(stated, std::max(bytes.size() * usual_ratio, 2 * out.size)));
    const std::pair before{in.pos, out.pos};
    out = {text.data(), text.size(), out.pos};
    left = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(left) != 0) throw Undecodable(ZSTD_getErrorName(left));
    if (left != 0 && (out.pos < out.size || before == std::pair{in.pos, out.pos}))
      throw Undecodable("cut short");
  }
  if (in.pos != in.size) throw Undecodable("bytes after its end");
  return text;
}

}  // namespace partylog
