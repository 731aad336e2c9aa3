import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const packaged = (file: string) => `${import.meta.dirname}/../wasm/dist/${file}`;

/** Vite's own list would leave out what the workers and the service worker bundle. */
function notices(): string {
  const read = (path: string) => readFileSync(`${import.meta.dirname}/${path}`, "utf8");
  const packages: Record<string, { dev?: true }> = JSON.parse(read("package-lock.json")).packages;
  const bundled = Object.keys(packages).filter(
    (folder) => folder && (!packages[folder]?.dev || folder.endsWith("/workbox-core")),
  );
  const sections = bundled.map((folder) => {
    const file = readdirSync(`${import.meta.dirname}/${folder}`).find((name) => /^licen[cs]e/i.test(name));
    return `==== ${folder.replace(/.*node_modules\//, "")} ====\n\n${read(`${folder}/${file}`)}\n`;
  });
  return [readFileSync(packaged("LICENSES.txt"), "utf8"), ...sections].join("\n");
}

export default defineConfig({
  base: "./",
  resolve: { alias: { irlens: packaged("api.js") } },
  worker: { format: "es" },
  build: {
    target: "es2023",
    // For older browsers, light-dark() would be rewritten in a way that only the system's theme can switch.
    cssTarget: ["chrome126", "firefox126", "safari18"],
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 600,
  },
  plugins: [
    {
      name: "notices",
      generateBundle() {
        this.emitFile({ type: "asset", fileName: "licenses.txt", source: notices() });
      },
    },
    VitePWA({
      injectRegister: false,
      manifest: false,
      workbox: {
        globPatterns: ["**/*.{html,js,css,svg}", "**/{engine-lean,solver}*.wasm"],
        maximumFileSizeToCacheInBytes: 8 << 20,
        ignoreURLParametersMatching: [/./],
        navigateFallback: null,
        clientsClaim: true,
        // LLVM's own analyses and its passes are fetched only when asked for.
        runtimeCaching: Object.entries({ llvm: /engine-llvm.*\.wasm$/, passes: /\/passes[^/]*\.wasm$/ }).map(
          ([name, urlPattern]) => ({
            urlPattern,
            handler: "CacheFirst",
            options: { cacheName: `irlens-${name}`, expiration: { maxEntries: 1 } },
          }),
        ),
      },
    }),
  ],
});
