#include "state/objects.hpp"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/iostreams/device/array.hpp>
#include <boost/iostreams/stream_buffer.hpp>

#include "core/errors.hpp"
#include "core/type_name.hpp"

namespace weir {
namespace {

constexpr unsigned bare_archive = boost::archive::no_header | boost::archive::no_codecvt;

/// Has no buffer of its own, so it costs nothing to make.
class Appender final : public std::streambuf {
public:
  explicit Appender(std::string& out) : out_{&out} {}

protected:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    out_->append(bytes, size);
    return size;
  }

private:
  std::string* out_;
};

}  // namespace

void append_object(std::string& out, const detail::StateType& type, const void* object) {
  try {
    Appender bytes{out};
    boost::archive::binary_oarchive archive{bytes, bare_archive};
    archive << static_cast<uint16_t>(archive.get_library_version());
    type.save(object, archive);
  } catch (...) {
    throw current_error().within(fmt::format("storing a `{}`", name_of_type(*type.id)));
  }
}

void load_object(std::string_view bytes, const detail::StateType& type, void* object) {
  try {
    boost::iostreams::stream_buffer<boost::iostreams::array_source> source{bytes.data(), bytes.size()};
    boost::archive::binary_iarchive archive{source, bare_archive};
    uint16_t library_version = 0;
    archive >> library_version;
    archive.set_library_version(boost::serialization::library_version_type{library_version});
    type.load(object, archive);
    if (source.sgetc() != std::streambuf::traits_type::eof()) throw Error{"some bytes are left over"};
  } catch (...) {
    throw current_error()
        .within(fmt::format("the checkpoint does not hold a `{}` as it is now", name_of_type(*type.id)))
        .hint("give a type that has changed a BOOST_CLASS_VERSION, and let `serialize` read the old form");
  }
}

}  // namespace weir
