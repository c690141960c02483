FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN node scripts/build.js && npm pack --ignore-scripts && mkdir /package \
  && tar -xzf dugout-*.tgz -C /package --strip-components=1

# The release of Debian fixes PostgreSQL's major version, which the data in the volume depends on.
FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git git-lfs openssh-client postgresql-15 tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data \
  && ln -s /opt/dugout/bin/dugout.js /usr/local/bin/dugout
COPY --from=build /package /opt/dugout

USER 1000:1000
ENV DUGOUT_DATA_DIR=/data DUGOUT_HOST=0.0.0.0 DUGOUT_PORT=4700
VOLUME /data
EXPOSE 4700
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.DUGOUT_PORT}/healthz`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "dugout"]
CMD ["start"]
