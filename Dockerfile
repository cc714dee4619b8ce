# Any Debian or Ubuntu image with Python 3.11 or newer and venv will do.
ARG BASE_IMAGE=python:3.13-slim

FROM ${BASE_IMAGE} AS build
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends npm >/dev/null
COPY . /source
RUN python3 -m venv /opt/twinwell \
    && /opt/twinwell/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source
# So that the container needs no network and no place to write.
RUN /opt/twinwell/bin/tetris-server --fetch-web-files /opt/twinwell/web

FROM ${BASE_IMAGE}
RUN useradd --uid 10420 --user-group --no-create-home --shell /usr/sbin/nologin twinwell \
    && install -d -o twinwell -g twinwell -m 700 /data
COPY --from=build /opt/twinwell /opt/twinwell
# Not every runtime leaves a sign that this is a container, whose own addresses are no use to friends.
ENV PATH=/opt/twinwell/bin:/usr/local/bin:/usr/bin:/bin \
    TWINWELL_DATA_DIR=/data \
    TWINWELL_WEB=1 \
    TWINWELL_WEB_FILES=/opt/twinwell/web \
    container=oci
USER 10420:10420
VOLUME /data
EXPOSE 10420
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["tetris-server", "--check"]
ENTRYPOINT ["tetris-server"]
