# From the top of the repository: docker build -f deploy/Dockerfile -t mia .

FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/mia && /opt/mia/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin mia \
    && install -d -o mia -g mia -m 0700 /data
COPY --from=build /opt/mia /opt/mia
ENV PATH=/opt/mia/bin:$PATH MIA_HOME=/data
USER 10001:10001
VOLUME /data
EXPOSE 2222
HEALTHCHECK --interval=5m --timeout=90s --start-period=30s CMD ["mia", "admin", "health"]
# No shell between, so that `docker stop` reaches Mia and the players are told.
ENTRYPOINT ["mia"]
CMD ["serve"]
