import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const packaged = (file: string) => `${import.meta.dirname}/../wasm/dist/${file}`;

export default defineConfig({
  base: "./",
  resolve: { alias: { irlens: packaged("api.js") } },
  worker: { format: "es" },
  build: {
    target: "es2023",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 600,
    license: { fileName: "page-licenses.txt" },
  },
  plugins: [
    {
      name: "engine-notices",
      generateBundle() {
        this.emitFile({ type: "asset", fileName: "licenses.txt", source: readFileSync(packaged("LICENSES.txt")) });
      },
    },
    VitePWA({
      injectRegister: false,
      manifest: false,
      workbox: {
        globPatterns: ["**/*.{html,js,css,svg}", "**/engine-lean*.wasm"],
        maximumFileSizeToCacheInBytes: 8 << 20,
        ignoreURLParametersMatching: [/^embed$/],
        navigateFallback: null,
        clientsClaim: true,
        // LLVM's own analyses are fetched only when asked for.
        runtimeCaching: [
          {
            urlPattern: /engine-llvm.*\.wasm$/,
            handler: "CacheFirst",
            options: { cacheName: "irlens-llvm", expiration: { maxEntries: 1 } },
          },
        ],
      },
    }),
  ],
});
