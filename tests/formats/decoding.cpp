#include "tests/formats/decoding.hpp"

#include <algorithm>

#include "tests/support/changelog.hpp"

namespace weir::test {
namespace {

const FormatRegistry& formats() {
  static const FormatRegistry registry = FormatRegistry::built_in();
  return registry;
}

}  // namespace

Decoding::Decoding(const std::string& format, const Schema& columns, const Options& options,
                   const ScanRequest& request)
    : decoder_{formats().decoding({format, {}, options}, columns).make_decoder(request)} {}

DecodeInput Decoding::input_of(std::string_view text, size_t offset) {
  const auto buffer = std::make_shared<Buffer>(text.size());
  // The padding is made of bytes that would mislead a parser that looked at them.
  for (size_t i = 0; i < Buffer::padding; ++i) buffer->data()[text.size() + i] = "\"},1\n"[(offset + i) % 5];
  text.copy(buffer->data(), text.size());
  return {buffer, [offset](size_t place) { return "at " + std::to_string(offset + place); },
          [this](DropReason, uint64_t rows) { dropped_ += rows; }};
}

std::string Decoding::file(std::string_view text, size_t stretch_size) {
  const auto file = decoder_->open_file({input_of(text, 0).buffer->data(), text.size()});
  std::string rows;
  for (size_t at = file->preamble_size(), size = stretch_size; at < text.size();) {
    DecodeInput input = input_of(text.substr(at, size), at);
    input.ends_file = at + size >= text.size();
    std::string_view stretch{input.buffer->data(), input.buffer->size()};
    if (!input.ends_file) stretch = stretch.substr(0, file->whole_records(stretch));
    if (keeps_dead_letters_) {
      input.set_aside = [&](size_t record, const Error&) {
        dead_letters_[at + record] = file->first_record(stretch.substr(record));
      };
    }
    if (!stretch.empty()) rows = joined(rows, text_of(file->decode(stretch, input)));
    at += stretch.size();
    size = stretch.empty() ? 2 * size : stretch_size;
  }
  return rows;
}

std::string Decoding::file_error(std::string_view text) {
  try {
    return "no error, but " + file(text);
  } catch (const Error& error) {
    return std::string{error.what()} + "; " + error.hint();
  }
}

std::string Decoding::dead_letters() const {
  std::string text;
  for (const auto& [offset, record] : dead_letters_)
    text = joined(text, std::to_string(offset).append(" ").append(record));
  return text;
}

std::string Decoding::messages(const std::vector<Message>& payloads) { return text_of(batch_of(payloads)); }

Batch Decoding::batch_of(const std::vector<Message>& payloads) {
  std::string all;
  for (const Message& payload : payloads) all += payload.value_or("");
  const DecodeInput input = input_of(all, 0);
  std::vector<Message> placed = payloads;
  const char* next = input.buffer->data();
  for (Message& message : placed) {
    if (message) message = std::string_view{std::exchange(next, next + message->size()), message->size()};
  }
  DecodedMessages decoded = decoder_->decode(placed, input);
  origins_ = std::move(decoded.origins);
  return decoded.batch;
}

EncodedRows encoded(const std::string& format, const Schema& columns, const Batch& batch,
                    const Options& options) {
  EncodedRows rows;
  formats().encoding({format, {}, options}, columns).encoder->encode(batch, rows);
  return rows;
}

}  // namespace weir::test
