# After 'mvn package':
#   docker build -t rankgrove deploy
#   docker run -e RANKGROVE_TOKEN -p 127.0.0.1:7480:7480 -v rankgrove:/var/lib/rankgrove rankgrove
FROM eclipse-temurin:17-jre-noble

RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/rankgrove rankgrove \
    && install -d -m 700 -o rankgrove -g rankgrove /var/lib/rankgrove /var/cache/rankgrove

ADD archive/target/rankgrove-0.2.0.tar.gz /opt/
RUN ln -s /opt/rankgrove-0.2.0/bin/rankgrove /usr/local/bin/rankgrove

# A container is reached from outside its own loopback, so it does not start without a token.
ENV RANKGROVE_BIND=0.0.0.0 \
    RANKGROVE_PORT=7480 \
    RANKGROVE_KAFKA_PORT=9092 \
    RANKGROVE_DATA=/var/lib/rankgrove \
    XDG_CACHE_HOME=/var/cache/rankgrove

USER 10001:10001
VOLUME /var/lib/rankgrove
EXPOSE 7480 9092

HEALTHCHECK --interval=10s --timeout=5s --start-period=2m \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:$RANKGROVE_PORT/health/ready" || exit 1

# No shell stands between, and the script becomes the JVM, so 'docker stop' reaches it.
ENTRYPOINT ["/usr/local/bin/rankgrove"]
CMD ["serve"]
