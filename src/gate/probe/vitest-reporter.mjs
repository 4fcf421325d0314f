// Hands the Vitest instance to `vitest.cjs`. Vite loads this file, and would load a second copy of what it imports.
export default class {
  onInit(vitest) {
    return globalThis[Symbol.for("veredicto.vitest")](vitest);
  }
}
