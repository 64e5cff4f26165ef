# FUXA with its Modbus and OPC UA drivers, installed by the script that the tests use. Build from the checkout's root.
FROM node:20-bookworm AS install
COPY .ci/node-tools /usr/local/bin/node-tools
RUN PLC_NODE_TOOLS=/opt/fuxa bash /usr/local/bin/node-tools

FROM node:20-bookworm-slim
COPY --from=install /opt/fuxa /opt/fuxa
RUN install -d -o node -g node /data /data/_appdata
COPY --chown=node:node projects/blackjack/fuxa/settings.js /data/_appdata/settings.js
USER node
WORKDIR /data
ENV FUXA_HOST=0.0.0.0
EXPOSE 1881
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["node", "-e", "fetch('http://127.0.0.1:1881/api/settings').then((reply) => process.exit(reply.ok ? 0 : 1))"]
CMD ["node", "/opt/fuxa/node_modules/@frangoteam/fuxa/main.js", "--port", "1881", "--userDir", "/data"]
