# The full image has the compiler that better-sqlite3 needs where it has no prebuilt binary.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/migrations migrations
RUN install -d -o node -g node /data

USER node
# Bound beyond loopback, the server asks every client for a token, and prints a sign-in link when it starts.
ENV CHECKPOINT_LENS_HOST=0.0.0.0 CHECKPOINT_LENS_PORT=8090 CHECKPOINT_LENS_DATA_DIR=/data
VOLUME /data
EXPOSE 8090
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.CHECKPOINT_LENS_PORT + '/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/server/cli/main.js"]
CMD ["serve"]
