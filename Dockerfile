ARG BASE=debian:13-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install --yes --no-install-recommends \
        gcc libc6-dev make cmake pkgconf ca-certificates libuv1-dev libcjson-dev libsqlite3-dev \
        libmbedtls-dev libwslay-dev libexpat1-dev zlib1g-dev libzstd-dev
WORKDIR /source
COPY . .
RUN cmake -S . -B build && cmake --build build --parallel "$(nproc)" \
    && cmake --install build --component programs --strip --prefix /image/usr
# The libraries that the programs load, with their licences, and the roots that sbctl trusts.
RUN for library in $(ldd /image/usr/bin/* | awk '/^\t/' | grep -o '/[^ ]*' | sort -u); do \
        package=$(dpkg --search "$(realpath "$library")" | cut -d: -f1) \
        && cp --parents --dereference "$library" "/usr/share/doc/$package/copyright" /image || exit; \
    done \
    && cp --parents /etc/ssl/certs/ca-certificates.crt /image \
    && echo 'switchback:x:65532:65532::/data:/nonexistent' > /image/etc/passwd \
    && rm -r /image/usr/lib/systemd /image/usr/share/man \
    && mkdir -p /volume/data

FROM scratch
COPY --from=build /image /
COPY --from=build --chown=65532:65532 /volume /
# Off loopback and with no --secret-file, the server makes a secret and logs an admin token.
ENV PATH=/usr/bin SWITCHBACK_LISTEN=0.0.0.0:7878 SWITCHBACK_DATA=/data
USER 65532:65532
VOLUME /data
EXPOSE 7878
HEALTHCHECK --interval=10s --timeout=5s CMD ["/usr/bin/switchback", "health"]
ENTRYPOINT ["/usr/bin/switchback"]
