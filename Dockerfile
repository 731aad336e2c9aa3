FROM mambaorg/micromamba:2.3.2 AS micromamba

FROM debian:12-slim AS toolchain
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
  && micromamba create -y -p /opt/tools --override-channels -c conda-forge cmake=4.4 nodejs=26
ENV PATH=/opt/tools/bin:$PATH
WORKDIR /irlens
# Only the recipe is copied here, so that LLVM is compiled again only when that changes.
COPY scripts/lib/toolchain.sh scripts/lib/build-cadical.sh scripts/lib/
COPY wasm/build-llvm.sh wasm/
RUN bash -euo pipefail -c 'source scripts/lib/toolchain.sh; need_wasm_llvm; need_zlib_source; need_cadical wasm'

FROM toolchain AS site
COPY . .
RUN scripts/build site && deploy/pack-site /site

FROM nginxinc/nginx-unprivileged:1.28-alpine
COPY deploy/nginx.conf /srv/irlens/nginx.conf
COPY --from=site /site /srv/irlens/site
EXPOSE 8080
ENTRYPOINT ["nginx", "-p", "/srv/irlens", "-c", "nginx.conf", "-g", "daemon off;"]
