# Build from the top of the repository: docker build -f deploy/Dockerfile .
FROM python:3.15-slim AS build
WORKDIR /source
COPY requirements/ requirements/
RUN pip install --require-hashes --no-deps -r requirements/build.txt \
    && python -m venv /opt/dnwm \
    && /opt/dnwm/bin/pip install --require-hashes --no-deps -r requirements/run.txt
COPY pyproject.toml README.md ./
COPY dnwm/ dnwm/
COPY records/ records/
COPY static/ static/
COPY templates/ templates/
RUN pip wheel --no-deps --no-build-isolation --wheel-dir /wheel . \
    && /opt/dnwm/bin/pip install --no-deps /wheel/*.whl

FROM python:3.15-slim
RUN useradd --uid 10001 --no-create-home dnwm && install -d -o dnwm -g dnwm -m 700 /data
COPY --from=build /opt/dnwm /opt/dnwm
ENV PATH=/opt/dnwm/bin:$PATH DNWM_DATA_DIR=/data
USER dnwm
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["dnwm"]
CMD ["serve", "--host", "0.0.0.0"]
