# From the project's root: docker build -f deploy/Dockerfile -t bufd .
FROM mambaorg/micromamba:2 AS micromamba

# Debian 12 has the libraries, and conda-forge the GCC 16 and CMake 4.4 that it lacks. That compiler is for x86-64.
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
        ca-certificates libc6-dev make pkg-config libcurl4-gnutls-dev libgnutls28-dev libjansson-dev \
        libjs-codemirror libmicrohttpd-dev libseccomp-dev libsystemd-dev libuv1-dev libzstd-dev nettle-dev zlib1g-dev
COPY --from=micromamba /bin/micromamba /usr/local/bin/
RUN micromamba create --yes --prefix /opt/toolchain --channel conda-forge gcc_impl_linux-64=16 cmake=4.4
ENV PATH="$PATH:/opt/toolchain/bin" CC=x86_64-conda-linux-gnu-gcc CFLAGS=--sysroot=/
COPY . /source
RUN cmake -S /source -B /build -DBUFD_TESTS=OFF \
    && cmake --build /build --parallel "$(nproc)" --target bufd bufctl

FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends \
        ca-certificates libcurl3-gnutls libjansson4 libmicrohttpd12 libseccomp2 libsystemd0 libuv1 libzstd1 zlib1g \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /build/bin/bufd /build/bin/bufctl /usr/bin/
USER 65532:65532
EXPOSE 7433
ENTRYPOINT ["bufd"]
CMD ["--listen", "0.0.0.0:7433", "--token-file", "/run/secrets/bufd/token"]
