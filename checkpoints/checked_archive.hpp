#pragma once

#include <cstdint>
#include <streambuf>
#include <string>
#include <utility>

#include <boost/archive/binary_iarchive_impl.hpp>
#include <boost/archive/impl/basic_binary_iarchive.ipp>
#include <boost/archive/impl/basic_binary_iprimitive.ipp>

namespace weir::checkpoints {

/// Reads what a `binary_oarchive` wrote of plain structs, but is safe on any bytes: it throws an
/// `archive_exception` where a `binary_iarchive` would set memory aside for whatever size they claim.
class CheckedArchive final
    : public boost::archive::binary_iarchive_impl<CheckedArchive, char, std::char_traits<char>> {
public:
  /// All of `bytes` must be in its buffer.
  explicit CheckedArchive(std::streambuf& bytes) : binary_iarchive_impl{bytes, boost::archive::no_codecvt} {
    init(0);
    require(get_library_version() >= oldest_library_version);
  }

  // Boost finds these by name. NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  template <class T>
  void load_override(T& value) {
    binary_iarchive_impl::load_override(value);
  }
  void load_override(bool& flag) { flag = take<uint8_t>() != 0; }
  void load_override(boost::archive::tracking_type& is_tracked) {
    require(take<uint8_t>() == 0);
    is_tracked = false;
  }
  void load_override(boost::serialization::collection_size_type& size) {
    size = boost::serialization::collection_size_type{take_size()};
  }
  void load_override(std::string& text) {
    text.resize(take_size());
    load_binary(text.data(), text.size());
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  /// Older ones, which never wrote a checkpoint, have other widths.
  static constexpr unsigned oldest_library_version = 8;

  static void require(bool is_sound) {
    if (!is_sound)
      throw boost::archive::archive_exception{boost::archive::archive_exception::input_stream_error};
  }

  template <class T>
  T take() {
    T value{};
    load_binary(&value, sizeof value);
    return value;
  }

  /// Every item takes a byte at least.
  size_t take_size() {
    const auto size = take<size_t>();
    require(std::cmp_less_equal(size, m_sb.in_avail()));
    return size;
  }
};

}  // namespace weir::checkpoints
