#include "log/codec/compression.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <zstd.h>

#include "log/codec/undecodable.hpp"

namespace partylog {

Compressor::Compressor(Checksum checksum) : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, checksum == Checksum::with ? 1 : 0);
}

std::string Compressor::compress(std::string_view bytes) {
  std::string out(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context_.get(), out.data(), out.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw Error(ZSTD_getErrorName(size));
  out.resize(size);
  return out;
}

std::optional<std::size_t> first_frame_size(std::string_view bytes) {
  const std::size_t size = ZSTD_findFrameCompressedSize(bytes.data(), bytes.size());
  return ZSTD_isError(size) != 0 ? std::nullopt : std::optional{size};
}

std::string Decompressor::decompress(std::string_view bytes) {
  // The stated size may be damaged. So past a usual ratio, the output grows only as it is filled.
  constexpr std::size_t usual_ratio = 32;
  const auto stated = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (stated >= ZSTD_CONTENTSIZE_ERROR) throw Undecodable("not compressed data");
  if (!context_) context_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
  std::string text;
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  ZSTD_outBuffer out{};
  for (std::size_t left = 1; left != 0;) {
    text.resize(std::min<std::size_t>(stated, std::max(bytes.size() * usual_ratio, 2 * out.size)));
    const std::pair before{in.pos, out.pos};
    out = {text.data(), text.size(), out.pos};
    left = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(left) != 0) throw Undecodable(ZSTD_getErrorName(left));
    if (left != 0 && (out.pos < out.size || before == std::pair{in.pos, out.pos}))
      throw Undecodable("cut short");
  }
  if (in.pos != in.size) throw Undecodable("bytes after its end");
  return text;
}

}  // namespace partylog
