# From the repository's root: docker build --file deploy/Dockerfile --tag ohae .
FROM python:3.13-slim AS build
COPY constraints.txt /source/
COPY slim /source/slim
COPY src /source/src
RUN python -m venv /opt/ohae \
 && /opt/ohae/bin/pip install --no-cache-dir --only-binary :all: --constraint /source/constraints.txt /source/slim

FROM python:3.13-slim
COPY --from=build /opt/ohae /opt/ohae
ENV PATH=/opt/ohae/bin:$PATH
# By number, so that Kubernetes can tell that it is not root.
USER 65534:65534
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["python", "-I", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
# No shell stands in between, so SIGTERM and SIGHUP reach the server.
ENTRYPOINT ["ohae", "serve", "--host", "0.0.0.0", "--port", "8000"]
