// Web Storage, which a browser may deny or find full. What cannot be stored is then simply not remembered.

function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const guarded = (storage: () => Storage) => ({
  get: (key: string) => attempt(() => storage().getItem(key)) ?? undefined,
  /** Returns whether it was stored. */
  set: (key: string, value: string) =>
    attempt(() => {
      storage().setItem(key, value);
      return true;
    }) ?? false,
  remove: (key: string) => attempt(() => storage().removeItem(key)),
  keysFrom: (prefix: string) => attempt(() => Object.keys(storage()).filter((key) => key.startsWith(prefix))) ?? [],
});

export const browserStorage = guarded(() => localStorage);
/** Outlives a reload, and is copied when the tab is duplicated. */
export const tabStorage = guarded(() => sessionStorage);
