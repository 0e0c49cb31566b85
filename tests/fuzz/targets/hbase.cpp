// What HBase's servers and its ZooKeeper answer, and the values in cells.
#include "clients/hbase/replies.hpp"
#include "clients/hbase/values.hpp"
#include "tests/clients/hbase_frames.hpp"
#include "tests/fuzz/target.hpp"
#include "weir/print.hpp"

namespace weir::fuzz {
namespace {

/// The value, as each type that it can be read as.
std::string values_of(std::string_view bytes) {
  static const TimeZone zone = TimeZone::named("Europe/Oslo");
  std::string text;
  for (const Type& type :
       {Type::boolean(), Type::smallint(), Type::float32(), Type::float64(), Type::decimal(38, 9),
        Type::decimal(3, 0), Type::date(), Type::time(3), Type::timestamp(0), Type::timestamp_ltz(3),
        Type{TypeKind::interval_months}, Type{TypeKind::interval_millis}}) {
    ColumnBuilder column{type, 1};
    if (hbase::read_value(column, 0, bytes) == hbase::Reading::done)
      print_value(text, std::move(column).finish(), 0, zone);
  }
  return text;
}

size_t count_regions(std::string_view cells) {
  for (std::string_view rest = cells; !rest.empty();) values_of(hbase::take_cell(rest).value);
  return hbase::decode_regions(cells).size();
}

}  // namespace

void run(std::string_view input) {
  values_of(input);
  unless_refused([&] { return hbase::decode_meta_server(input); });
  unless_refused([&] { return hbase::mutations_of(input); });
  unless_refused([&] { return hbase::call_of(input); });
  const auto reply = unless_refused([&] { return hbase::decode_reply(input); });
  if (!reply) return;
  unless_refused([&] { return hbase::decode_scan(*reply); });
  unless_refused([&] { return count_regions(reply->cells); });
  const auto outcomes = unless_refused([&] { return hbase::decode_multi(*reply); });
  if (!outcomes) return;
  for (const hbase::Outcomes::Done& done : outcomes->done)
    unless_refused([&] { return count_regions(done.cells); });
}

std::vector<std::string> seeds() {
  using test::delimited;
  using test::field;
  std::string mutations;
  hbase::append_mutation(mutations, {test::region_cells(), 1000});
  return {"four",
          "8 bytes!",
          test::multi_frame("RegionMovedException"),
          delimited(field(2, test::exception("LeaseException"))),
          "PBUF" + field(1, field(1, "host") + "\x10\x01"),
          mutations};
}

}  // namespace weir::fuzz
