# From the repository's root, after `mvn -DskipTests package`:
#   docker build --platform linux/amd64 -f deploy/ingest.Dockerfile -t tensorfeed-ingest:0.1.0 .

FROM eclipse-temurin:17-jre-noble
# FFmpeg's libraries link to it.
RUN apt-get update \
 && apt-get install -y --no-install-recommends libudev1 \
 && rm -rf /var/lib/apt/lists/*

COPY cli/target/lib/ /opt/tensorfeed/lib/
COPY cli/target/tensorfeed-cli.jar /opt/tensorfeed/lib/

# The C library would otherwise keep memory for each camera's thread.
ENV MALLOC_ARENA_MAX=2
USER 9999:9999
EXPOSE 9250
# FFmpeg's libraries are unpacked to /tmp, which must be writable and allow execution.
ENTRYPOINT ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", "-Dorg.bytedeco.javacpp.cachedir=/tmp/natives", "-cp", "/opt/tensorfeed/lib/*", "io.tensorfeed.cli.Main", "ingest", "--host=0.0.0.0"]
