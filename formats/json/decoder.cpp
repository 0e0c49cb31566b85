#include "formats/json/decoder.hpp"

#include <numeric>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "formats/dead_records.hpp"
#include "formats/json/framing.hpp"
#include "formats/json/key_case.hpp"
#include "formats/json/record_parser.hpp"
#include "formats/json/shape.hpp"
#include "formats/pool.hpp"
#include "formats/text/byte_scan.hpp"
#include "formats/text/conversion.hpp"
#include "formats/text/text_file.hpp"

namespace weir {
namespace {

/// Turns records into a batch. It serves one thread at a time, and keeps the shapes that it has learnt.
class RecordReader {
public:
  RecordReader(JsonDecoding decoding, std::vector<KeyAlias> aliases)
      : decoding_{std::move(decoding)}, aliases_{std::move(aliases)} {
    for (const KeyAlias& alias : aliases_) {
      CellColumn* parent = &table_.root();
      for (const size_t field : std::span{alias.path}.first(alias.path.size() - 1)) {
        parent = &parent->children()[field];
      }
      parent->add_alias(alias.key, alias.path.back());
    }
  }

  DecodedMessages read_lines(std::string_view text, const DecodeInput& input) {
    scan_json(text, scan_);
    records_.resize(scan_.line_ends.count);
    origins_.resize(scan_.line_ends.count);
    uint32_t begin = 0;
    for (size_t line = 0; const uint32_t end : scan_.line_ends.all()) {
      records_[line] = {begin, end};
      origins_[line++] = std::exchange(begin, end + 1);
    }
    return read_records(text, input);
  }

  DecodedMessages read_bracketed(std::string_view text, const DecodeInput& input) {
    scan_json(text, scan_);
    records_.clear();
    origins_.clear();
    for (std::string_view rest = text; !rest.empty();) {
      const std::optional<std::string_view> whole = take_bracketed_record(rest);
      const std::string_view record = whole ? *whole : std::exchange(rest, {});
      add_record(record, text.data(), record.data() - text.data());
    }
    return read_records(text, input);
  }

  void reject_open_list(size_t end, const DecodeInput& input) const {
    reject_record(input_error("the file ends before its array is closed").hint("was it cut short?"), end,
                  decoding_.options.ignore_parse_errors, input);
  }

  DecodedMessages read_messages(std::span<const Message> messages, const DecodeInput& input) {
    records_.clear();
    origins_.clear();
    const char* text = input.buffer->data();
    size_t size = 0;
    for (size_t index = 0; index < messages.size(); ++index) {
      if (!messages[index] || messages[index]->empty()) continue;
      add_record(*messages[index], text, index);
      size = std::max<size_t>(size, records_.back().end);
    }
    scan_json({text, size}, scan_);
    return read_records({text, size}, input);
  }

private:
  void add_record(std::string_view record, const char* text, size_t origin) {
    const auto begin = static_cast<uint32_t>(record.data() - text);
    records_.push_back({begin, begin + static_cast<uint32_t>(record.size())});
    origins_.push_back(static_cast<RowIndex>(origin));
  }

  DecodedMessages read_records(std::string_view text, const DecodeInput& input) {
    table_.clear();
    for (size_t first = 0; first < records_.size();) {
      const size_t count = std::min(records_.size() - first, RecordBlock::capacity);
      first += read_block({text, std::span{records_}.subspan(first, count)},
                          std::span{origins_}.subspan(first, count), input);
    }
    return finish(input);
  }

  void match_shapes(const RecordBlock& block) {
    candidates_.resize(block.records.size());
    std::iota(candidates_.begin(), candidates_.end(), 0);
    if (scan_.has_backslashes || !scan_.valid_utf8) {
      std::erase_if(candidates_, [&](uint32_t i) {
        return has_escapes(block.record(i)) || (!scan_.valid_utf8 && !utf8::is_valid(block.record(i)));
      });
    }
    shapes_.match(block, candidates_);
  }

  /// Stops after a record that taught a shape, which the rest may have too. Tells how many were read.
  size_t read_block(const RecordBlock& block, std::span<const RowIndex> origins, const DecodeInput& input) {
    match_shapes(block);
    size_t done = 0;
    for (bool has_learnt = false; done < origins.size() && !has_learnt;) {
      const RowIndex row = table_.size();
      if (const size_t count = shapes_.add(done, keeps_ ? 1 : origins.size() - done, row)) {
        table_.end_rows(origins.subspan(done, count));
        done += count;
      } else {
        has_learnt = parse(block.record(done), origins[done], input);
        ++done;
      }
      if (keeps_ && table_.size() > row && !keeps_(table_.root(), table_.size() - 1)) table_.forget_from(row);
    }
    return done;
  }

