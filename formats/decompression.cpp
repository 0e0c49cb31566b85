#include "formats/decompression.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#define ZLIB_CONST
#include <isa-l/igzip_lib.h>
#include <zlib.h>
#include <zstd.h>

#include "core/ascii.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

/// A file is any number of frames, each compressed by itself.
class Decompressor {
public:
  explicit Decompressor(ByteStream file) : file_{std::move(file)} {}
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  Decompressor(Decompressor&&) = delete;
  Decompressor& operator=(Decompressor&&) = delete;
  virtual ~Decompressor() = default;

  size_t read(std::span<char> bytes) {
    std::span<char> room = bytes;
    while (room.size() == bytes.size()) {
      if (input_.empty()) input_ = {buffer_.data(), file_(buffer_)};
      const bool has_ended = input_.empty();
      if (has_ended && is_between_frames_) break;
      is_between_frames_ = step(input_, room);
      if (has_ended && !is_between_frames_ && room.size() == bytes.size())
        throw input_error("the compressed file is cut short");
    }
    return bytes.size() - room.size();
  }

private:
  /// Takes what it uses off the front of both, and tells whether a frame ended.
  virtual bool step(std::string_view& input, std::span<char>& room) = 0;

  ByteStream file_;
  std::vector<char> buffer_ = std::vector<char>(size_t{64} << 10U);
  std::string_view input_;
  bool is_between_frames_ = true;
};

/// ISA-L is much faster, but takes bytes past the end of a frame that has zlib's short trailer.
class Zlib final : public Decompressor {
public:
  explicit Zlib(ByteStream file) : Decompressor{std::move(file)} {
    constexpr int any_header = 32;
    if (inflateInit2(&stream_, MAX_WBITS + any_header) != Z_OK) throw std::bad_alloc{};
  }
  Zlib(const Zlib&) = delete;
  Zlib& operator=(const Zlib&) = delete;
  Zlib(Zlib&&) = delete;
  Zlib& operator=(Zlib&&) = delete;
  ~Zlib() override { inflateEnd(&stream_); }

private:
  bool step(std::string_view& input, std::span<char>& room) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      throw input_error("the file is damaged, or not deflate: {}",
                        stream_.msg != nullptr ? stream_.msg : zError(status));
    input.remove_prefix(input.size() - stream_.avail_in);
    room = room.last(stream_.avail_out);
    if (status == Z_STREAM_END) inflateReset(&stream_);
    return status == Z_STREAM_END;
  }

  z_stream stream_{};
};

class Gzip final : public Decompressor {
public:
  explicit Gzip(ByteStream file) : Decompressor{std::move(file)} { begin_frame(); }

private:
  void begin_frame() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&header_);
    is_in_header_ = true;
    start_.clear();
  }

  static Error damage(std::string_view what) {
    return input_error("the file is damaged, or not gzip: {}", what);
  }

  /// ISA-L looks at a header only once it has ten bytes, and lets reserved flags pass.
  void check_start(std::string_view input) {
    constexpr std::string_view magic = "\x1f\x8b";
    constexpr size_t flags = 3;
    constexpr uint8_t first_reserved_flag = 0x20;
    start_ += input.substr(0, flags + 1 - start_.size());
    if (!magic.starts_with(start_.substr(0, magic.size())) ||
        (start_.size() > flags && static_cast<uint8_t>(start_[flags]) >= first_reserved_flag)) {
      throw damage("a header is invalid");
    }
  }

  // Left to itself, `isal_inflate` loses its place in a header that comes in pieces.
  bool step(std::string_view& input, std::span<char>& room) override {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): ISA-L only reads it.
    state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
    state_.avail_in = static_cast<uint32_t>(input.size());
    state_.next_out = reinterpret_cast<uint8_t*>(room.data());
    state_.avail_out = static_cast<uint32_t>(room.size());
    if (is_in_header_) {
      check_start(input);
      const int status = isal_read_gzip_header(&state_, &header_);
      is_in_header_ = status == ISAL_END_INPUT;
      if (!is_in_header_ && status != ISAL_DECOMP_OK) throw damage("a header is invalid");
    }
    if (const int status = is_in_header_ ? ISAL_DECOMP_OK : isal_inflate(&state_); status < ISAL_DECOMP_OK)
      throw damage(status == ISAL_INCORRECT_CHECKSUM ? "a checksum is wrong" : "a block is invalid");
    input.remove_prefix(input.size() - state_.avail_in);
    room = room.last(state_.avail_out);
    const bool has_ended = state_.block_state == ISAL_BLOCK_FINISH;
    if (has_ended) begin_frame();
    return has_ended;
  }

  inflate_state state_{};
  isal_gzip_header header_{};
  bool is_in_header_ = true;
  /// The first bytes of the frame.
  std::string start_;
};

class Zstd final : public Decompressor {
public:
  explicit Zstd(ByteStream file) : Decompressor{std::move(file)} {
    if (context_ == nullptr) throw std::bad_alloc{};
  }

private:
  bool step(std::string_view& input, std::span<char>& room) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(status) != 0)
      throw input_error("the file is damaged, or not zstd: {}", ZSTD_getErrorName(status));
    input.remove_prefix(in.pos);
    room = room.subspan(out.pos);
    return status == 0;
  }

  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

std::string suffix_of(std::string_view name) {
  return ascii::lower(name.substr(std::min(name.rfind('.'), name.size())));
}

bool is_zstd(std::string_view suffix) { return suffix == ".zst" || suffix == ".zstd"; }

bool is_other_compression(std::string_view suffix) {
  return std::ranges::count(std::array{".bz2", ".lz4", ".lzo", ".snappy", ".xz", ".zip"}, suffix) > 0;
}

}  // namespace

bool is_compressed(std::string_view name) {
  const std::string suffix = suffix_of(name);
  return suffix == ".gz" || suffix == ".gzip" || suffix == ".deflate" || is_zstd(suffix) ||
         is_other_compression(suffix);
}

ByteStream decompressed(std::string_view name, ByteStream file) {
  const std::string suffix = suffix_of(name);
  if (is_other_compression(suffix)) {
    throw input_error("{} is compressed as {}, and weir reads only gzip, deflate and zstd",
                      quoted_excerpt(name), suffix);
  }
  if (is_zstd(suffix)) return std::bind_front(&Decompressor::read, std::make_shared<Zstd>(std::move(file)));
  if (suffix == ".deflate")
    return std::bind_front(&Decompressor::read, std::make_shared<Zlib>(std::move(file)));
  return std::bind_front(&Decompressor::read, std::make_shared<Gzip>(std::move(file)));
}

}  // namespace weir
