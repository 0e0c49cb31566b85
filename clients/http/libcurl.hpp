#pragma once

#include <curl/curl.h>

#include "clients/lazy_library.hpp"

namespace weir {

inline constexpr const char* libcurl = "libcurl.so.4";

WEIR_LAZY_FUNCTION(libcurl, curl_easy_cleanup);
WEIR_LAZY_FUNCTION(libcurl, curl_easy_escape);
WEIR_LAZY_FUNCTION(libcurl, curl_easy_getinfo);
WEIR_LAZY_FUNCTION(libcurl, curl_easy_init);
WEIR_LAZY_FUNCTION(libcurl, curl_easy_perform);
WEIR_LAZY_FUNCTION(libcurl, curl_easy_reset);
WEIR_LAZY_FUNCTION(libcurl, curl_easy_setopt);
WEIR_LAZY_FUNCTION(libcurl, curl_easy_strerror);
WEIR_LAZY_FUNCTION(libcurl, curl_easy_unescape);
WEIR_LAZY_FUNCTION(libcurl, curl_free);
WEIR_LAZY_FUNCTION(libcurl, curl_getdate);
WEIR_LAZY_FUNCTION(libcurl, curl_slist_append);
WEIR_LAZY_FUNCTION(libcurl, curl_slist_free_all);

}  // namespace weir
