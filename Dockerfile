FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/plc && /opt/plc/bin/pip install --no-cache-dir /source

FROM python:3.11-slim-bookworm
COPY --from=build /opt/plc /opt/plc
RUN useradd --create-home --uid 1000 plc
USER plc
WORKDIR /home/plc
ENV PATH=/opt/plc/bin:$PATH PYTHONUNBUFFERED=1
EXPOSE 5020 4840 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:8080/health')"]
# A container's own loopback cannot be published, so the servers listen on all of its interfaces.
CMD ["plc", "run", "blackjack", "--modbus", "0.0.0.0:5020", "--opcua", "0.0.0.0:4840", "--web", "0.0.0.0:8080"]
