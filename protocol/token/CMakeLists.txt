# Debian 12's mbedtls has no pkg-config file.
find_library(MBEDCRYPTO_LIBRARY mbedcrypto REQUIRED)

add_library(switchback_token STATIC secret.c token.c)
target_link_libraries(switchback_token PUBLIC switchback_protocol ${MBEDCRYPTO_LIBRARY})
