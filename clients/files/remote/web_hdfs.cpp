#include "clients/files/remote/web_hdfs.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include <simdjson.h>

#include "clients/hadoop_user.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

constexpr int not_found = 404;
constexpr int redirect = 307;

std::vector<std::string> name_nodes_of(const std::string& authority, const FileSettings& settings) {
  const std::string host = authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
  std::istringstream addresses{settings.hdfs_http_address.value_or(host.empty() ? "" : host + ":9870")};
  std::vector<std::string> urls;
  for (std::string address; std::getline(addresses, address, ',');) urls.push_back(base_url(address, "http"));
  return urls;
}

/// What Java threw on the server. Empty if the answer is something else.
struct RemoteException {
  std::string name;
  std::string message;

  explicit RemoteException(const HttpAnswer& answer) {
    if (answer.is_success()) return;
    simdjson::dom::parser parser;
    auto thrown = parser.parse(answer.body)["RemoteException"];
    std::string_view text;
    if (thrown["exception"].get(text) == simdjson::SUCCESS) name = text;
    // A trace of the stack may follow.
    if (thrown["message"].get(text) == simdjson::SUCCESS) message = text.substr(0, text.find('\n'));
  }

  bool asks_for_other_node() const {
    return name == "StandbyException" || name == "ObserverRetryOnActiveException";
  }
};

/// WebHDFS gives status 403 to any IOException, such as that of safe mode, so it is the name that tells.
bool may_pass(const HttpAnswer& answer) {
  constexpr std::array lasting = {"AccessControlException", "FileAlreadyExistsException",
                                  "ParentNotDirectoryException", "PathIsNotEmptyDirectoryException"};
  return (answer.status == 403 || answer.is_temporary_failure()) &&
         std::ranges::count(lasting, RemoteException{answer}.name) == 0;
}

FileStatus status_of(std::string path, simdjson::dom::element facts) {
  return {.path = std::move(path),
          .is_folder = std::string_view{facts["type"]} == "DIRECTORY",
          .size = facts["length"].get_uint64(),
          .modified = facts["modificationTime"].get_int64()};
}

/// What `read` makes of the JSON of an answer.
template <class Read>
auto read_json(const HttpAnswer& answer, std::string_view address, const Read& read) {
  try {
    simdjson::dom::parser parser;
    return read(parser.parse(answer.body).value());
  } catch (const simdjson::simdjson_error&) {
    throw input_error("the answer about `{}` is not that of WebHDFS: {}", address,
                      quoted_excerpt(answer.body));
  }
}

UrlQuery rename_query(const std::string& to, std::string options) {
  return {{"op", "RENAME"},
          {"destination", to.substr(to.find_first_not_of('/') - 1)},
          {"renameoptions", std::move(options)}};
}

}  // namespace

WebHdfs::WebHdfs(std::string authority, const FileSettings& settings)
    : authority_{std::move(authority)},
      name_nodes_{name_nodes_of(authority_, settings)},
      user_{hadoop_user()},
      http_{{.name = "WebHDFS", .patience = settings.timeout.millis}} {}

std::string WebHdfs::address_of(std::string_view path) const {
  return fmt::format("hdfs://{}{}", authority_, path);
}

std::optional<FileStatus> WebHdfs::status(const std::string& path) const {
  const Call call{"look at", "GET", path, {{"op", "GETFILESTATUS"}}};
  const HttpAnswer answer = ask(call);
  if (RemoteException{answer}.name == "FileNotFoundException") return std::nullopt;
  if (!answer.is_success()) throw refusal(call, answer);
  return read_json(answer, address_of(path),
                   [&](simdjson::dom::element json) { return status_of(path, json["FileStatus"]); });
}

std::vector<FileStatus> WebHdfs::list(const std::string& folder) const {
  const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
  std::vector<FileStatus> entries;
  const auto add_page = [&](simdjson::dom::element json) {
    const simdjson::dom::element listing = json["DirectoryListing"];
    const simdjson::dom::array page = listing["partialListing"]["FileStatuses"]["FileStatus"];
    for (const simdjson::dom::element entry : page)
      entries.push_back(status_of(prefix + std::string{std::string_view{entry["pathSuffix"]}}, entry));
    return page.size() > 0 && listing["remainingEntries"].get_int64().value() > 0;
  };
  Call call{"list", "GET", folder, {{"op", "LISTSTATUS_BATCH"}}};
  while (read_json(demand(call), address_of(folder), add_page))
    call.query["startAfter"] = entries.back().name();
  return entries;
}

std::string WebHdfs::read(const std::string& path, uint64_t offset, size_t size) const {
  const UrlQuery query{{"op", "OPEN"}, {"offset", std::to_string(offset)}, {"length", std::to_string(size)}};
  std::string bytes = demand({"read", "GET", path, query}).body;
  if (bytes.size() != size) throw input_error("`{}` was cut short while it was being read", address_of(path));
  return bytes;
}