  /// Tells whether it learnt the record's shape.
  bool parse(std::string_view record, size_t origin, const DecodeInput& input) {
    if (ascii::trim(record).empty()) return false;
    const RowIndex first_row = table_.size();
    try {
      RecordTrace trace{.complete = shapes_.wants_to_learn(record)};
      parser_.parse(record, origin, trace.complete ? &trace : nullptr);
      if (trace.complete) shapes_.learn(record, trace);
      return trace.complete;
    } catch (Error& error) {
      table_.forget_from(first_row);
      reject_record(std::move(error), origin, decoding_.options.ignore_parse_errors, input);
      return false;
    }
  }

  DecodedMessages finish(const DecodeInput& input) {
    const ConversionRules conversion{.ignore_errors = decoding_.options.ignore_parse_errors,
                                     .overflow_is_null = decoding_.overflow_is_null};
    std::vector<Column> columns = convert(table_, conversion, input);
    if (decoding_.unwrap) return decoding_.unwrap(table_, std::move(columns), input);
    return {Batch{std::move(columns), Selection::all(table_.size())}, table_.origins()};
  }

  JsonDecoding decoding_;
  std::vector<KeyAlias> aliases_;
  CellTable table_{decoding_.fields, decoding_.use};
  RecordParser parser_{table_, decoding_.options};
  RecordFilter keeps_ = decoding_.make_filter ? decoding_.make_filter() : nullptr;
  ShapeCache shapes_;
  JsonScan scan_;
  std::vector<Extent> records_;
  std::vector<RowIndex> origins_;
  std::vector<uint32_t> candidates_;
};

Pool<RecordReader> readers_for(const JsonDecoding& decoding, const std::vector<KeyAlias>& aliases) {
  return Pool<RecordReader>{[=] { return std::make_unique<RecordReader>(decoding, aliases); }};
}

/// How a file holds its records.
enum class Framing : uint8_t { lines, indented, list };

Framing framing_of(std::string_view head) {
  if (!spans_lines(head)) return Framing::lines;
  return ascii::trim(head).starts_with('[') ? Framing::list : Framing::indented;
}

class JsonFileDecoder final : public FileDecoder {
public:
  JsonFileDecoder(Pool<RecordReader> readers, size_t start, Framing framing)
      : readers_{std::move(readers)}, start_{start}, framing_{framing} {}

  size_t preamble_size() const override { return start_; }
  bool cuts_at_any_line() const override { return framing_ == Framing::lines; }

  size_t whole_records(std::string_view bytes) const override {
    if (framing_ == Framing::lines) return whole_lines(bytes);
    // The last stretch must hold more than spaces, to tell whether a list is closed.
    bytes = bytes.substr(0, bytes.find_last_not_of(" \t\r\n") + 1);
    size_t size = 0;
    for (std::string_view rest = bytes; take_bracketed_record(rest) && !rest.empty();)
      size = bytes.size() - rest.size();
    return size;
  }

  std::string_view first_record(std::string_view stretch) const override {
    if (framing_ == Framing::lines) return take_line(stretch);
    const std::optional<std::string_view> record = take_bracketed_record(stretch);
    return record.value_or(stretch);
  }

  Batch decode(std::string_view stretch, const DecodeInput& input) const override {
    const std::shared_ptr<RecordReader> reader = readers_.borrow();
    DecodedMessages rows = framing_ == Framing::lines ? reader->read_lines(stretch, input)
                                                      : reader->read_bracketed(stretch, input);
    if (framing_ == Framing::list && input.ends_file && leaves_list_open(stretch))
      reader->reject_open_list(stretch.size(), input);
    if (input.origins != nullptr) *input.origins = std::move(rows.origins);
    return std::move(rows.batch);
  }

private:
  Pool<RecordReader> readers_;
  size_t start_;
  Framing framing_;
};

std::vector<std::string_view> first_records(std::string_view text, Framing framing) {
  constexpr size_t enough = 64;
  std::vector<std::string_view> records;
  while (records.size() < enough && !text.empty()) {
    const std::optional<std::string_view> record =
        framing == Framing::lines ? take_line(text) : take_bracketed_record(text);
    if (!record) break;
    if (!record->empty()) records.push_back(*record);
  }
  return records;
}

class JsonDecoder final : public Decoder {
public:
  explicit JsonDecoder(JsonDecoding decoding) : decoding_{std::move(decoding)} {}

  DecodedMessages decode(std::span<const Message> messages, const DecodeInput& input) const override {
    return readers_.borrow()->read_messages(messages, input);
  }

  std::shared_ptr<const FileDecoder> open_file(std::string_view head) const override {
    const size_t start = text_start(head);
    head.remove_prefix(start);
    const Framing framing = framing_of(head);
    const std::vector<KeyAlias> aliases = find_key_aliases(decoding_.fields, first_records(head, framing));
    return std::make_shared<JsonFileDecoder>(aliases.empty() ? readers_ : readers_for(decoding_, aliases),
                                             start, framing);
  }

private:
  JsonDecoding decoding_;
  Pool<RecordReader> readers_ = readers_for(decoding_, {});
};

}  // namespace

std::shared_ptr<const Decoder> make_json_decoder(JsonDecoding decoding) {
  return std::make_shared<JsonDecoder>(std::move(decoding));
}

}  // namespace weir
