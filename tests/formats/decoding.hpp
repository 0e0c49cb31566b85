#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weir/format.hpp"

namespace weir::test {

/// Decodes text with a built-in format, and gives the rows as `text_of` does.
class Decoding {
public:
  Decoding(const std::string& format, const Schema& columns, const Options& options = {},
           const ScanRequest& request = {});

  /// Reads a whole file, in stretches of about `stretch_size` bytes.
  std::string file(std::string_view text, size_t stretch_size = Decoder::head_size);
  /// The message and the hint of the error that `file` throws.
  std::string file_error(std::string_view text);
  std::string messages(const std::vector<Message>& payloads);
  Batch batch_of(const std::vector<Message>& payloads);

  /// Makes `file` set bad records aside.
  void keep_dead_letters() { keeps_dead_letters_ = true; }
  /// Each with its offset, in the order of the file.
  std::string dead_letters() const;

  uint64_t dropped() const { return dropped_; }
  /// Of the latest messages.
  const std::vector<RowIndex>& origins() const { return origins_; }

private:
  DecodeInput input_of(std::string_view text, size_t offset);

  std::shared_ptr<const Decoder> decoder_;
  uint64_t dropped_ = 0;
  bool keeps_dead_letters_ = false;
  std::map<size_t, std::string> dead_letters_;
  std::vector<RowIndex> origins_;
};

EncodedRows encoded(const std::string& format, const Schema& columns, const Batch& batch,
                    const Options& options = {});

}  // namespace weir::test