void WebHdfs::make_folder(const std::string& path) const {
  demand({"make the folder", "PUT", path, {{"op", "MKDIRS"}}});
}

void WebHdfs::create(const std::string& path, std::string_view bytes,
                     std::optional<size_t> block_size) const {
  UrlQuery query{{"op", "CREATE"}, {"overwrite", "true"}};
  if (block_size) query["blocksize"] = std::to_string(*block_size);
  demand({"write", "PUT", path, std::move(query), bytes});
}

void WebHdfs::append(const std::string& path, std::string_view bytes) const {
  demand({"write", "POST", path, {{"op", "APPEND"}}, bytes});
}

bool WebHdfs::rename(const std::string& from, const std::string& to) const {
  const Call call{"rename", "PUT", from, rename_query(to, "OVERWRITE")};
  const HttpAnswer answer = ask(call);
  if (!answer.is_success() && answer.status != not_found) throw refusal(call, answer);
  return answer.is_success();
}

bool WebHdfs::rename_unless_taken(const std::string& from, const std::string& to) const {
  const Call call{"rename", "PUT", from, rename_query(to, "NONE"), {}, false};
  const HttpAnswer answer = ask(call);
  if (answer.is_success()) return true;
  if (RemoteException{answer}.name == "FileAlreadyExistsException") return false;
  throw refusal(call, answer);
}

void WebHdfs::remove(const std::string& path, bool tries_again) const {
  demand({"remove", "DELETE", path, {{"op", "DELETE"}}, {}, tries_again});
}

// Of several name nodes only one is active. The others say so, or are down.
HttpAnswer WebHdfs::ask_name_node(const Call& call) const {
  UrlQuery query = call.query;
  query["user.name"] = user_;
  const std::string_view relative =
      std::string_view{call.path}.substr(std::min(call.path.find_first_not_of('/'), call.path.size()));
  const std::string resource = "/webhdfs/v1/" + url_escaped_path(relative) + query_text(query);
  const size_t first = active_;
  Error failure{"the address names no host"};
  for (size_t tried = 0; tried < name_nodes_.size(); ++tried) {
    const size_t node = (first + tried) % name_nodes_.size();
    try {
      HttpAnswer answer = http_.send({.method = call.method,
                                      .url = name_nodes_[node] + resource,
                                      .headers = {"Content-Type: application/octet-stream"}});
      active_ = node;
      if (!RemoteException{answer}.asks_for_other_node()) return answer;
      failure = environment_error("the name node {} is on standby", server_of(name_nodes_[node]));
    } catch (const Error& error) {
      failure = error;
    }
  }
  throw std::move(failure)
      .within(fmt::format("cannot {} `{}`", call.action, address_of(call.path)))
      .hint("weir speaks WebHDFS: set 'fs.hdfs.http-address' to the name node's web address");
}

HttpAnswer WebHdfs::ask_once(const Call& call) const {
  HttpAnswer answer = ask_name_node(call);
  if (answer.status != redirect) {
    // The bytes go only to where the redirect points, so a success without one has written nothing.
    if (answer.is_success() && !call.body.empty()) throw refusal(call, answer);
    return answer;
  }
  try {
    return http_.send({.method = call.method,
                       .url = answer.header("location"),
                       .headers = {"Content-Type: application/octet-stream"},
                       .body = call.body});
  } catch (Error& error) {
    throw std::move(error)
        .within(fmt::format("cannot {} `{}`", call.action, address_of(call.path)))
        .hint("data nodes must be reachable under the names that the name node gives them");
  }
}

// Each try starts at the name node, which for minutes goes on naming a dead data node among the live ones.
HttpAnswer WebHdfs::ask(const Call& call) const {
  if (!call.is_repeatable) return ask_once(call);
  return http_.persist([&] {
    HttpAnswer answer = ask_once(call);
    if (may_pass(answer)) throw refusal(call, answer);
    return answer;
  });
}

HttpAnswer WebHdfs::demand(const Call& call) const {
  HttpAnswer answer = ask(call);
  if (!answer.is_success()) throw refusal(call, answer);
  return answer;
}

Error WebHdfs::refusal(const Call& call, const HttpAnswer& answer) const {
  const RemoteException thrown{answer};
  const std::string reason =
      thrown.message.empty() ? fmt::format("status {}", answer.status) : thrown.message;
  Error error{fmt::format("cannot {} `{}`: {}", call.action, address_of(call.path), reason),
              may_pass(answer) ? Error::Cause::environment : Error::Cause::input};
  if (thrown.name == "AccessControlException")
    return std::move(error).hint("HADOOP_USER_NAME chooses the user");
  if (answer.status == 401) return std::move(error).hint("weir does not support Kerberos");
  if (thrown.name.empty())
    return std::move(error).hint("is 'fs.hdfs.http-address' the name node's web address?");
  return error;
}

}  // namespace weir
