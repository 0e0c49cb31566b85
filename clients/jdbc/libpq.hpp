#pragma once

#include <postgresql/libpq-fe.h>

#include "clients/lazy_library.hpp"

namespace weir::jdbc {

inline constexpr const char* libpq = "libpq.so.5";

// NOLINTBEGIN(readability-identifier-naming): the names are libpq's.
WEIR_LAZY_FUNCTION(libpq, PQclear);
WEIR_LAZY_FUNCTION(libpq, PQconnectPoll);
WEIR_LAZY_FUNCTION(libpq, PQconnectStartParams);
WEIR_LAZY_FUNCTION(libpq, PQconnectionNeedsPassword);
WEIR_LAZY_FUNCTION(libpq, PQconsumeInput);
WEIR_LAZY_FUNCTION(libpq, PQerrorMessage);
WEIR_LAZY_FUNCTION(libpq, PQfinish);
WEIR_LAZY_FUNCTION(libpq, PQflush);
WEIR_LAZY_FUNCTION(libpq, PQgetResult);
WEIR_LAZY_FUNCTION(libpq, PQgetisnull);
WEIR_LAZY_FUNCTION(libpq, PQgetlength);
WEIR_LAZY_FUNCTION(libpq, PQgetvalue);
WEIR_LAZY_FUNCTION(libpq, PQisBusy);
WEIR_LAZY_FUNCTION(libpq, PQnfields);
WEIR_LAZY_FUNCTION(libpq, PQntuples);
WEIR_LAZY_FUNCTION(libpq, PQresultErrorField);
WEIR_LAZY_FUNCTION(libpq, PQresultStatus);
WEIR_LAZY_FUNCTION(libpq, PQsendPrepare);
WEIR_LAZY_FUNCTION(libpq, PQsendQuery);
WEIR_LAZY_FUNCTION(libpq, PQsendQueryPrepared);
WEIR_LAZY_FUNCTION(libpq, PQsetErrorVerbosity);
WEIR_LAZY_FUNCTION(libpq, PQsetNoticeProcessor);
WEIR_LAZY_FUNCTION(libpq, PQsetSingleRowMode);
WEIR_LAZY_FUNCTION(libpq, PQsetnonblocking);
WEIR_LAZY_FUNCTION(libpq, PQsocket);
WEIR_LAZY_FUNCTION(libpq, PQstatus);
// NOLINTEND(readability-identifier-naming)

}  // namespace weir::jdbc
