#include "clients/http/client.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "clients/handle.hpp"
#include "clients/http/libcurl.hpp"
#include "clients/http/url.hpp"
#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir {
namespace {

using Curl = Handle<CURL, curl_easy_cleanup>;
using HeaderList = Handle<curl_slist, curl_slist_free_all>;

constexpr long buffer_size = 256L << 10U;

struct Exchange {
  size_t largest_answer;
  CURLcode code = CURLE_OK;
  HttpAnswer answer;
};

size_t receive_body(const char* bytes, size_t /*one*/, size_t size, void* target) noexcept {
  auto& [largest, code, answer] = *static_cast<Exchange*>(target);
  if (answer.body.size() + size > largest) return 0;
  if (answer.body.empty()) {
    const auto announced = static_cast<size_t>(parse_integer(answer.header("content-length")).value_or(0));
    answer.body.reserve(std::min(announced, largest));
  }
  answer.body.append(bytes, size);
  return size;
}

size_t receive_header(const char* bytes, size_t /*one*/, size_t size, void* target) noexcept {
  const std::string_view line{bytes, size};
  if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    static_cast<Exchange*>(target)->answer.headers[ascii::lower(line.substr(0, colon))] =
        ascii::trim(line.substr(colon + 1));
  }
  return size;
}

HeaderList header_list(const std::vector<std::string>& headers) {
  HeaderList list;
  for (const std::string& header : headers) {
    if (header.find_first_of("\r\n") != std::string::npos)
      throw input_error("the value for the header `{}` has a line break", header.substr(0, header.find(':')));
    list.reset(curl_slist_append(list.release(), header.c_str()));
  }
  return list;
}

void set_trust(CURL* curl, const HttpOptions& options) {
  if (options.trusted_certificates)
    curl_easy_setopt(curl, CURLOPT_CAINFO, options.trusted_certificates->c_str());
  if (options.trusted_pem) {
    std::string pem = *options.trusted_pem;
    curl_blob blob{pem.data(), pem.size(), CURL_BLOB_COPY};
    curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &blob);
    curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  }
  if (options.insecure) {
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
  }
}

void set_options(CURL* curl, const HttpOptions& options) {
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXCONNECTS, 2L);
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, buffer_size);
  curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, buffer_size);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS,
                   static_cast<long>(options.connection_patience.value_or(options.patience)));
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, std::max<long>(options.patience / millis_per_second, 1));
  set_trust(curl, options);
  if (options.user_info) curl_easy_setopt(curl, CURLOPT_USERPWD, options.user_info->c_str());
  if (options.bearer_token) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, options.bearer_token->c_str());
  }
  if (options.s3_region)
    curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:s3", *options.s3_region).c_str());
}

Exchange perform(CURL* curl, const HttpOptions& options, const HttpRequest& request) {
  const HeaderList headers = header_list(request.headers);
  Exchange exchange{request.largest_answer};
  curl_easy_reset(curl);
  set_options(curl, options);
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, receive_header);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method == "HEAD") curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  if (request.method == "PUT" || request.method == "POST") {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.empty() ? "" : request.body.data());
  }
  exchange.code = curl_easy_perform(curl);
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  exchange.answer.status = static_cast<int>(status);
  return exchange;
}

bool is_unreached(CURLcode code) {
  return code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_CONNECT;
}

/// Whether the fault is in the settings, so that it would come again.
bool is_lasting(CURLcode code) {
  return code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_WRITE_ERROR ||
         code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
}

Error failure_of(CURLcode code, std::string_view name, std::string_view url) {
  const char* reason = code == CURLE_WRITE_ERROR ? "the answer is too long" : curl_easy_strerror(code);
  return Error{fmt::format("cannot reach {} at {}: {}", name, server_of(url), reason),
               is_lasting(code) ? Error::Cause::input : Error::Cause::environment};
}

}  // namespace

std::string HttpAnswer::header(std::string_view lower_name) const {
  const auto found = headers.find(lower_name);
  return found == headers.end() ? "" : found->second;
}

Millis HttpAnswer::time_in(std::string_view lower_name) const {
  return std::max<Millis>(curl_getdate(header(lower_name).c_str(), nullptr), 0) * millis_per_second;
}

/// The handles of libcurl that are not in use, each with its open connections.
class HttpClient::Connections {
public:
  Exchange exchange(const HttpOptions& options, const HttpRequest& request) {
    Curl curl = borrow();
    Exchange exchange = perform(curl.get(), options, request);
    if (!is_unreached(exchange.code) && !is_lasting(exchange.code)) was_reached_ = true;
    const std::scoped_lock lock{mutex_};
    idle_.push_back(std::move(curl));
    return exchange;
  }

  bool was_reached() const { return was_reached_; }

private:
  Curl borrow() {
    const std::scoped_lock lock{mutex_};
    if (idle_.empty()) return Curl{curl_easy_init()};
    Curl curl = std::move(idle_.back());
    idle_.pop_back();
    return curl;
  }

  std::mutex mutex_;
  std::vector<Curl> idle_;
  std::atomic<bool> was_reached_ = false;
};

HttpClient::HttpClient(HttpOptions options)
    : options_{std::move(options)}, connections_{std::make_shared<Connections>()} {}

HttpAnswer HttpClient::send(const HttpRequest& request) const {
  Exchange exchange = connections_->exchange(options_, request);
  if (exchange.code != CURLE_OK) throw failure_of(exchange.code, options_.name, request.url);
  return std::move(exchange.answer);
}

HttpAnswer HttpClient::persist(const std::function<HttpAnswer()>& attempt) const {
  using std::chrono::milliseconds;
  using std::chrono::steady_clock;
  constexpr milliseconds longest_pause{1000};
  std::optional<steady_clock::time_point> last_try;
  for (milliseconds pause{50};; pause = std::min(2 * pause, longest_pause)) {
    try {
      return attempt();
    } catch (const Error& error) {
      if (error.cause() != Error::Cause::environment || !connections_->was_reached()) throw;
      if (!last_try) last_try = steady_clock::now() + milliseconds{options_.retry_time};
      if (steady_clock::now() + pause > *last_try) throw;
    }
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace weir
