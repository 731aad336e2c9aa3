// Emscripten hides the environment from C, and the command reads NO_COLOR from it.
Module.preRun = () => Object.assign(ENV, process.env);
