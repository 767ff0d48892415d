# Both programs, run as an unprivileged user; a worker unless told otherwise.
# From the top of the checkout: docker build -f deploy/Dockerfile -t tileray .

# Any Debian 12.
ARG BASE=debian:12-slim

FROM ${BASE} AS tools
COPY scripts/install-dependencies /usr/local/sbin/
RUN install-dependencies build

# Leaves the .deb and the tarball in /packages.
FROM tools AS build
ARG PRESET=release
# A compiler cache at the top of the checkout, if there is one, is used.
ENV CCACHE_DIR=/src/.ccache LANG=C.UTF-8
WORKDIR /src
COPY . .
RUN cmake --preset "$PRESET" -DBUILD_TESTING=OFF \
 && cmake --build build --target package tarball \
 && mkdir /packages && mv build/*.deb build/*.tar.gz /packages \
 && deploy/tarball/copy-includes /includes

FROM ${BASE}
COPY --from=build /packages/*.deb /tmp/
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /tmp/*.deb \
 && apt-get clean && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
 && groupadd --gid 7700 tileray \
 && useradd --uid 7700 --gid 7700 --no-create-home --shell /usr/sbin/nologin tileray \
 && install -d -o tileray -g tileray -m 750 /etc/tileray
# Without the package that they come in, which would bring POV-Ray itself.
COPY --from=build /includes /usr
ENV PATH=/usr/lib/tileray/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
# The key is always mounted, never built in.
ENV TILERAY_KEY=/etc/tileray/key.pem
USER 7700:7700
WORKDIR /scenes
HEALTHCHECK --interval=10s --timeout=10s CMD ["tileray-worker", "--check"]
CMD ["tileray-worker"]
