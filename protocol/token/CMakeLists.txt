# Debian 12's mbedtls has no pkg-config file.
find_library(MBEDCRYPTO_LIBRARY mbedcrypto REQUIRED)
find_library(CJSON_LIBRARY cjson REQUIRED)

add_library(switchback_token STATIC secret.c token.c)
target_link_libraries(switchback_token PUBLIC switchback_core ${MBEDCRYPTO_LIBRARY}
                                              ${CJSON_LIBRARY})
