#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/files/file_system.hpp"
#include "clients/files/settings.hpp"
#include "clients/http/client.hpp"
#include "clients/http/url.hpp"

namespace weir {

/// The operations of WebHDFS, with simple authentication. Thread-safe.
class WebHdfs {
public:
  /// `authority` is the `host:port` of an `hdfs:` address.
  WebHdfs(std::string authority, const FileSettings& settings);

  std::string address_of(std::string_view path) const;

  std::optional<FileStatus> status(const std::string& path) const;
  std::vector<FileStatus> list(const std::string& folder) const;
  std::string read(const std::string& path, uint64_t offset, size_t size) const;

  void make_folder(const std::string& path) const;
  /// Makes or replaces a file, with the folders that lead to it. Without a `block_size`, the cluster chooses.
  void create(const std::string& path, std::string_view bytes, std::optional<size_t> block_size = {}) const;
  /// May append some of the bytes twice, which the size of the file then shows.
  void append(const std::string& path, std::string_view bytes) const;
  /// Replaces `to`. False if there is no `from`.
  bool rename(const std::string& from, const std::string& to) const;
  /// False if `to` exists. Tries only once.
  bool rename_unless_taken(const std::string& from, const std::string& to) const;
  void remove(const std::string& path, bool tries_again = true) const;

private:
  struct Call {
    /// For errors: "cannot `action` the path".
    std::string_view action;
    std::string method;
    std::string path;
    UrlQuery query;
    std::string_view body;
    bool is_repeatable = true;
  };

  HttpAnswer ask_name_node(const Call& call) const;
  /// Goes on to a data node if the name node says so.
  HttpAnswer ask_once(const Call& call) const;
  /// Tries again while the failure may pass, if the call is repeatable.
  HttpAnswer ask(const Call& call) const;
  /// Throws unless it succeeds.
  HttpAnswer demand(const Call& call) const;
  Error refusal(const Call& call, const HttpAnswer& answer) const;

  std::string authority_;
  std::vector<std::string> name_nodes_;
  mutable std::atomic<size_t> active_ = 0;
  std::string user_;
  HttpClient http_;
};

}  // namespace weir
