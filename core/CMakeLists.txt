find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(simdjson REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

weir_layer(core fmt::fmt FastFloat::fast_float OpenSSL::Crypto simdjson::simdjson
           ${CCTZ_LIBRARY} ${PCRE2_LIBRARY} ${UTF8PROC_LIBRARY})
weir_hot_layer(core)
