name: Publish the page

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: docker/setup-buildx-action@v3
      # The image's build has Debian 12, and keeps LLVM in a layer that is cached between runs.
      - uses: docker/build-push-action@v6
        with:
          context: .
          tags: irlens
          load: true
          cache-from: type=gha
          cache-to: type=gha,mode=max
      - run: docker cp "$(docker create irlens):/srv/irlens/site" site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4
